//! Offers, confirmations and the swap.

use super::*;

#[test]
fn the_second_confirmation_swaps_everything_in_one_tick() {
    let (mut game, ada, bob) = table();
    game.give(ada, &[("sword", 1), ("wood", 9)]);
    let (sword, wood) = (game.player(ada).bag[&1].id, game.player(ada).bag[&2].id);
    game.act(ada, offer(&[(&sword.to_string(), 1), ("wood", 4)], 0)).unwrap();
    game.act(bob, offer(&[("potion", 3)], 30)).unwrap();
    agree(&mut game, ada).unwrap();
    assert!(trade(&game, bob).unwrap().theirs.is_confirmed);
    assert_eq!(game.bag(bob), [(0, "potion", 3)]);

    let outcome = game.step(&[Input::Intent(intent(bob, confirm(revision(&game, bob))))]);
    assert_eq!(game.bag(ada), [(0, "potion", 5), (1, "potion", 1), (2, "wood", 5)]);
    assert_eq!(game.bag(bob), [(0, "sword", 1), (1, "wood", 4)]);
    assert_eq!([ada, bob].map(|id| game.player(id).gold), [130, 70]);
    assert_eq!(game.player(bob).bag[&0].id, sword, "a whole stack keeps its id");
    assert_ne!(game.player(bob).bag[&1].id, wood, "a part gets its own");
    for Transfer { from, to, cause, .. } in &outcome.ledger.transfers {
        let mut holders = [from, to].map(|place| place.unwrap().holder);
        holders.sort();
        assert_eq!((holders, *cause), ([ada, bob], Cause::Traded));
    }
    assert_eq!(endings(&mut game), [ada, bob].map(|id| (id, TradeEnd::Completed)));
    assert_eq!(agree(&mut game, ada), Err(Refusal::NotTrading));
}

#[test]
fn any_change_of_an_offer_resets_the_confirmations_and_saying_it_again_does_not() {
    let (mut game, ada, bob) = table();
    for changer in [ada, bob] {
        game.act(changer, offer(&[], 10)).unwrap();
        agree(&mut game, ada).unwrap();
        game.act(changer, offer(&[], 10)).unwrap();
        assert!(trade(&game, ada).unwrap().mine.is_confirmed);
        game.act(changer, offer(&[], 11)).unwrap();
        assert!(!trade(&game, ada).unwrap().mine.is_confirmed);
        assert!(!trade(&game, bob).unwrap().theirs.is_confirmed);
    }
}

#[test]
fn a_confirmation_does_not_hold_for_an_offer_swapped_in_the_same_tick() {
    let swaps =
        [offer(&[("potion", 1)], 0), drop_some("potion", 2), handle("potion", Handling::Use)];
    for swap in swaps {
        let (mut game, ada, bob) = table();
        game.act(ada, offer(&[("potion", 3)], 0)).unwrap();
        game.act(bob, offer(&[], 100)).unwrap();
        let seen = revision(&game, bob);
        let steps = [(ada, swap), (ada, confirm(seen + 1)), (bob, confirm(seen))];
        let outcome = game.step(&steps.map(|(id, action)| Input::Intent(intent(id, action))));
        let refusals: Vec<_> = outcome.verdicts.iter().map(|it| it.answer.refusal).collect();
        assert_eq!(refusals, [None, None, Some(Refusal::TradeChanged)]);
        assert_eq!(game.player(bob).gold, 100);
    }
}

#[test]
fn a_confirmation_from_an_earlier_trade_fits_no_later_one() {
    let (mut game, ada, bob) = table();
    let earlier = revision(&game, ada);
    game.act(bob, Action::Trade(TradeStep::Cancel)).unwrap();
    let eve = game.join();
    game.act(eve, invite(ada)).unwrap();
    game.act(ada, accept(eve)).unwrap();
    assert_eq!(game.act(ada, confirm(earlier)), Err(Refusal::TradeChanged));
}

#[test]
fn using_dropping_wearing_or_losing_what_is_offered_is_a_change() {
    let (ada, wish) = (EntityId::player(1), |id, action| Input::Intent(intent(id, action)));
    for (loss, left) in [
        (wish(ada, handle("potion", Handling::Use)), (vec![2, 1], 50)),
        (wish(ada, drop_some("potion", 2)), (vec![1, 1], 50)),
        (wish(ada, handle("sword", Handling::Equip)), (vec![2], 50)),
        (wish(ada, drop_some("gold", 70)), (vec![2, 1], 30)),
        (take(ada, "potion", 3), (vec![1], 50)),
    ] {
        let (mut game, _, bob) = table();
        game.step(&[give(ada, "sword", 1)]);
        game.act(ada, offer(&[("potion", 2), ("sword", 1)], 50)).unwrap();
        agree(&mut game, bob).unwrap();
        let before = revision(&game, bob);
        game.step(std::slice::from_ref(&loss));
        let Trade { mine, theirs, .. } = trade(&game, bob).unwrap();
        let quantities = theirs.stacks.iter().map(|it| it.quantity).collect();
        assert_eq!((quantities, theirs.gold), left, "{loss:?}");
        assert!(!mine.is_confirmed && revision(&game, bob) > before, "{loss:?}");
    }
}

#[test]
fn moving_or_adding_to_an_offered_stack_is_no_change() {
    let (mut game, ada, bob) = table();
    game.act(ada, offer(&[("potion", 3)], 0)).unwrap();
    agree(&mut game, bob).unwrap();
    game.act(ada, handle("potion", Handling::Move { slot: 3 })).unwrap();
    game.step(&[give(ada, "potion", 2)]);
    agree(&mut game, ada).unwrap();
    assert_eq!(game.bag(ada), [(3, "potion", 2)]);
    assert_eq!(game.bag(bob), [(0, "potion", 5), (1, "potion", 1)]);
}

#[test]
fn an_offer_with_one_bad_line_is_refused_whole() {
    let (mut game, ada, bob) = table();
    let own = game.player(ada).bag[&0].id.to_string();
    let others = game.player(bob).bag[&0].id.to_string();
    for (line, gold, refusal) in [
        (("potion", 0), 0, Refusal::InvalidQuantity),
        (("potion", -1), 0, Refusal::InvalidQuantity),
        (("potion", i64::MAX), 0, Refusal::InvalidQuantity),
        (("potion", (1 << 32) + 1), 0, Refusal::InvalidQuantity),
        (("potion", 1), -1, Refusal::InvalidQuantity),
        (("potion", 1), 101, Refusal::NotEnoughGold),
        (("potion", 1), i64::MAX, Refusal::NotEnoughGold),
        (("potion", 2), 0, Refusal::NotEnoughItems),
        ((&own, 2), 0, Refusal::NotEnoughItems),
        ((&others, 1), 0, Refusal::UnknownItem),
        (("gold", 1), 0, Refusal::UnknownItem),
    ] {
        assert_eq!(game.act(ada, offer(&[("potion", 2), line], gold)), Err(refusal), "{line:?}");
    }
}

#[test]
fn a_full_bag_or_purse_refuses_the_whole_deal() {
    let (mut game, ada, bob) = table();
    game.give(ada, &[("sword", 1)]);
    game.act(ada, offer(&[("sword", 1)], 10)).unwrap();
    agree(&mut game, bob).unwrap();
    game.fill_bag(bob);
    assert_eq!(agree(&mut game, ada), Err(Refusal::PartnerHasNoRoom));
    assert_eq!(agree(&mut game, bob), Err(Refusal::BagFull));

    game.act(bob, offer(&[("relic", 1)], 0)).unwrap();
    game.edit(bob, |player| player.gold = 991);
    assert_eq!(agree(&mut game, bob), Err(Refusal::PurseFull));
}

#[test]
fn what_is_given_away_makes_room_for_what_comes() {
    let (mut game, ada, bob) = table();
    game.give(ada, &[("sword", 1)]);
    for id in [ada, bob] {
        game.fill_bag(id);
        game.edit(id, |player| player.gold = 1000);
    }
    game.act(ada, offer(&[("sword", 1)], 5)).unwrap();
    game.act(bob, offer(&[("relic", 1)], 5)).unwrap();
    assert_eq!(game.race(&[ada, bob], confirm(revision(&game, ada))), [None, None]);
    assert_eq!([ada, bob].map(|id| game.bag(id)[1]), [(1, "relic", 1), (1, "sword", 1)]);
}
