//! What cancels a trade.

use super::*;
use crate::harness::load;
use crate::travelling::add_cave;

#[test]
fn a_word_distance_death_disconnection_a_portal_or_time_ends_it_for_both() {
    let (ada, bob) = (EntityId::player(1), EntityId::player(2));
    let wish = |id, action| vec![Input::Intent(intent(id, action))];
    for (reason, inputs) in [
        (TradeEnd::Cancelled, wish(bob, Action::Trade(TradeStep::Cancel))),
        (TradeEnd::OutOfRange, wish(ada, go(at(10, 19)))),
        (TradeEnd::Dead, wish(ada, attack(bob))),
        (TradeEnd::Disconnected, vec![Input::Disconnect(bob), Input::Reconnect(bob)]),
        (TradeEnd::Portal, wish(bob, go(at(12, 10)))),
        (TradeEnd::Portal, vec![teleport(ada, Some("cave"), None)]),
        (TradeEnd::TimedOut, vec![]),
    ] {
        let (mut game, ..) = seat(Game::of(add_cave(load(&[], ""), at(12, 10))));
        game.edit(bob, |player| player.fighter.health = 1);
        game.act(ada, offer(&[("potion", 3)], 100)).unwrap();
        agree(&mut game, ada).unwrap();
        game.step(&inputs);
        game.wait(if reason == TradeEnd::TimedOut { 1197 } else { 20 });
        if reason == TradeEnd::TimedOut {
            assert!(trade(&game, ada).is_some() && game.world.has_timers());
            game.wait(1);
        }
        assert_eq!(endings(&mut game), [(ada, reason), (bob, reason)]);
        for id in [ada, bob] {
            let player = game.world.player(id).unwrap_or_else(|_| &game.offline[&id].player);
            assert_eq!((&player.trading.open, player.gold, player.bag.len()), (&None, 100, 1));
        }
    }
}

#[test]
fn with_either_side_disconnecting_at_any_step_it_happens_whole_or_not_at_all() {
    let (ada, bob) = (EntityId::player(1), EntityId::player(2));
    let steps = [
        (ada, invite(bob)),
        (bob, accept(ada)),
        (ada, offer(&[("potion", 2)], 0)),
        (bob, offer(&[], 40)),
        (ada, confirm(3)),
        (bob, confirm(3)),
    ];
    let cases = (0..=steps.len()).flat_map(|done| [(done, ada), (done, bob)]);
    for (done, leaver) in cases {
        for (comes_back, inputs_per_tick) in [(false, 1), (false, 99), (true, 1), (true, 99)] {
            let mut game = Game::new(&[]);
            assert_eq!([0; 2].map(|_| game.join()), [ada, bob]);
            let mut inputs = steps.clone().map(|(id, it)| Input::Intent(intent(id, it))).to_vec();
            let back = comes_back.then_some(Input::Reconnect(leaver));
            inputs.splice(done..done, [Input::Disconnect(leaver)].into_iter().chain(back));
            inputs.chunks(inputs_per_tick).for_each(|tick| drop(game.step(tick)));
            game.wait(25);
            if !comes_back {
                game.log_in(leaver);
            }
            let held = [ada, bob].map(|id| (game.player(id).gold, game.bag(id)[0].2));
            // An invitation outlasts a break of its sender's connection that nothing saw.
            let missed_nothing = done == 0 || (done, leaver, inputs_per_tick) == (1, ada, 99);
            let is_made = done == steps.len() || comes_back && missed_nothing;
            let expected = if is_made { [(140, 1), (60, 5)] } else { [(100, 3); 2] };
            assert_eq!(held, expected, "{leaver} after {done}, {comes_back}, {inputs_per_tick}");
            assert!([ada, bob].iter().all(|&id| trade(&game, id).is_none()));
        }
    }
}

#[test]
fn a_swap_in_the_tick_of_a_portal_goes_along() {
    let (mut game, ada, bob) = seat(Game::of(add_cave(load(&[], ""), at(30, 10))));
    game.act(ada, offer(&[], 25)).unwrap();
    agree(&mut game, ada).unwrap();
    let agreement = Input::Intent(intent(bob, confirm(revision(&game, bob))));
    game.step(&[teleport(bob, Some("cave"), None), agreement]);
    assert_eq!((game.player(ada).gold, game.offline[&bob].player.gold), (75, 125));
}
