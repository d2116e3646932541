//! Turns the ticks that a zone has run into commits, so that writes follow change.
//!
//! A tick without inputs follows from the state before it. So a quiet one may be shown before it is
//! written, if a committed row has reserved it: after a crash, recovery runs it again.

use crate::error::Result;
use crate::format::{decode_character, encode_character, encode_tick};
use crate::rows::{Commit, ZoneNumber};
use std::sync::Arc;
use truetick_sim::content::Content;
use truetick_sim::{
    Counters, EntityId, Exchange, Images, Input, Ledger, Outcome, Player, Tick, World,
};

/// Whether the tick may be shown on the strength of a reservation alone.
pub fn is_quiet(world_after: &World, inputs: &[Input], outcome: &Outcome) -> bool {
    let Ledger { transfers, images, arrivals, departures, exchange } = &outcome.ledger;
    let is_uneventful = || {
        outcome.events.is_empty()
            && outcome.news.is_empty()
            && transfers.is_empty()
            && *images == Images::default()
    };
    inputs.is_empty()
        && arrivals.is_empty()
        && departures.is_empty()
        && *exchange == Exchange::default()
        && (!world_after.has_players() || is_uneventful())
}

/// What a commit needs of the world after its tick.
#[derive(Clone, Copy, Default)]
struct After {
    zone: ZoneNumber,
    chain: u32,
    content_hash: u64,
    tick: Tick,
    counters: Counters,
}

/// The ticks of one zone since the last [`Self::take`].
pub struct UnwrittenTicks {
    epoch: u64,
    commits: Vec<Commit>,
    /// The hashes of the empty ticks since the last of `commits`.
    empty_ticks: Vec<u64>,
    newest: After,
}

impl UnwrittenTicks {
    pub fn new(epoch: u64) -> Self {
        Self { epoch, commits: Vec::new(), empty_ticks: Vec::new(), newest: After::default() }
    }

    /// For every tick, in order.
    #[inline] // So that its encoders are compiled in its caller's crate, which is optimised further.
    pub fn push(&mut self, world_after: &World, inputs: &[Input], outcome: &Outcome) {
        self.newest = After {
            zone: world_after.head().zone_number,
            chain: world_after.head().chain,
            content_hash: world_after.content().hash,
            tick: outcome.tick,
            counters: outcome.counters,
        };
        if inputs.is_empty() && outcome.news.is_empty() && outcome.ledger == Ledger::default() {
            self.empty_ticks.push(outcome.hash);
        } else {
            self.add_commit(inputs, outcome);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.commits.is_empty() && self.empty_ticks.is_empty()
    }

    /// They belong in one transaction. The last reserves so many ticks after it, in place of any
    /// earlier reservation: once it is sent, no tick beyond it may be shown unwritten.
    pub fn take(&mut self, reserved_ticks: u32) -> Vec<Commit> {
        if let Some(hash) = self.empty_ticks.pop() {
            let After { tick, counters, .. } = self.newest;
            self.add_commit(&[], &Outcome { tick, hash, counters, ..Outcome::default() });
        }
        if let Some(last) = self.commits.last_mut() {
            last.row.reserved_ticks = reserved_ticks;
        }
        for Commit { row, .. } in &mut self.commits {
            row.checksum = row.expected_checksum();
        }
        std::mem::take(&mut self.commits)
    }

    #[inline]
    fn add_commit(&mut self, inputs: &[Input], outcome: &Outcome) {
        let After { zone, chain, content_hash, .. } = self.newest;
        let mut row = encode_tick(chain, inputs, outcome);
        row.empty_ticks = std::mem::take(&mut self.empty_ticks);
        let Ledger { arrivals, departures, exchange, .. } = &outcome.ledger;
        self.commits.push(Commit {
            zone,
            epoch: self.epoch,
            content_hash,
            row,
            patches: patches_among(inputs),
            arrivals: arrivals.clone(),
            exchange: exchange.clone(),
            departures: departures.iter().map(|it| (it.id, encode_character(it))).collect(),
        });
    }
}

pub(crate) fn patches_among(inputs: &[Input]) -> Vec<Arc<Content>> {
    let patches = inputs.iter().filter_map(|input| match input {
        Input::Patch(content) => Some(content.clone()),
        _ => None,
    });
    patches.collect()
}

impl Commit {
    /// The characters whose possessions or progress it stores: its images and its departures.
    pub fn each_character(&self, mut visit: impl FnMut(EntityId, &Player)) -> Result<()> {
        let (_, images) = self.row.decode_images()?;
        for (id, entity) in images.added.iter().chain(&images.changed) {
            entity.detail.player().into_iter().for_each(|player| visit(*id, player));
        }
        for (id, bytes) in &self.departures {
            visit(*id, &decode_character(*id, bytes)?.player);
        }
        Ok(())
    }
}
