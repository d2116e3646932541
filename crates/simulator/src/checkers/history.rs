//! Several nodes may each run their own version of a tick, and only the one that the store takes is
//! history. This follows the store, and applies every checker to what it finds there.

use super::record::{Books, Moment};
use crate::disk::Disk;
use crate::report::{Checked, Checker, Tally, Violation, check};
use crate::worlds;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use truetick_client::View;
use truetick_node::Lease;
use truetick_protocol::{Confirmation, Hash};
use truetick_sim::*;
use truetick_store::{
    ContentStore, NodeId, ZoneNumber, ZoneRow, ZoneStore, all_histories, audit, replay,
};
use truetick_zone::{Link, Stepped, Zone};

/// More than growing pauses leave room for while a zone is poisoned.
const MAX_PANICS_IN_A_ROW: usize = 8;
const PANIC_WINDOW_MS: u64 = 4_000;

/// A tick that some node has run.
struct Ran {
    moment: Arc<Moment>,
    inputs: Vec<Input>,
    outcome: Outcome,
}

#[derive(Default)]
struct ZoneRecord {
    /// As of its newest committed tick, or of a recovery since.
    state: Option<Arc<Moment>>,
    /// Of each committed tick, from 1.
    hashes: Vec<u64>,
    reserved_through: Tick,
    /// Ticks that were shown before they were written, with their hashes.
    promised: BTreeMap<Tick, u64>,
    /// The rules have changed, so its next recovery may go through the ledger.
    may_step_back: bool,
}

#[derive(Default)]
pub(crate) struct History {
    pub tally: Tally,
    /// By number, since an instance may have the id of one that has retired.
    zones: BTreeMap<ZoneNumber, ZoneRecord>,
    /// By zone, tick, hash and epoch. A character that comes and goes in one tick changes no hash.
    ran: BTreeMap<(ZoneId, Tick, u64, u64), Ran>,
    books: Books,
    /// By actor, logical index and hash, since each zone has an index of its own.
    answers: BTreeMap<(EntityId, u64, u64, u64), Answer>,
    /// Each intent with an id that has run, by actor and the hash of its id and content.
    intents: BTreeMap<(EntityId, u64), (ZoneId, Answer)>,
    /// Where each gift of the moderator's ran, by its quantity, which is never the same.
    gifts: BTreeMap<u64, (ZoneId, Tick)>,
    /// Each committed tick that was asked for a gift, be it for the first time or again.
    gifts_asked: BTreeSet<(u64, ZoneId, Tick)>,
    panics: Vec<(NodeId, u64)>,
    pub has_been_upgraded: bool,
}

impl Ran {
    fn new(world: &World, inputs: &[Input], outcome: &Outcome) -> Self {
        let (verdicts, ledger, events) =
            (outcome.verdicts.clone(), outcome.ledger.clone(), outcome.events.clone());
        let outcome =
            Outcome { tick: outcome.tick, verdicts, ledger, events, ..Outcome::default() };
        Self { moment: Arc::new(Moment::of(world)), inputs: inputs.to_vec(), outcome }
    }
}

impl History {
    pub(crate) fn note_stepped<L: Link>(&mut self, zone: &Zone<L>, epoch: u64) {
        let world = zone.world();
        if let Some(Stepped { inputs, outcome, .. }) = zone.last_stepped() {
            let key = (world.head().zone.clone(), outcome.tick, outcome.hash, epoch);
            self.ran.entry(key).or_insert_with(|| Ran::new(world, inputs, outcome));
        }
    }

    /// As of each zone's newest committed tick.
    pub(crate) fn states(&self) -> impl Iterator<Item = &Saved> {
        self.moments().into_iter().map(|moment| &moment.saved)
    }

    fn moments(&self) -> Vec<&Moment> {
        self.zones.values().filter_map(|zone| zone.state.as_deref()).collect()
    }

    /// After every job that may have committed, whatever the node is told of it.
    pub(crate) fn follow(&mut self, disk: &mut Disk) -> Checked {
        let (mut zones_written, mut has_moved_anyone) = (0, false);
        for row in disk.store.zones()? {
            let next = Tick(self.zones.entry(row.number).or_default().hashes.len() as u64 + 1);
            let rows = disk.store.ticks(row.number, next, usize::MAX)?;
            for (tick, hash) in rows.iter().flat_map(|it| it.hashes()) {
                has_moved_anyone |= self.follow_tick(&row, tick, hash, disk.store.secret()?)?;
            }
            if let Some((last, zone)) = rows.last().zip(self.zones.get_mut(&row.number)) {
                zone.reserved_through = last.tick.after(last.reserved_ticks);
                zones_written += 1;
            }
        }
        if zones_written > 1 {
            self.tally.note("store: several zones in one transaction");
        }
        let moments = self.moments();
        if has_moved_anyone {
            self.books.check_rows(&moments, &mut disk.store)?;
        }
        let content = disk.store.content_version()?.map(|it| &worlds::with_hash(it.hash).content);
        content.map_or(Ok(()), |content| self.books.check_orphans(&moments, content))
    }

    /// Returns whether a character came or went.
    fn follow_tick(
        &mut self,
        row: &ZoneRow,
        tick: Tick,
        hash: u64,
        secret: Secret,
    ) -> Checked<bool> {
        let (key, zone) =
            ((row.id.clone(), tick, hash, row.epoch), self.zones.entry(row.number).or_default());
        let promised = zone.promised.remove(&tick).unwrap_or(hash);
        check!(
            ConfirmedIsDurable,
            promised == hash,
            "tick {tick} of {} was shown, and another stored",
            row.id
        );
        if let Some(before) = zone.state.as_ref().filter(|_| !self.ran.contains_key(&key)) {
            // A recovery ran it, so it must be the tick that follows without inputs.
            self.tally.note("recovery: ran a reserved tick");
            let mut world = World::restore(before.saved.clone(), before.content.clone(), secret)
                .expect("it has that map");
            let outcome = world.step(&[]);
            self.ran.insert(
                (row.id.clone(), tick, outcome.hash, row.epoch),
                Ran::new(&world, &[], &outcome),
            );
        }
        let unknown =
            || Violation(Checker::ConfirmedIsDurable, format!("nobody ran the stored {key:?}"));
        let Ran { moment, inputs, outcome } = self.ran.get_mut(&key).ok_or_else(unknown)?;
        let (inputs, outcome) = (std::mem::take(inputs), std::mem::take(outcome));
        zone.state = Some(moment.clone());
        zone.hashes.push(hash);

        self.follow_inputs(&row.id, &inputs, &outcome)?;
        self.follow_outcome(&outcome);
        self.books.transit.follow(&inputs, &outcome.ledger.exchange, &mut self.tally)?;
        self.tally.note_all(row.id.kind().map(|kind| match kind {
            ZoneKind::Declared => "ticks: of a zone",
            ZoneKind::Service => "ticks: of a service",
            ZoneKind::Copy(_) => "ticks: of a copy",
            ZoneKind::Owned => "ticks: of a party's instance",
            ZoneKind::Opened => "ticks: of a script's instance",
        }));
        let moments = self.moments();
        self.books.check_places(&moments)?;
        self.books.check_goods(tick, moments.iter().flat_map(|it| &it.saved.entities))?;
        Ok(!outcome.ledger.arrivals.is_empty() || !outcome.ledger.departures.is_empty())
    }

    fn follow_inputs(&mut self, zone: &ZoneId, inputs: &[Input], outcome: &Outcome) -> Checked {
        for (intent, verdict) in inputs.iter().filter_map(Input::intent).zip(&outcome.verdicts) {
            if verdict.repeated {
                self.tally.note("intent: sent again and recalled");
                continue;
            }
            let stamp = verdict.answer.stamp;
            self.answers
                .insert((intent.actor, stamp.tick.0, stamp.index, stamp.hash), verdict.answer);
            let ran = (zone.clone(), verdict.answer);
            let first =
                intent.receipt.and_then(|it| self.intents.insert((intent.actor, it.intent), ran));
            check!(
                IntentsRunOnce,
                first.is_none(),
                "{intent:?} ran in {first:?}, and again in tick {} of {zone}",
                outcome.tick
            );
        }
        for input in inputs {
            match input {
                Input::Patch(_) => self.tally.note("patch: taken on by a zone"),
                Input::Party { .. } => self.tally.note("notice: a party entered a tick"),
                Input::Guild { .. } => self.tally.note("notice: a guild entered a tick"),
                Input::Command { command: Command::Once { number, .. }, .. } => {
                    if self.gifts.contains_key(number) {
                        self.tally.note("command: sent again and recalled");
                    }
                    self.gifts_asked.insert((*number, zone.clone(), outcome.tick));
                }
                _ => {}
            }
        }
        let is_gift = |it: &&Transfer| it.cause == Cause::Moderated && it.good == Good::Gold;
        for gift in outcome.ledger.transfers.iter().filter(is_gift) {
            let first = self.gifts.insert(gift.quantity, (zone.clone(), outcome.tick));
            check!(IntentsRunOnce, first.is_none(), "{gift:?} was made in {first:?}, and again");
        }
        Ok(())
    }

    fn follow_outcome(&mut self, Outcome { ledger, events, .. }: &Outcome) {
        for transfer in &ledger.transfers {
            self.tally.note(&format!("goods: {:?}", transfer.cause));
            self.books.supply.enter(transfer);
        }
        for id in &ledger.arrivals {
            let is_new = self.books.offline.remove(id).is_none();
            self.books.characters_created += usize::from(is_new);
            self.tally.note(if is_new { "character: created" } else { "character: came back" });
        }
        self.books.offline.extend(ledger.departures.iter().map(|it| (it.id, it.clone())));
        self.tally.note_all(events.iter().filter_map(|event| match event {
            Event::Death { victim, .. } if victim.is_player() => Some("play: a player died"),
            Event::Death { .. } => Some("play: a monster died"),
            Event::CastInterrupted { .. } => Some("play: a cast was interrupted"),
            Event::ProjectileEnded { target: Some(_), .. } => Some("play: a projectile hit"),
            Event::HitAsSeen { .. } => Some("play: a hit was tested against the past"),
            Event::Shoved { .. } => Some("play: a dash or a knock-back"),
            Event::LevelUp { .. } => Some("play: level gained"),
            Event::QuestCompleted { .. } => Some("play: quest completed"),
            Event::TookPortal { .. } => Some("play: took a portal"),
            _ => None,
        }));
    }

    /// A tick is shown once it is stored, or else it is reserved and does nothing to any player.
    pub(crate) fn check_published(
        &mut self,
        id: ZoneNumber,
        Stepped { inputs, outcome, .. }: &Stepped,
    ) -> Checked {
        let (zone, &Outcome { tick, hash, .. }) = (self.zones.entry(id).or_default(), outcome);
        if let Some(stored) = zone.hashes.get(tick.0 as usize - 1) {
            check!(
                ConfirmedIsDurable,
                *stored == hash,
                "tick {tick} of zone {id} is stored otherwise than shown"
            );
            return Ok(());
        }
        let Images { added, changed, .. } = &outcome.ledger.images;
        let touches_players = added.iter().chain(changed).any(|(id, _)| id.is_player())
            || !outcome.ledger.departures.is_empty();
        let may_wait = inputs.is_empty() && !touches_players && tick <= zone.reserved_through;
        check!(
            ConfirmedIsDurable,
            may_wait,
            "tick {tick} of zone {id} was shown before its commit"
        );
        zone.promised.insert(tick, hash);
        self.tally.note("zone: showed a reserved tick");
        Ok(())
    }

    pub(crate) fn check_start(&mut self, world: &World, lease: Lease, disk: &mut Disk) -> Checked {
        if disk.store.zone(lease.zone)?.is_none_or(|row| row.epoch != lease.epoch) {
            self.tally.note("zone: claimed away while it recovered");
            return Ok(());
        }
        let (head, zone) = (world.head(), self.zones.entry(lease.zone).or_default());
        let by_ledger = zone.state.as_ref().is_some_and(|it| it.saved.head.chain != head.chain);
        // The ledger is also the way out of a journal that does not replay, and would hide one.
        check!(KeepsWorking, !by_ledger || zone.may_step_back, "a sound journal did not run again");
        // It has only what was written, and no quiet tick has touched a character.
        let lost = std::mem::take(&mut zone.promised).into_keys().next().filter(|_| !by_ledger);
        check!(
            ConfirmedIsDurable,
            lost.is_none(),
            "tick {lost:?} of {} was shown, and {} recovered",
            head.zone,
            head.tick
        );
        let recovered = Moment::of(world);
        self.tally.note(match &zone.state {
            None => "recovery: founded",
            Some(before) => {
                before.check_recovered(&recovered.saved)?;
                if by_ledger { "recovery: by the ledger" } else { "recovery: by the journal" }
            }
        });
        (zone.state, zone.may_step_back) = (Some(Arc::new(recovered)), false);
        Ok(())
    }

    pub(crate) fn note_upgrade(&mut self) {
        self.has_been_upgraded = true;
        self.zones.values_mut().for_each(|zone| zone.may_step_back = true);
    }

    /// The checkpoint before may be of the old rules.
    pub(crate) fn note_damage(&mut self, zone: ZoneNumber) {
        self.zones.entry(zone).or_default().may_step_back |= self.has_been_upgraded;
    }

    pub(crate) fn note_panic(&mut self, node: NodeId, now_ms: u64) -> Checked {
        self.panics.retain(|(_, at_ms)| now_ms < at_ms + PANIC_WINDOW_MS);
        self.panics.push((node, now_ms));
        let count = self.panics.iter().filter(|(it, _)| *it == node).count();
        check!(
            KeepsWorking,
            count <= MAX_PANICS_IN_A_ROW,
            "a failing zone was started {count} times without a pause"
        );
        Ok(())
    }

    pub(crate) fn check_view(&self, viewer: EntityId, view: &View) -> Checked {
        let tick = Tick(view.tick());
        let key = |bound| (ZoneId::from(view.zone_id()), tick, bound, bound);
        let is_shown = |hash: Hash| [hash, hash.short()].contains(&view.state_hash());
        let unknown =
            || Violation(Checker::ViewsAreRight, format!("nobody ran the shown tick {tick}"));
        let mut all = self.ran.range(key(0)..=key(u64::MAX));
        let (_, ran) = all.find(|(key, _)| is_shown(Hash(key.2))).ok_or_else(unknown)?;
        ran.moment.check_view(viewer, view)
    }

    pub(crate) fn check_confirmation(
        &mut self,
        player: EntityId,
        confirmation: &Confirmation,
    ) -> Checked {
        let truth = confirmation.server_truth;
        let key = |bound| (player, truth.tick_id, bound, bound);
        let told = (truth.logical_index, truth.canonical_intent_hash.0);
        let answers: Vec<_> = self.answers.range(key(0)..=key(u64::MAX)).map(|it| it.1).collect();
        // A lean client is told only the tick.
        let is_told = |it: &&Answer| {
            [(0, 0), (it.stamp.index, it.stamp.hash)].contains(&told)
                && it.refusal.is_none() == confirmation.success
        };
        check!(
            ConfirmedIsDurable,
            answers.iter().any(is_told),
            "{player} got {confirmation:?} for {answers:?}"
        );
        self.tally.note(match confirmation.reason.as_deref() {
            None => "intent: succeeded",
            Some("script_budget") => "intent: past the scripts' budget",
            Some("sulking") => "intent: refused by a script",
            Some(_) => "intent: refused",
        });
        Ok(())
    }

    pub(crate) fn check_gift(&self, quantity: u64, zone: ZoneId, tick: Tick) -> Checked {
        let (ran, told) = (self.gifts.get(&quantity), (quantity, zone, tick));
        check!(
            ConfirmedIsDurable,
            ran.is_some() && self.gifts_asked.contains(&told),
            "a gift was confirmed for {told:?}, and ran in {ran:?}"
        );
        Ok(())
    }

    /// Of the messages that could be received now.
    pub(crate) fn deliverable(&self) -> BTreeSet<u64> {
        let is_online = |id| self.moments().iter().any(|it| it.entity(id).is_some());
        self.books.transit.deliverable(is_online)
    }

    /// Kept history runs again to the recorded hashes, and the audit agrees with the books.
    pub(crate) fn check_store(&mut self, disk: &mut Disk) -> Checked {
        self.books.check_audit(&audit(&mut disk.store)?)?;
        self.tally.note("checked: audit");
        if disk.has_damage() {
            return Ok(());
        }
        for history in all_histories(&mut disk.store)? {
            let (recorded, mut differs) = (&self.zones[&history.number].hashes, None);
            let replayed =
                replay(&mut disk.store, history.number, history.kept.clone(), |_, it| {
                    differs = differs
                        .or((recorded[it.tick.0 as usize - 1] != it.hash).then_some(it.tick));
                })?;
            check!(
                ConfirmedIsDurable,
                differs.is_none(),
                "tick {differs:?} replays to another hash"
            );
            let old = replayed.unverifiable.iter().filter(|it| it.rules != RULES_VERSION);
            let skipped: u64 = old.map(|it| it.ticks.end().since(*it.ticks.start()) + 1).sum();
            let (verified, kept) =
                (replayed.verified, history.kept.end().since(*history.kept.start()));
            check!(
                KeepsWorking,
                verified + skipped == kept,
                "{verified} + {skipped} of {kept} ticks replay"
            );
            self.tally.note_all((*history.kept.start() > Tick(0)).then_some("store: pruned"));
        }
        self.tally.note("checked: replay");
        Ok(())
    }
}
