//! Townsfolk empty and fill shelves, prices follow, and no dealing makes gold.

use super::*;
use crate::wishes::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub(super) fn quote(game: &mut Game, player: EntityId, keeper: EntityId) -> Quote {
    game.act(player, Action::Interact { target: keeper, how: Interaction::Browse }).unwrap();
    let Some(Event::Offers { offers, .. }) = game.take_events().pop() else { panic!("no offers") };
    offers[0].clone()
}

/// The baker stands idle for good beside the player, and so does the customer.
fn at_the_bakery(content: Content) -> (Game, EntityId, [EntityId; 2]) {
    let mut game = Game::of(content);
    let (townsfolk, player) = (game.townsfolk(), game.join());
    townsfolk.iter().for_each(|id| game.rest(*id, at(11, 10), 100, 1_000_000));
    (game, player, townsfolk)
}

fn bakery() -> Content {
    town(2, &[("bakery", 11, 10)])
}

fn shelves(game: &Game) -> (EntityId, u32) {
    let bread = |(id, entity): (EntityId, &Entity)| match &*entity.detail {
        Detail::Shop(shop) => Some((id, *shop.stock.get("bread")?)),
        _ => None,
    };
    game.world.entities().find_map(bread).unwrap()
}

fn set_stock(game: &mut Game, count: u32) {
    game.restage(shelves(game).0, |entity| match Arc::make_mut(&mut entity.detail) {
        Detail::Shop(shop) => drop(shop.stock.insert("bread".into(), count)),
        other => panic!("{other:?}"),
    });
}

#[test]
fn a_visitor_takes_one_from_the_shelves_and_gets_half_as_much_from_empty_ones() {
    for (stock, left, gain) in [(10, 9, 50), (0, 0, 25)] {
        let (mut game, _, [_, customer]) = at_the_bakery(bakery());
        set_stock(&mut game, stock);
        game.rest(customer, at(11, 10), 30, 1);
        let ticks = game.wait_until(|game| game.hunger(customer) > 30 * POINT);
        assert_eq!(game.hunger(customer), (30 + gain) * POINT - ticks * POINT / 10);
        assert_eq!(shelves(&game).1, left);
    }
}

#[test]
fn each_hour_of_work_makes_more_when_the_price_is_high_and_stops_at_a_glut() {
    let (mut game, _, [baker, _]) = at_the_bakery(sated(bakery()));
    set_stock(&mut game, 0);
    game.rest(baker, at(14, 10), 100, 1);
    game.wait_until(|game| game.status(baker) == "Working at Bakery");
    let hourly = [0; 7].map(|_| {
        game.wait(HOUR);
        shelves(&game).1
    });
    assert_eq!(hourly, [6, 11, 15, 18, 20, 20, 20]);
}

#[test]
fn prices_follow_the_stock_within_the_swing_and_never_cross_the_value() {
    let (mut game, player, [baker, _]) = at_the_bakery(bakery());
    let prices = [0, 5, 10, 15, 18, 20, 5_000].map(|stock| {
        set_stock(&mut game, stock);
        let Quote { price, sell_price, .. } = quote(&mut game, player, baker);
        (price, sell_price)
    });
    assert_eq!(prices, [(30, 12), (25, 12), (20, 12), (15, 9), (12, 8), (12, 6), (12, 6)]);
}

#[test]
fn a_price_is_news_once_it_has_moved_fifteen_percent() {
    let (mut game, player, [baker, _]) = at_the_bakery(bakery());
    game.act(player, buy(baker, "bread", 2)).unwrap();
    assert_eq!(game.told(NewsKind::MarketPriceChanged), [""; 0]);
    game.act(player, buy(baker, "bread", 2)).unwrap();
    game.act(player, sell(baker, "bread", 4)).unwrap();
    let told = game.told(NewsKind::MarketPriceChanged);
    assert_eq!(told, ["Bread rose to 24 at Bakery", "Bread fell to 20 at Bakery"]);
}

#[test]
fn the_sales_tax_is_in_the_quote_and_goes_to_the_treasury() {
    let (mut game, player, [baker, _]) = at_the_bakery(bakery());
    game.edit_council(|council| council.tax_percent = 13);
    assert_eq!(quote(&mut game, player, baker).price, 23);
    let how = Interaction::Buy { item: "bread".into(), quantity: 1, max_price: Some(22) };
    let refused = game.act(player, Action::Interact { target: baker, how });
    assert_eq!(refused, Err(Refusal::PriceChanged));
    game.act(player, buy(baker, "bread", 4)).unwrap();
    assert_eq!((game.player(player).gold, game.council().1.treasury), (8, 12));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..Default::default() })]

    /// Bread is counted at its value, the most that any shop pays, so no ending could do better.
    #[test]
    fn no_deal_makes_a_player_richer(
        value in 1..12_u32, markup in 0..6_u32, stock in 1..12_u32, swing in 0..=90_u32,
        tax in 0..=20_u32, deals in prop::collection::vec((any::<bool>(), 1..8_i64, 0..30_u32), 30),
    ) {
        let mut content = town(8, &[("bakery", 11, 10)]);
        content.items.get_mut("bread").unwrap().value = value;
        let shop = content.shops.get_mut("bakery").unwrap();
        (shop.offers[0].price, shop.offers[0].stock) = (value + markup, Some(stock));
        shop.price_swing_percent = swing;
        let mut game = Game::of(content);
        let ([baker, ..], player) = (game.townsfolk::<8>(), game.join());
        game.edit_council(|council| council.tax_percent = tax);
        let wealth = |game: &Game| {
            let bread = game.bag(player).into_iter().filter(|(_, item, _)| *item == "bread");
            game.player(player).gold + u64::from(value * bread.map(|it| it.2).sum::<u32>())
        };
        let mut deals_made = 0;
        for (is_buying, quantity, pause) in [(true, 1, 0)].into_iter().chain(deals) {
            game.wait(pause);
            let (before, deal) = (wealth(&game), if is_buying { buy } else { sell });
            deals_made += u32::from(game.act(player, deal(baker, "bread", quantity)).is_ok());
            prop_assert!(wealth(&game) <= before);
        }
        prop_assert!(deals_made > 0);
    }
}
