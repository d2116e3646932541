//! Growing pauses before a zone that keeps failing starts again.

use truetick_sim::{VecMap, ZoneId};

const FIRST_PAUSE_MS: u64 = 100;
/// Also how long a zone must run for its failures to be forgotten.
const LONGEST_PAUSE_MS: u64 = 30_000;

/// For each zone: when it may start again, and the pause before that.
#[derive(Default)]
pub(super) struct Backoff(VecMap<ZoneId, (u64, u64)>);

impl Backoff {
    /// Returns the pause, which is none after a first failure.
    pub(super) fn note_failure(&mut self, zone: &ZoneId, now_ms: u64) -> u64 {
        self.0.retain(|_, (until_ms, _)| now_ms < *until_ms + LONGEST_PAUSE_MS);
        let longer = |(_, ms): &(u64, u64)| (ms * 2).clamp(FIRST_PAUSE_MS, LONGEST_PAUSE_MS);
        let pause_ms = self.0.get(zone).map_or(0, longer);
        self.0.insert(zone.clone(), (now_ms + pause_ms, pause_ms));
        pause_ms
    }

    pub(super) fn is_pausing(&self, zone: &ZoneId, now_ms: u64) -> bool {
        self.0.get(zone).is_some_and(|(until_ms, _)| now_ms < *until_ms)
    }

    pub(super) fn next_end(&self, after_ms: u64) -> Option<u64> {
        self.0.values().map(|(until_ms, _)| *until_ms).filter(|it| *it > after_ms).min()
    }
}

#[test]
fn pauses_double_up_to_a_limit_and_a_good_run_ends_them() {
    let (mut backoff, zone, mut now_ms) = (Backoff::default(), ZoneId::from("cave"), 0);
    let mut fail_after = |ran_ms| {
        let pause_ms = backoff.note_failure(&zone, now_ms + ran_ms);
        now_ms += ran_ms + pause_ms;
        pause_ms
    };
    assert_eq!([10, 10, 10, 10].map(&mut fail_after), [0, 100, 200, 400]);
    assert_eq!((0..10).map(|_| fail_after(10)).last(), Some(LONGEST_PAUSE_MS));
    assert_eq!(fail_after(LONGEST_PAUSE_MS), 0);
}
