//! Everyone else is drawn a little in the past, between two positions that have both arrived.

use super::point::{Point, SNAP_UNITS};
use crate::view::View;
use std::collections::{BTreeMap, VecDeque};

const KEPT_SECONDS: f64 = 0.8;
const JITTER_WINDOW_SECONDS: f64 = 3.0;
const MAX_JITTER_SECONDS: f64 = 0.4;
/// The playback clock runs at most this much fast or slow while it adapts.
const MAX_CLOCK_SKEW: f64 = 0.1;

/// Times are in seconds.
#[derive(Clone, Debug, Default)]
pub(super) struct Interpolation {
    tick_rate: f64,
    tick: u64,
    /// One position for each tick, the newest first.
    tracks: BTreeMap<String, VecDeque<Point>>,
    /// For each recent snapshot, its time of arrival less its tick's time.
    lateness: VecDeque<f64>,
    lag: f64,
    lag_goal: f64,
    lag_since: f64,
}

impl Interpolation {
    /// When a snapshot came that the server held back says nothing of the way's delay.
    pub(super) fn record(&mut self, view: &View, was_held: bool, now: f64) {
        let tick_rate = f64::from(view.tick_rate());
        if (self.tick + 1, self.tick_rate) != (view.tick(), tick_rate) {
            *self = Self { tick_rate, lag: f64::INFINITY, ..Self::default() };
        }
        self.tick = view.tick();
        if !was_held {
            self.adapt_clock(now);
        }
        self.tracks.retain(|id, _| view.entity(id).is_some());
        for entity in view.entities() {
            let (track, at) =
                (self.tracks.entry(entity.id.clone()).or_default(), Point::from(entity.position));
            let has_jumped = track.front().is_some_and(|last| (at - *last).length() > SNAP_UNITS);
            track.truncate(if has_jumped { 0 } else { (KEPT_SECONDS * tick_rate) as usize });
            track.push_front(at);
        }
    }

    /// Plays back as late as the latest recent snapshot came, so that jitter leaves no gaps.
    fn adapt_clock(&mut self, now: f64) {
        self.lateness.truncate((JITTER_WINDOW_SECONDS * self.tick_rate) as usize);
        self.lateness.push_front(now - self.tick as f64 / self.tick_rate);
        let extreme =
            |pick: fn(f64, f64) -> f64| self.lateness.iter().copied().reduce(pick).unwrap_or(0.0);
        let (goal, current) =
            (extreme(f64::max).min(extreme(f64::min) + MAX_JITTER_SECONDS), self.lag_at(now));
        self.lag = if (goal - current).abs() <= MAX_JITTER_SECONDS { current } else { goal };
        (self.lag_goal, self.lag_since) = (goal, now);
    }

    fn lag_at(&self, now: f64) -> f64 {
        let most = (now - self.lag_since).max(0.0) * MAX_CLOCK_SKEW;
        self.lag + (self.lag_goal - self.lag).clamp(-most, most)
    }

    pub(super) fn shown_tick(&self, now: f64) -> f64 {
        ((now - self.lag_at(now)) * self.tick_rate - 1.0).min(self.tick as f64)
    }

    pub(super) fn position(&self, id: &str, now: f64) -> Option<Point> {
        let track = self.tracks.get(id)?;
        let back = (self.tick as f64 - self.shown_tick(now)).min((track.len() - 1) as f64);
        Some(track.get(back as usize)?.between(*track.get(back.ceil() as usize)?, back.fract()))
    }
}
