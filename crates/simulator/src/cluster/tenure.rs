//! One run of a zone on a node, from its claim until the store refuses it.

use super::Surroundings;
use super::bus::Letter;
use crate::checkers::Observer;
use crate::editions::BORDERLANDS;
use crate::pipe::Pipe;
use crate::report::{Checked, Plant};
use crate::server::{hand_over, unless_unavailable};
use truetick_sim::Tick;
use truetick_store::{
    Error, Flushed, NodeId, Store, Writer, ZoneRow, each_headline, encode_checkpoint, encode_tick,
    recover, resume,
};
use truetick_zone::relay::{AnyLink, Remotes, Up};
use truetick_zone::{HASHES_KEPT, History, MAX_TICKS_AHEAD, OneThread, Report, Traveller, Zone};

const CHECKPOINT_TICKS: u64 = 40;

pub(super) struct Tenure {
    pub zone: Zone<AnyLink<Pipe>>,
    node: NodeId,
    epoch: u64,
    remotes: Remotes,
    writer: Writer,
    /// The store's answer, when it is late.
    flushed: Option<Flushed>,
}

impl Tenure {
    /// `None` when the store failed.
    pub(super) fn start(
        node: NodeId,
        row: ZoneRow,
        around: &mut Surroundings,
    ) -> Checked<Option<Self>> {
        let disk = &mut around.disk;
        let recovered = recover(disk, row.number)?;
        let Some((world, _)) = unless_unavailable(resume(disk, &row, recovered, &BORDERLANDS, 0))?
        else {
            return Ok(None);
        };
        around.history.check_recovery(&world)?;
        let mut history = History::default();
        each_headline(disk, &world, HASHES_KEPT, |tick, hash, news| {
            history.push(tick, hash, news)
        })?;
        let (zone, remotes, writer) =
            (Zone::new(world, history), Remotes::default(), Writer::default());
        Ok(Some(Self { zone, node, epoch: row.epoch, remotes, writer, flushed: None }))
    }

    pub(super) fn hear(&mut self, from: NodeId, up: Up, now_ms: u64) {
        for traveller in self.remotes.hear(from, up, now_ms) {
            self.zone.admit(traveller.map_link(AnyLink::Remote), now_ms);
        }
    }

    /// Returns whether it goes on.
    pub(super) fn round(
        &mut self,
        around: &mut Surroundings,
        has_store: bool,
        leaving: &mut Vec<Traveller<Pipe>>,
    ) -> Checked<bool> {
        self.zone.receive(around.now_ms, &OneThread);
        if self.zone.ticks_ahead() < MAX_TICKS_AHEAD {
            let head = self.zone.world().head().clone();
            let stepped = self.zone.step();
            self.writer
                .push([encode_tick(&head, self.epoch, &stepped.inputs, &stepped.outcome)], []);
            around
                .history
                .note_stepped(self.zone.world(), self.zone.last_stepped().expect("it just has"));
        }
        self.writer.push([], self.zone.take_wanted());
        if around.plant == Some(Plant::ReleaseBeforeCommit) {
            self.publish(self.zone.world().tick(), around.now_ms);
        }
        if has_store && self.flushed.is_none() {
            let flushed = self.writer.flush(&mut around.disk);
            around.history.follow(&around.disk)?;
            if let Err(Error::Deposed(_)) = flushed {
                around.history.tally().note("zone: a deposed owner was refused");
                return Ok(false);
            }
            self.flushed = unless_unavailable(flushed)?;
        }
        match self.flushed.take_if(|_| !around.dice.one_in(10)) {
            Some(flushed) => self.hear_from_store(flushed, around)?,
            None => self.zone.send_replies(around.now_ms, &OneThread),
        }
        let (reports, is_settled) = (self.zone.take_reports(), self.zone.is_settled());
        deliver(self.node, &mut self.remotes, reports, is_settled, around, leaving);
        Ok(true)
    }

    fn hear_from_store(&mut self, flushed: Flushed, around: &mut Surroundings) -> Checked {
        for (player, found) in flushed.loaded {
            hand_over(&mut self.zone, player, found?, around.plant);
        }
        flushed.committed.into_iter().for_each(|tick| self.publish(tick, around.now_ms));
        let world = self.zone.world();
        if self.zone.ticks_ahead() == 0 && world.tick().0.is_multiple_of(CHECKPOINT_TICKS) {
            let checkpoint = encode_checkpoint(&world.save(), self.epoch, world.content(), 0)?;
            match around.disk.save_checkpoint(&checkpoint) {
                Err(Error::Deposed(_)) => {}
                saved => _ = unless_unavailable(saved)?,
            }
        }
        Ok(())
    }

    fn publish(&mut self, committed: Tick, now_ms: u64) {
        while self.zone.publish(committed, now_ms, &OneThread).is_some() {}
    }

    pub(super) fn evacuate(
        mut self,
        around: &mut Surroundings,
        leaving: &mut Vec<Traveller<Pipe>>,
    ) {
        deliver(self.node, &mut self.remotes, self.zone.evacuate().0, false, around, leaving);
    }
}

fn deliver(
    node: NodeId,
    remotes: &mut Remotes,
    reports: Vec<Report<AnyLink<Pipe>>>,
    is_settled: bool,
    around: &mut Surroundings,
    leaving: &mut Vec<Traveller<Pipe>>,
) {
    for report in reports {
        if let Report::Travelling(traveller) = report {
            leaving.extend(traveller.send_back_if_remote());
        }
    }
    for (to, down) in remotes.flush(is_settled, around.now_ms) {
        around.bus.send(node, to, Letter::Down(down), around.now_ms);
    }
}
