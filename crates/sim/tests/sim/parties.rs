//! What members of one party share, and spare each other.

use crate::harness::{Game, load};
use crate::wishes::*;
use truetick_sim::*;

const HUNT: &str = "[quests.hunt]\ngiver = 'elder'\nobjectives = [{ kill = 'rat', count = 2 }]";

fn enlist(game: &mut Game, party: Option<u64>, players: &[EntityId]) {
    game.step(&Vec::from_iter(players.iter().map(|&player| Input::Party { player, party })));
}

#[test]
fn members_who_are_alive_and_near_share_experience_quest_credit_and_loot() {
    let mut game = Game::of(load(&[("rat", 12, 10), ("elder", 9, 10)], HUNT));
    let everyone @ [ada, bob, far, dead, rival] = [0; 5].map(|_| game.join());
    game.race(&everyone, talk(game.the("elder")));
    game.put(far, at(45, 10));
    game.edit(dead, |player| player.fighter.health = 1);
    game.act(rival, attack(dead)).unwrap();
    enlist(&mut game, Some(1), &[ada, bob, far, dead]);
    enlist(&mut game, Some(2), &[rival]);
    game.act(ada, cast_on("bolt", game.the("rat"))).unwrap();

    assert_eq!(everyone.map(|id| game.player(id).experience), [30, 30, 0, 0, 0]);
    assert_eq!(everyone.map(|id| game.player(id).quests["hunt"].progress[0]), [1, 1, 0, 0, 0]);
    let pile = game.the("loot");
    assert_eq!(game.race(&[rival, bob], pick_up(pile)), [Some(Refusal::LootReserved), None]);
}

#[test]
fn rounding_neither_makes_nor_loses_experience() {
    for (experience, members) in [(1, 3), (7, 2), (61, 7), (99, 4)] {
        let mut content = load(&[("wolf", 11, 10)], "");
        let wolf = content.creatures.get_mut("wolf").unwrap();
        (wolf.experience, wolf.stats.max_health, wolf.aggro_radius) = (experience, 30, Distance(0));
        let mut game = Game::of(content);
        let (loner, party) = (game.join(), Vec::from_iter((0..members).map(|_| game.join())));
        enlist(&mut game, Some(9), &party);
        assert_eq!(game.race(&[party[0], loner, party[1]], attack(game.the("wolf"))), [None; 3]);

        let shares: Vec<_> = party.iter().map(|&id| game.player(id).experience).collect();
        let alone = game.player(loner).experience;
        assert_eq!(shares.iter().sum::<u64>() + alone, u64::from(experience));
        assert!(alone.abs_diff(u64::from(experience) / 3) <= 1);
        assert!(shares.iter().max().unwrap() - shares.iter().min().unwrap() <= 1, "{shares:?}");
    }
}

#[test]
fn members_cannot_harm_each_other_until_one_leaves() {
    let mut game = Game::new(&[]);
    let [ada, bob] = [0; 2].map(|_| game.join());
    game.act(ada, cast_on("venom", bob)).unwrap();
    enlist(&mut game, Some(1), &[ada, bob]);
    assert_eq!(game.act(ada, attack(bob)), Err(Refusal::SameParty));
    game.act(ada, cast("whirl", Aim::Nowhere)).unwrap();
    game.wait(40);
    assert_eq!(game.health(bob), 100);
    enlist(&mut game, None, &[bob]);
    game.act(ada, attack(bob)).unwrap();
    assert_eq!(game.health(bob), 90);
}
