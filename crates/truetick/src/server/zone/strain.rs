//! Whether a zone has more players than its ticks have time for.

use crate::server::status::TICK;
use std::time::Duration;

/// Each tick counts for one part in this many, so a stall of a second or two decides nothing.
const SMOOTHING: u32 = 32;
/// With fewer, it is not the players that make the ticks long.
const FEWEST_PLAYERS: usize = 50;

#[derive(Default)]
pub(super) struct Strain {
    usual_work: Duration,
    is_strained: bool,
}

impl Strain {
    pub(super) fn note_tick(&mut self, work: Duration) {
        self.usual_work = (self.usual_work * (SMOOTHING - 1) + work.min(2 * TICK)) / SMOOTHING;
        // Two marks, so that it does not flicker around one.
        let tenths = if self.is_strained { 8 } else { 9 };
        self.is_strained = self.usual_work > TICK * tenths / 10;
    }

    pub(super) fn is_overloaded(&self, players: usize) -> bool {
        players >= FEWEST_PLAYERS && self.is_strained
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lasting_overload_of_many_players_counts_and_it_passes() {
        let mut strain = Strain::default();
        let mut run = |ticks, ms| {
            (0..ticks).for_each(|_| strain.note_tick(Duration::from_millis(ms)));
            [49, 50].map(|players| strain.is_overloaded(players))
        };
        assert_eq!(run(10, 5_000), [false, false]);
        assert_eq!(run(1_000, 85), [false, false]);
        assert_eq!(run(20, 120), [false, true]);
        assert_eq!(run(1_000, 85), [false, true]);
        assert_eq!(run(20, 40), [false, false]);
    }
}
