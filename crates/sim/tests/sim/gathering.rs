//! Nodes deplete and regrow.

use crate::harness::Game;
use crate::wishes::*;
use truetick_sim::*;

#[test]
fn a_node_gives_until_it_is_empty_and_regrows_after_the_last_gathering() {
    let mut game = Game::new(&[("tree", 12, 10)]);
    let (ada, tree) = (game.join(), game.the("tree"));
    game.act(ada, gather(tree)).unwrap();
    assert_eq!(game.act(ada, gather(tree)), Err(Refusal::OnCooldown { remaining_ticks: 9 }));
    game.wait(8);
    game.act(ada, gather(tree)).unwrap();
    assert_eq!((game.bag(ada)[1], game.player(ada).experience), ((1, "wood", 4), 6));
    assert_eq!((game.news.len(), game.news[0].kind), (1, NewsKind::ResourceDepleted));
    game.wait(49);
    assert_eq!(game.act(ada, gather(tree)), Err(Refusal::Depleted));
    assert_eq!(game.act(ada, gather(tree)), Ok(()));
}

#[test]
fn fifty_gatherers_get_only_what_the_node_has() {
    let mut game = Game::new(&[("tree", 12, 10)]);
    let players: Vec<_> = (0..50).map(|_| game.join()).collect();
    let refusals = game.race(&players, gather(game.the("tree")));
    assert_eq!(refusals, [&[None; 2][..], &[Some(Refusal::Depleted); 48]].concat());
}

#[test]
fn gathering_needs_reach_and_room_for_all_of_it() {
    let mut game = Game::new(&[("tree", 12, 10)]);
    let (ada, tree) = (game.join(), game.the("tree"));
    game.give(ada, &[("wood", 9)]);
    game.fill_bag(ada);
    game.put(ada, Pos { x: 1250 + 341, y: 1050 });
    assert_eq!(game.act(ada, gather(tree)), Err(Refusal::OutOfRange));
    game.put(ada, Pos { x: 1250 + 340, y: 1050 });
    assert_eq!(game.act(ada, gather(tree)), Err(Refusal::BagFull));
}
