//! Intents are stamped, and one that is sent again runs once.

use crate::harness::Game;
use crate::wishes::*;
use truetick_sim::*;

fn send(game: &mut Game, actor: EntityId, client: u64, number: u64) -> Verdict {
    let receipt = Some(Receipt { client, intent: number });
    let wish = Intent { receipt, ..intent(actor, drop_some("gold", 1)) };
    game.step(&[Input::Intent(wish)]).verdicts[0]
}

#[test]
fn stamps_count_the_ticks_and_the_zones_intents_refused_or_not() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    let inputs = [go(at(1, 1)), attack(ada), go(at(1, 1))].map(|it| Input::Intent(intent(ada, it)));
    let verdicts = [game.step(&inputs).verdicts, game.step(&inputs[..1]).verdicts].concat();
    let stamps: Vec<_> = verdicts.iter().map(|verdict| verdict.answer.stamp).collect();
    let places: Vec<_> = stamps.iter().map(|it| (it.tick.0, it.index, it.order)).collect();
    assert_eq!(places, [(3, 0, 0), (3, 1, 1), (3, 2, 2), (4, 3, 0)]);
    assert!(stamps[0].hash != stamps[2].hash && stamps[0].hash != stamps[3].hash);
}

#[test]
fn an_intent_sent_again_gets_its_first_answer_even_after_a_logout() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    let first = send(&mut game, ada, 1, 1);
    game.log_out(ada);
    game.log_in(ada);
    let again = send(&mut game, ada, 1, 1);
    assert_eq!((first.repeated, again.repeated, again.answer), (false, true, first.answer));
    assert_eq!((game.player(ada).gold, game.world.head().counters.intents), (99, 1));
}

#[test]
fn a_refusal_is_remembered_too() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    game.edit(ada, |player| player.gold = 0);
    send(&mut game, ada, 1, 1);
    game.edit(ada, |player| player.gold = 5);
    assert_eq!(send(&mut game, ada, 1, 1).answer.refusal, Some(Refusal::NotEnoughGold));
}

#[test]
fn a_clients_last_64_intents_are_remembered() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    assert!((0..65).all(|number| !send(&mut game, ada, 1, number).repeated));
    assert_eq!(
        [1, 64, 0].map(|number| send(&mut game, ada, 1, number).repeated),
        [true, true, false]
    );
}

#[test]
fn a_characters_last_four_clients_are_kept_apart() {
    let mut game = Game::new(&[]);
    let (ada, bob) = (game.join(), game.join());
    assert!((0..5).all(|client| !send(&mut game, ada, client, 1).repeated));
    assert_eq!(
        [1, 4, 0].map(|client| send(&mut game, ada, client, 1).repeated),
        [true, true, false]
    );
    assert!(!send(&mut game, bob, 4, 1).repeated);
}
