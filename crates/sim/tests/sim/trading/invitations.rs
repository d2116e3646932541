//! Invitations, which can neither pester nor bind.

use super::*;

fn inviters(game: &Game, id: EntityId) -> Vec<EntityId> {
    game.player(id).trading.invitations.iter().map(|it| it.from).collect()
}

#[test]
fn only_a_living_connected_player_nearby_can_be_invited() {
    let mut game = Game::new(&[("rat", 11, 10)]);
    let ([ada, away], far) = ([0; 2].map(|_| game.join()), game.join_at(19, 10));
    game.step(&[Input::Disconnect(away)]);
    for target in [ada, away, game.the("rat"), EntityId::NOBODY, EntityId::player(99)] {
        assert_eq!(game.act(ada, invite(target)), Err(Refusal::InvalidTarget), "{target}");
    }
    assert_eq!(game.act(ada, invite(far)), Err(Refusal::OutOfRange));
    assert_eq!(game.act(far, accept(ada)), Err(Refusal::NotInvited));
}

#[test]
fn a_player_who_declines_is_not_asked_again_for_a_while_even_after_a_login() {
    let mut game = Game::new(&[]);
    let [ada, bob, eve] = [0; 3].map(|_| game.join());
    game.act(ada, invite(bob)).unwrap();
    assert_eq!(game.act(ada, invite(eve)), Err(Refusal::OnCooldown { remaining_ticks: 19 }));
    game.act(bob, Action::Trade(TradeStep::Decline { inviter: ada })).unwrap();
    assert_eq!(
        (endings(&mut game), inviters(&game, bob)),
        (vec![(ada, TradeEnd::Declined)], vec![])
    );
    game.log_out(ada);
    game.log_in(ada);
    assert!(matches!(game.act(ada, invite(bob)), Err(Refusal::OnCooldown { .. })));
    assert_eq!(game.act(ada, invite(eve)), Ok(()));
    game.wait(280);
    assert_eq!(game.act(ada, invite(bob)), Ok(()));
}

#[test]
fn a_crowd_of_invitations_is_bounded_and_shuts_nobody_out() {
    let mut game = Game::new(&[]);
    let [ada, friend] = [0; 2].map(|_| game.join());
    let crowd = [0; 12].map(|_| game.join());
    assert_eq!(game.race(&crowd, invite(ada)), [None; 12]);
    assert_eq!(inviters(&game, ada), crowd[4..]);
    game.act(ada, invite(friend)).unwrap();
    game.act(friend, accept(ada)).unwrap();
    assert_eq!(game.act(ada, accept(crowd[11])), Err(Refusal::AlreadyTrading));
    assert_eq!(trade(&game, ada).unwrap().partner, friend);
}

#[test]
fn an_inviter_is_in_one_trade_at_most() {
    let mut game = Game::new(&[]);
    let [ada, bob, eve] = [0; 3].map(|_| game.join());
    game.act(ada, invite(bob)).unwrap();
    game.wait(20);
    game.act(ada, invite(eve)).unwrap();
    assert_eq!(game.race(&[bob, eve], accept(ada)), [None, Some(Refusal::AlreadyTrading)]);
}

#[test]
fn two_who_invite_each_other_trade_and_may_do_so_again_soon() {
    let mut game = Game::new(&[]);
    let [ada, bob] = [0; 2].map(|_| game.join());
    for _ in 0..2 {
        game.act(ada, invite(bob)).unwrap();
        game.act(bob, invite(ada)).unwrap();
        assert_eq!(game.act(ada, Action::Trade(TradeStep::Cancel)), Ok(()));
        game.wait(20);
    }
}

#[test]
fn an_invitation_lapses_with_time_or_distance() {
    let mut game = Game::new(&[]);
    let [ada, bob, eve] = [0; 3].map(|_| game.join());
    game.race(&[bob, eve], invite(ada));
    game.act(bob, go(at(10, 20))).unwrap();
    game.wait(298);
    assert_eq!(inviters(&game, ada), [eve]);
    assert_eq!(game.act(ada, accept(eve)), Err(Refusal::NotInvited));
    assert!(inviters(&game, ada).is_empty() && !game.world.has_timers());
}
