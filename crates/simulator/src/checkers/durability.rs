//! Confirmed means durable. Whatever a client is shown must be in the witness's record, and a
//! recovery must bring back that record at the newest tick shown, or at a later one.

use super::{Moment, Witness};
use crate::disk::Disk;
use crate::report::{Checked, check};
use crate::server::ZONE;
use std::collections::BTreeMap;
use truetick_protocol::Confirmation;
use truetick_sim::*;
use truetick_store::{Error, Route, Whereabouts, decode_character, kept_ticks, replay};

/// What even a recovery through the ledger must keep of an entity.
#[derive(Debug, PartialEq)]
enum Lasting {
    Player(Box<Player>),
    Loot(Loot),
    /// A monster that came back to life would drop its loot twice.
    Other {
        holdings: Vec<(Good, u64)>,
        is_dead: bool,
    },
}

fn lasting(saved: &Saved) -> BTreeMap<EntityId, Lasting> {
    let of = |detail: &Detail| match detail {
        Detail::Player(player) => {
            Lasting::Player(Box::new(Player { fighter: Fighter::default(), ..(**player).clone() }))
        }
        Detail::Loot(pile) => Lasting::Loot(pile.clone()),
        other => Lasting::Other {
            holdings: other.holdings(),
            is_dead: other.fighter().is_some_and(Fighter::is_dead),
        },
    };
    saved.entities.iter().map(|(id, entity)| (*id, of(&entity.detail))).collect()
}

impl Witness {
    pub(crate) fn shown(&mut self, (tick, hash): (Tick, u64)) -> Checked {
        let real = self.moments.get(&tick).map_or(0, |moment| moment.saved.head.hash);
        check!(ConfirmedIsDurable, hash == real, "tick {tick} was shown with another hash");
        self.shown = self.shown.max(tick);
        Ok(())
    }

    pub(super) fn check_confirmation(
        &mut self,
        player: EntityId,
        confirmation: &Confirmation,
    ) -> Checked {
        let truth = confirmation.server_truth;
        let told = (truth.tick_id, truth.canonical_intent_hash.0, confirmation.success);
        let answer = self.answers.get(&(player, truth.logical_index, told.1));
        let real = answer.map(|it| (it.stamp.tick.0, it.stamp.hash, it.refusal.is_none()));
        check!(
            ConfirmedIsDurable,
            real == Some(told),
            "{player} got {confirmation:?} for {answer:?}"
        );
        self.shown = self.shown.max(Tick(truth.tick_id));
        self.tally.note(if confirmation.success { "intent: succeeded" } else { "intent: refused" });
        Ok(())
    }

    pub(crate) fn check_recovery(&mut self, world: &World, route: Route, disk: &Disk) -> Checked {
        let (tick, shown) = (world.tick(), self.shown);
        check!(ConfirmedIsDurable, tick >= shown, "tick {shown} was shown, and {tick} recovered");
        if !self.moments.split_off(&tick.after(1)).is_empty() {
            self.tally.note("recovery: dropped ticks that nobody saw");
        }
        if tick > shown {
            self.tally.note("recovery: kept ticks that nobody saw");
        }
        self.answers.retain(|_, answer| answer.stamp.tick <= tick);
        self.runs.retain(|_, ran| *ran <= tick);
        self.tally.note(match route {
            Route::Fresh => "recovery: founded",
            Route::Journal { ticks: 0 } => "recovery: from a checkpoint alone",
            Route::Journal { .. } => "recovery: by the journal",
            Route::Ledger { .. } => "recovery: by the ledger",
        });
        let Some(moment) = self.moments.get(&tick) else { return Ok(()) };
        let saved = world.save();
        moment.check_recovered(&saved)?;
        self.check_rows(disk)?;
        for (id, character) in &moment.books.offline {
            let is_stored = matches!(disk.tables.characters.get(id),
                Some(Whereabouts::Offline(bytes)) if decode_character(*id, bytes)? == **character);
            check!(ConfirmedIsDurable, is_stored, "{id} is not stored as it left");
        }
        moment.books.check_goods(tick, &saved.entities)
    }

    /// Kept history must run again to the recorded hashes, or name the damage that was done to it.
    pub(crate) fn check_replay(&mut self, disk: &mut Disk) -> Checked {
        let (window, mut hashes) = (kept_ticks(disk, ZONE)?, Vec::new());
        let kept = window.end().since(*window.start());
        let replayed = match replay(disk, ZONE, window, |_, it| hashes.push((it.tick, it.hash))) {
            Err(Error::Damaged(_)) if !disk.tables.damaged.is_empty() => return Ok(()),
            other => other?,
        };
        for (tick, hash) in hashes {
            let is_same = self.moments.get(&tick).is_some_and(|it| it.saved.head.hash == hash);
            check!(ConfirmedIsDurable, is_same, "tick {tick} replays to another hash");
        }
        let old =
            disk.tables.ticks.values().filter(|row| row.rules != RULES_VERSION).count() as u64;
        let named: u64 =
            replayed.unverifiable.iter().map(|it| it.end().since(*it.start()) + 1).sum();
        let (found, expected) = ((replayed.verified, named), (kept - old, old));
        check!(
            KeepsWorking,
            found == expected,
            "replay (ran, skipped) {found:?}, not {expected:?}"
        );
        self.tally.note("checked: replay");
        Ok(())
    }
}

impl Moment {
    fn check_recovered(&self, saved: &Saved) -> Checked {
        let (real, head) = (&self.saved.head, &saved.head);
        if head.chain == real.chain {
            check!(
                ConfirmedIsDurable,
                *saved == self.saved,
                "another tick {} came back",
                head.tick
            );
            return Ok(());
        }
        let goes_on =
            head.chain > real.chain && (head.hash, head.counters) == (real.hash, real.counters);
        check!(ConfirmedIsDurable, goes_on, "{real:?} came back as {head:?}");
        let (before, after) = (lasting(&self.saved), lasting(saved));
        for id in before.keys().chain(after.keys()) {
            let (before, after) = (before.get(id), after.get(id));
            check!(
                ConfirmedIsDurable,
                before == after,
                "{id} was {before:?}, and came back as {after:?}"
            );
        }
        Ok(())
    }
}
