//! A player who finds the way to things, and insists.

use crate::harness::{PATIENCE, Server, act};
use std::collections::{BTreeMap, VecDeque};
use truetick_client::protocol::*;
use truetick_client::{Client, Options, Walls};

const MAX_ROUNDS: u32 = 600;

type Cell = (i32, i32);

fn cell(at: Position) -> Cell {
    (at.x.0 / 100, at.y.0 / 100)
}

fn centre((x, y): Cell) -> Position {
    Position::from_hundredths(x * 100 + 50, y * 100 + 50)
}

/// The end of the first straight stretch of a shortest way.
fn next_corner(walls: &Walls, from: Cell, to: Cell) -> Cell {
    let (mut toward, mut open) = (BTreeMap::from([(to, to)]), VecDeque::from([to]));
    while !toward.contains_key(&from) {
        let (x, y) = open.pop_front().expect("there is no way");
        for next in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] {
            if !walls.blocks(centre(next)) && !toward.contains_key(&next) {
                toward.insert(next, (x, y));
                open.push_back(next);
            }
        }
    }
    let way = std::iter::successors(Some(from), |at| (*at != to).then(|| toward[at]));
    way.take_while(|at| at.0 == from.0 || at.1 == from.1).last().unwrap()
}

pub(crate) struct Bot {
    pub client: Client,
    walls: Walls,
}

impl Bot {
    pub(crate) fn join(server: &Server, options: Options) -> Self {
        let client = server.join(options);
        let walls = Walls::fetch(&server.url(), &client.welcome().zone_id, PATIENCE).unwrap();
        Self { client, walls }
    }

    fn distance_to(&self, other: &Entity) -> i32 {
        let (here, there) = (self.client.me().unwrap().position, other.position);
        ((here.x.0 - there.x.0).pow(2) + (here.y.0 - there.y.0).pow(2)).isqrt()
    }

    pub(crate) fn nearest(&self, template: &str) -> String {
        let fits = |it: &&Entity| {
            let is_spent = matches!(it.traits.state.as_deref(), Some("dead" | "depleted"));
            it.traits.template_id.as_deref() == Some(template) && !is_spent
        };
        let candidates = self.client.view().entities().filter(fits);
        candidates.min_by_key(|it| self.distance_to(it)).expect(template).id.clone()
    }

    pub(crate) fn approach(&mut self, id: &str) {
        for _ in 0..MAX_ROUNDS {
            let (me, target) = (self.client.me().unwrap(), self.client.view().entity(id).unwrap());
            if self.distance_to(target) <= 150 {
                return;
            }
            let position =
                centre(next_corner(&self.walls, cell(me.position), cell(target.position)));
            assert!(
                act(&mut self.client, Action::Move(Move { position, ..Move::default() })).success
            );
        }
        panic!("never reached {id}");
    }

    /// Waits out cooldowns, and follows a target that moves.
    pub(crate) fn insist(&mut self, target: &str, action: Action) {
        for _ in 0..MAX_ROUNDS {
            self.approach(target);
            match act(&mut self.client, action.clone()).reason.as_deref() {
                None => return,
                Some("on_cooldown" | "out_of_range" | "no_line_of_sight") => {}
                Some(reason) => panic!("{action:?} was refused: {reason}"),
            }
        }
        panic!("{action:?} never succeeded");
    }

    pub(crate) fn interact(&mut self, target: &str, interaction_type: InteractionType) {
        let interact =
            Interact { target_id: target.into(), interaction_type, ..Interact::default() };
        self.insist(target, Action::Interact(interact));
    }
}
