//! A deal happens whole or not at all.

use crate::harness::Game;
use crate::wishes::*;
use truetick_sim::*;

fn at_the_stall() -> (Game, EntityId, EntityId) {
    let mut game = Game::new(&[("merchant", 12, 10)]);
    let (ada, merchant) = (game.join(), game.the("merchant"));
    game.take_events();
    (game, ada, merchant)
}

fn swords_on_offer(game: &mut Game, player: EntityId) -> Option<u32> {
    let browse = Action::Interact { target: game.the("merchant"), how: Interaction::Browse };
    game.act(player, browse).unwrap();
    let Some(Event::Offers { offers, .. }) = game.take_events().pop() else { panic!("no offers") };
    let Quote { item, price, sell_price, stock } = &offers[2];
    assert_eq!((item.as_str(), *price, *sell_price, offers[0].stock), ("sword", 30, 20, None));
    *stock
}

#[test]
fn buying_tops_up_stacks_and_selling_pays_the_value() {
    let (mut game, ada, merchant) = at_the_stall();
    game.act(ada, buy(merchant, "potion", 8)).unwrap();
    assert_eq!(game.bag(ada), [(0, "potion", 5), (1, "potion", 5), (2, "potion", 1)]);
    assert_eq!(game.player(ada).gold, 20);
    game.act(ada, sell(merchant, "potion", 6)).unwrap();
    assert_eq!(game.bag(ada), [(1, "potion", 4), (2, "potion", 1)]);
    assert_eq!(game.player(ada).gold, 44);
}

#[test]
fn limited_stock_returns_by_a_sale_or_with_time() {
    let (mut game, ada, merchant) = at_the_stall();
    game.wait(100);
    game.act(ada, buy(merchant, "sword", 1)).unwrap();
    game.wait(39);
    assert_eq!([0; 2].map(|_| swords_on_offer(&mut game, ada)), [Some(0), Some(1)]);
    game.act(ada, sell(merchant, "sword", 1)).unwrap();
    game.wait(100);
    assert_eq!(swords_on_offer(&mut game, ada), Some(2));
}

#[test]
fn of_fifty_who_buy_the_last_item_in_one_tick_exactly_one_gets_it() {
    let (mut game, _, merchant) = at_the_stall();
    let players: Vec<_> = (0..50).map(|_| game.join()).collect();
    let refusals = game.race(&players, buy(merchant, "sword", 1));
    assert_eq!(refusals, [&[None][..], &[Some(Refusal::OutOfStock); 49]].concat());
    let purses: Vec<_> = players.iter().map(|&id| game.player(id).gold).collect();
    assert_eq!(purses, [&[70][..], &[100; 49]].concat());
}

#[test]
fn zero_negative_and_huge_quantities_refuse_the_whole_deal() {
    let (mut game, ada, merchant) = at_the_stall();
    for quantity in [0, -1, i64::MIN, i64::MAX, (1 << 32) + 1, 1_000_000_001] {
        for deal in [buy, sell] {
            assert_eq!(
                game.act(ada, deal(merchant, "potion", quantity)),
                Err(Refusal::InvalidQuantity)
            );
        }
    }
    // Its cost would be 4 in 32 bits.
    assert_eq!(game.act(ada, buy(merchant, "potion", 429_496_730)), Err(Refusal::NotEnoughGold));
    assert_eq!(game.act(ada, sell(merchant, "potion", 4)), Err(Refusal::NotEnoughItems));
}

#[test]
fn a_full_bag_or_purse_refuses_the_whole_deal() {
    let (mut game, ada, merchant) = at_the_stall();
    game.fill_bag(ada);
    assert_eq!(game.act(ada, buy(merchant, "potion", 3)), Err(Refusal::BagFull));
    assert_eq!(game.act(ada, buy(merchant, "potion", 2)), Ok(()));
    game.edit(ada, |player| player.gold = 992);
    assert_eq!(game.act(ada, sell(merchant, "potion", 3)), Err(Refusal::PurseFull));
    assert_eq!(game.act(ada, sell(merchant, "potion", 2)), Ok(()));
}

#[test]
fn price_limits_are_for_one_item() {
    let (mut game, ada, target) = at_the_stall();
    let mut deal = |how| game.act(ada, Action::Interact { target, how }).err();
    let buying =
        |most| Interaction::Buy { item: "potion".into(), quantity: 2, max_price: Some(most) };
    let selling =
        |least| Interaction::Sell { item: "potion".into(), quantity: 2, min_price: Some(least) };
    let changed = Some(Refusal::PriceChanged);
    assert_eq!([i64::MIN, 9, 10].map(buying).map(&mut deal), [changed, changed, None]);
    assert_eq!([i64::MAX, 5, 4].map(selling).map(&mut deal), [changed, changed, None]);
}

#[test]
fn a_sale_by_stack_takes_only_from_that_stack() {
    let (mut game, ada, merchant) = at_the_stall();
    game.give(ada, &[("potion", 2), ("relic", 1)]);
    let stack = game.player(ada).bag[&1].id.to_string();
    assert_eq!(game.act(ada, sell(merchant, &stack, 3)), Err(Refusal::NotEnoughItems));
    assert_eq!(game.act(ada, sell(merchant, "relic", 1)), Err(Refusal::NotTraded));
    game.act(ada, sell(merchant, &stack, 2)).unwrap();
    assert_eq!(game.bag(ada), [(0, "potion", 3), (2, "relic", 1)]);
}
