//! A bot that walks between random waypoints, and asks for each step. Lengths are in hundredths.

use crate::behaviour::{Behaviour, Wish};
use crate::random::Random;
use truetick_client::Client;
use truetick_protocol::{Action, Move, Position};

/// One tick at 5 units a second.
const STRIDE: f64 = 50.0;
const WAYPOINT_REACH: f64 = 3200.0;

pub(crate) struct Walker {
    /// Of its square, which the rest is relative to.
    corner: [i32; 2],
    side: f64,
    at: [f64; 2],
    waypoint: [f64; 2],
}

impl Walker {
    pub(crate) fn new(start: Position, side: f64, random: &mut Random) -> Self {
        let at = [start.x.0, start.y.0].map(f64::from);
        let mut walker = Self { corner: [0, 0], side, at, waypoint: at };
        walker.pick_waypoint(random);
        walker
    }

    pub(crate) fn around(start: Position, side: f64, random: &mut Random) -> Self {
        let corner = [start.x.0, start.y.0].map(|at| (at - side as i32 / 2).max(0));
        let start = Position::from_hundredths(start.x.0 - corner[0], start.y.0 - corner[1]);
        Self { corner, ..Self::new(start, side, random) }
    }

    fn on_the_map(&self, point: [f64; 2]) -> Position {
        let [x, y] = point.map(|at| at.round() as i32);
        Position::from_hundredths(self.corner[0] + x, self.corner[1] + y)
    }

    /// Nearby, and mirrored at the edges. Waypoints from the whole map would pull everyone to its
    /// middle; these keep the density uniform.
    fn pick_waypoint(&mut self, random: &mut Random) {
        let (side, reach) = (self.side, WAYPOINT_REACH.min(self.side));
        let near =
            |at: f64| side - (side - (at + (2.0 * random.fraction() - 1.0) * reach).abs()).abs();
        self.waypoint = self.at.map(near);
    }

    fn gap(&self) -> [f64; 2] {
        [self.waypoint[0] - self.at[0], self.waypoint[1] - self.at[1]]
    }

    fn step(&mut self, random: &mut Random) -> Move {
        while self.gap()[0].hypot(self.gap()[1]) < STRIDE {
            self.pick_waypoint(random);
        }
        let angle = self.gap()[1].atan2(self.gap()[0]);
        self.at = [self.at[0] + STRIDE * angle.cos(), self.at[1] + STRIDE * angle.sin()];
        Move { position: self.on_the_map(self.at), ..Move::default() }
    }
}

impl Behaviour for Walker {
    fn wish(&mut self, _: &Client, random: &mut Random, wishes: &mut Vec<Wish>) {
        wishes.push(Wish::Act(Action::Move(self.step(random))));
    }
}

/// Takes the same walk, and asks only for each waypoint.
pub(crate) struct Clicker {
    walker: Walker,
    clicked: Option<Position>,
}

impl Clicker {
    pub(crate) fn new(walker: Walker) -> Self {
        Self { walker, clicked: None }
    }
}

impl Behaviour for Clicker {
    fn wish(&mut self, _: &Client, random: &mut Random, wishes: &mut Vec<Wish>) {
        self.walker.step(random);
        let position = self.walker.on_the_map(self.walker.waypoint);
        if self.clicked.replace(position) != Some(position) {
            wishes.push(Wish::Act(Action::Move(Move { position, ..Move::default() })));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walker_takes_whole_strides_and_stays_in_its_square() {
        let mut random = Random::new();
        let mut last = Position::from_hundredths(0, 2000);
        let mut walker = Walker::new(last, 2000.0, &mut random);
        for _ in 0..10_000 {
            let at = walker.step(&mut random).position;
            let length = f64::from(at.x.0 - last.x.0).hypot(f64::from(at.y.0 - last.y.0));
            assert!((48.5..51.5).contains(&length), "{length}");
            assert!((0..=2000).contains(&at.x.0) && (0..=2000).contains(&at.y.0), "{at:?}");
            last = at;
        }
    }
}
