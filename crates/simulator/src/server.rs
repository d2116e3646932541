//! The server's tick, writer and keeper threads, as turns on one thread under a virtual clock.

use crate::bot::Door;
use crate::checkers::Witness;
use crate::dice::Dice;
use crate::disk::Disk;
use crate::pipe::Pipe;
use crate::report::{Checked, Plant};
use std::collections::VecDeque;
use std::sync::Arc;
use truetick_protocol::close;
use truetick_sim::content::Content;
use truetick_sim::{EntityId, Saved, Tick};
use truetick_store::*;
use truetick_zone::{HASHES_KEPT, Hashes, History, Link, Login, MAX_TICKS_AHEAD, OneThread, Zone};

pub(crate) const ZONE: ZoneNumber = 0;
const UNWATCHED_TICKS_PER_COMMIT: usize = 10;
const RETRY_AFTER_MS: u64 = 250;

type Snapshot = (Saved, Arc<Content>);

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub checkpoint_ticks: u32,
    pub retention: Retention,
    pub plant: Option<Plant>,
}

pub(crate) struct Server {
    pub zone: Zone<Pipe>,
    /// While it is, writes and their replies each take up to most of a second.
    pub is_store_slow: bool,
    settings: Settings,
    dice: Dice,
    /// What HTTP would show.
    hashes: Hashes,
    unsent: Vec<Commit>,
    writer: Writer,
    next_write_ms: u64,
    /// Each with the time at which the tick hears of it.
    replies: VecDeque<(u64, Flushed)>,
    next_checkpoint: Tick,
    /// Waiting for its tick to be committed.
    checkpoint: Option<Snapshot>,
    for_keeper: Option<Snapshot>,
}

/// `None` when trying again may help. The simulator's store causes no other errors.
pub(crate) fn unless_unavailable<T>(result: Result<T>) -> Checked<Option<T>> {
    match result {
        Err(Error::Unavailable(_)) => Ok(None),
        other => Ok(Some(other?)),
    }
}

impl Door for Server {
    /// The writer admits players only when it has no ticks left to write.
    fn is_admitting(&self, _now_ms: u64) -> bool {
        self.writer.is_idle()
    }

    fn join(&mut self, login: Login, pipe: Pipe, now_ms: u64) {
        self.zone.join(login, pipe, now_ms);
    }
}

pub(crate) fn hand_over(
    zone: &mut Zone<impl Link>,
    player: EntityId,
    found: Found,
    plant: Option<Plant>,
) {
    match found {
        Found::New => zone.loaded(player, None),
        Found::InZone(_) => zone.is_elsewhere(player),
        Found::Offline(mut character) => {
            if plant == Some(Plant::DoubledItem) {
                character.player.bag.values_mut().take(1).for_each(|stack| stack.quantity += 1);
            }
            zone.loaded(player, Some(character));
        }
    }
}

impl Server {
    pub(crate) fn start(
        disk: &mut Disk,
        content: &Arc<Content>,
        settings: Settings,
        dice: Dice,
        now_ms: u64,
    ) -> Result<(Self, Route)> {
        let (world, route) = start(disk, content, now_ms / 1000)?;
        let mut history = History::default();
        each_headline(disk, &world, HASHES_KEPT, |tick, hash, news| {
            history.push(tick, hash, news)
        })?;
        let (hashes, is_outdated) =
            (history.hashes().clone(), world.content().hash != content.hash);
        let mut zone = Zone::new(world, history);
        if is_outdated {
            zone.patch(content.clone());
        }
        let server = Self {
            next_checkpoint: zone.world().tick().after(settings.checkpoint_ticks),
            zone,
            is_store_slow: false,
            settings,
            dice,
            hashes,
            unsent: Vec::new(),
            writer: Writer::default(),
            next_write_ms: 0,
            replies: VecDeque::new(),
            checkpoint: None,
            for_keeper: None,
        };
        Ok((server, route))
    }

    pub(crate) fn round(&mut self, disk: &mut Disk, witness: &mut Witness, now_ms: u64) -> Checked {
        self.zone.receive(now_ms, &OneThread);
        if self.zone.ticks_ahead() - self.unsent.len() < MAX_TICKS_AHEAD {
            self.step(witness)?;
        } else {
            witness.tally.note("server: paused for the store");
        }
        let loads = self.zone.take_wanted();
        let matters = self.zone.connections() > 0 || !loads.is_empty();
        if matters || self.unsent.len() >= UNWATCHED_TICKS_PER_COMMIT {
            self.writer.push(self.unsent.drain(..), loads);
        }
        if self.settings.plant == Some(Plant::ReleaseBeforeCommit) {
            self.publish(self.zone.world().tick(), now_ms);
        }
        if now_ms >= self.next_write_ms {
            self.write(disk, witness, now_ms)?;
        }
        if !self.hear_from_store(now_ms)? {
            self.zone.send_replies(now_ms, &OneThread);
        }
        witness.shown(self.hashes.newest())?;
        if self.dice.one_in(3) {
            self.keep(disk, now_ms)?;
        }
        Ok(())
    }

    fn step(&mut self, witness: &mut Witness) -> Checked {
        let head = self.zone.world().head().clone();
        let stepped = self.zone.step();
        let mut commit = encode_tick(&head, FIRST_EPOCH, &stepped.inputs, &stepped.outcome);
        if self.settings.plant == Some(Plant::TwoPlaces) {
            commit.arrivals.retain(|id| !witness.is_offline(*id));
        }
        self.unsent.push(commit);
        let books = witness.follow(&stepped.inputs, &stepped.outcome)?;
        witness.record(books, self.zone.world())?;
        if self.zone.world().tick() >= self.next_checkpoint {
            self.next_checkpoint = self.zone.world().tick().after(self.settings.checkpoint_ticks);
            self.checkpoint = self.checkpoint.take().or_else(|| Some(self.snapshot()));
        }
        Ok(())
    }

    fn snapshot(&self) -> Snapshot {
        (self.zone.world().save(), self.zone.world().content().clone())
    }

    fn write(&mut self, disk: &mut Disk, witness: &Witness, now_ms: u64) -> Checked {
        if self.writer.is_idle() {
            return Ok(());
        }
        let Some(flushed) = unless_unavailable(self.writer.flush(disk))? else {
            self.next_write_ms = now_ms + RETRY_AFTER_MS;
            return Ok(());
        };
        let mut delay_ms = || if self.is_store_slow { self.dice.within(0..800) } else { 0 };
        let replied_ms = now_ms + delay_ms();
        self.next_write_ms = replied_ms + delay_ms();
        self.replies.push_back((replied_ms, flushed));
        witness.check_rows(disk)
    }

    /// Returns whether a tick was published.
    fn hear_from_store(&mut self, now_ms: u64) -> Checked<bool> {
        let mut has_published = false;
        while let Some((_, flushed)) = self.replies.pop_front_if(|(at_ms, _)| *at_ms <= now_ms) {
            for (player, found) in flushed.loaded {
                hand_over(&mut self.zone, player, found?, self.settings.plant);
            }
            let Some(committed) = flushed.committed else { continue };
            has_published |= self.publish(committed, now_ms);
            let ready = self.checkpoint.take_if(|(saved, _)| saved.head.tick <= committed);
            self.for_keeper = self.for_keeper.take().or(ready);
        }
        Ok(has_published)
    }

    fn publish(&mut self, committed: Tick, now_ms: u64) -> bool {
        std::iter::from_fn(|| self.zone.publish(committed, now_ms, &OneThread)).count() > 0
    }

    fn keep(&mut self, disk: &mut Disk, now_ms: u64) -> Checked {
        if let Some((saved, content)) = self.for_keeper.take() {
            let now = now_ms / 1000;
            unless_unavailable(disk.save_checkpoint(&encode_checkpoint(
                &saved,
                FIRST_EPOCH,
                &content,
                now,
            )?))?;
            unless_unavailable(prune(disk, self.settings.retention, now))?;
        }
        Ok(())
    }

    /// What SIGTERM does. The store gets one chance to take the last ticks.
    pub(crate) fn stop(mut self, disk: &mut Disk, witness: &Witness, now_ms: u64) -> Checked {
        self.is_store_slow = false;
        self.writer.push(self.unsent.drain(..), []);
        self.write(disk, witness, now_ms)?;
        self.replies.iter_mut().for_each(|(at_ms, _)| *at_ms = now_ms);
        self.hear_from_store(now_ms)?;
        self.zone.close_all((close::RESTARTING, "the server is restarting"), now_ms);
        self.keep(disk, now_ms)?;
        self.for_keeper = (self.zone.ticks_ahead() == 0).then(|| self.snapshot());
        self.keep(disk, now_ms)
    }
}
