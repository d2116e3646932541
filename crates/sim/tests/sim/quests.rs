//! Objectives, prerequisites, and rewards that arrive exactly once.

use crate::harness::{Game, load};
use crate::wishes::*;
use truetick_sim::*;

fn with_quests(toml: &str) -> (Game, EntityId, EntityId) {
    let spawns = [
        ("elder", 9, 10),
        ("merchant", 10, 9),
        ("rat", 12, 10),
        ("king", 10, 12),
        ("tree", 11, 11),
    ];
    let mut game = Game::of(load(&spawns, toml));
    let (ada, elder) = (game.join(), game.the("elder"));
    game.take_events();
    (game, ada, elder)
}

fn hear(game: &mut Game, player: EntityId, speaker: EntityId) -> String {
    game.act(player, talk(speaker)).unwrap();
    let Some(Event::Dialogue { text, .. }) = game.take_events().pop() else { panic!("silence") };
    text
}

fn state<'a>(game: &'a Game, player: EntityId, quest: &str) -> (&'a [u32], bool) {
    let state = &game.player(player).quests[quest];
    (&state.progress, state.completed)
}

#[test]
fn a_gather_quest_counts_the_bag_takes_the_items_and_pays_once() {
    let (mut game, ada, elder) = with_quests(
        "[quests.wood]
        giver = 'elder'
        objectives = [{ gather = 'wood', count = 3 }]
        reward_experience = 50
        reward_items = [{ item = 'gold', quantity = 25 }]
        start_text = 'Go.'
        reminder_text = 'Well?'
        finish_text = 'Thanks.'",
    );
    assert_eq!(hear(&mut game, ada, elder), "Go.");
    game.act(ada, gather(game.the("tree"))).unwrap();
    let quest = "wood".into();
    let progress = Event::QuestProgress { player: ada, quest, objective: 0, current: 2, target: 3 };
    assert!(game.take_events().contains(&progress));
    game.act(ada, buy(game.the("merchant"), "wood", 2)).unwrap();
    assert_eq!(state(&game, ada, "wood"), (&[3][..], false));
    game.act(ada, drop_some("wood", 2)).unwrap();
    assert_eq!(hear(&mut game, ada, elder), "Well?");

    game.act(ada, pick_up(game.the("loot"))).unwrap();
    assert_eq!(hear(&mut game, ada, elder), "Thanks.");
    game.act(ada, buy(game.the("merchant"), "wood", 3)).unwrap();
    assert_eq!(hear(&mut game, ada, elder), "Fine weather.");
    assert_eq!(game.bag(ada), [(0, "potion", 3), (1, "wood", 4)]);
    assert_eq!((game.player(ada).gold, game.player(ada).experience), (100 - 5 + 25, 53));
    let news: Vec<_> = game.news.iter().map(|news| &news.text).collect();
    assert_eq!(news, ["Ada was the first to complete Wood", "Ada completed Wood"]);
}

#[test]
fn kill_talk_and_reach_are_met_in_any_order() {
    let (mut game, ada, elder) = with_quests(
        "[quests.tour]
        giver = 'elder'
        turn_in = false
        objectives = [{ reach = 'ruins' }, { kill = 'rat', count = 2 }, { talk = 'merchant' }]
        reward_items = [{ item = 'sword' }]",
    );
    let bob = game.join();
    game.act(ada, talk(elder)).unwrap();
    game.act(ada, talk(game.the("merchant"))).unwrap();
    game.act(ada, attack(game.the("king"))).unwrap();
    game.act(ada, cast_on("bolt", game.the("rat"))).unwrap();
    assert_eq!(state(&game, ada, "tour"), (&[0, 1, 1][..], false));

    game.wait(30);
    game.act(ada, attack(game.the("rat"))).unwrap();
    game.act(bob, attack(game.the("rat"))).unwrap();
    assert_eq!(state(&game, ada, "tour"), (&[0, 2, 1][..], false), "helping counts");

    game.act(ada, go(at(30, 10))).unwrap();
    game.wait_until(|game| state(game, ada, "tour").1);
    assert_eq!((game.position(ada).x, game.bag(ada)[1]), (2000, (1, "sword", 1)));
}

#[test]
fn prerequisites_and_levels_hold_a_quest_back_and_another_may_take_it_in() {
    let (mut game, ada, elder) = with_quests(
        "[quests]
        first = { giver = 'elder', turn_in = 'merchant', objectives = [{ talk = 'elder' }] }
        second = { giver = 'elder', requires = ['first'], objectives = [{ talk = 'elder' }], reward_experience = 100 }
        third = { giver = 'elder', min_level = 2, objectives = [{ kill = 'rat' }] }",
    );
    let merchant = game.the("merchant");
    let started = [elder, elder, merchant, elder, elder].map(|speaker| {
        game.act(ada, talk(speaker)).unwrap();
        let quests = game.player(ada).quests.values();
        quests.map(|quest| if quest.completed { 'c' } else { 'a' }).collect::<String>()
    });
    assert_eq!(started, ["a", "a", "c", "ca", "cca"]);
}

#[test]
fn a_reward_that_does_not_fit_is_owed_and_arrives_exactly_once() {
    let (mut game, ada, elder) = with_quests(
        "[quests.gift]
        giver = 'elder'
        objectives = [{ talk = 'elder' }]
        reward_items = [{ item = 'potion', quantity = 6 }, { item = 'gold', quantity = 30 }]",
    );
    game.fill_bag(ada);
    game.edit(ada, |player| player.gold = 990);
    game.race(&[ada; 5], talk(elder));
    let owed = |game: &Game| Vec::from_iter(game.player(ada).owed.iter().map(|it| it.quantity));
    assert_eq!((game.bag(ada)[0].2, game.player(ada).gold, owed(&game)), (5, 1000, vec![4, 20]));

    game.log_out(ada);
    game.log_in(ada);
    for _ in 0..2 {
        game.act(ada, drop_some("relic", 1)).unwrap();
        game.act(ada, drop_some("gold", 100)).unwrap();
        game.act(ada, talk(elder)).unwrap();
    }
    assert_eq!(game.bag(ada), [(0, "potion", 5), (1, "potion", 4), (3, "relic", 1)]);
    assert_eq!((game.player(ada).gold, owed(&game)), (820, vec![]));
}

#[test]
fn two_quests_cannot_hand_in_the_same_items() {
    let (mut game, ada, elder) = with_quests(
        "[quests]
        a = { giver = 'elder', objectives = [{ gather = 'wood', count = 3 }] }
        b = { giver = 'elder', objectives = [{ gather = 'wood', count = 3 }] }",
    );
    game.give(ada, &[("wood", 4)]);
    game.race(&[ada; 3], talk(elder));
    assert_eq!(["a", "b"].map(|id| state(&game, ada, id)), [(&[3][..], true), (&[1][..], false)]);
}
