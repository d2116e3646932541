//! One client's snapshot and events for one tick, spliced from the stage's bytes.

use crate::interest::Interest;
use crate::link::Batch;
use crate::messages::Audience;
use crate::stage::{Format, Slot, Stage, chunk};
use std::collections::BTreeMap;
use truetick_protocol::server::{self, BinaryWriter, Envelope, JsonWriter, SnapshotWriter};
use truetick_protocol::{Codec, Confirmation, Group, Hash, Surroundings, SyncMode};
use truetick_sim::EntityId;

const VIEW_HASH_TICKS: u64 = 10;
/// For clients that do not read `removed`, and for relay clients' positions.
const REFRESH_TICKS: u64 = 20;
const RECONCILE_ACTIONS: usize = 50;

/// What was sent since these were last taken.
#[derive(Debug, Default)]
pub struct Traffic {
    pub bytes: u64,
    pub views: u64,
    /// Summed over the views.
    pub visible: u64,
    /// `error` messages, by code.
    pub faults: BTreeMap<&'static str, u64>,
}

/// What one thread needs to serve one viewer after another.
#[derive(Default)]
pub(crate) struct Scratch {
    pub batch: Batch,
    pub traffic: Traffic,
    interest: Interest,
    notices: Vec<u32>,
    places: Vec<u32>,
    own: Vec<u8>,
    json: Option<JsonWriter>,
    binary: Option<BinaryWriter>,
}

/// TCP delivers in order, so this is all that the server needs to know of what a client holds.
pub(crate) struct Viewer {
    player: EntityId,
    pub format: Format,
    /// It gave no protocol version.
    needs_refreshing: bool,
    /// Its list is of no use: it is new, has missed ticks, or the stage was built anew.
    pub wants_full: bool,
    /// Its list still holds, and with it the events about whoever leaves in this tick.
    pub asked_for_full: bool,
    visible: Vec<Slot>,
    world: Surroundings,
    /// When it last got every position.
    placed_at: u64,
    actions_since_placed: usize,
}

/// The places below `count` that pass. It has no branch, since any would often be guessed wrong.
#[inline]
fn pick(places: &mut Vec<u32>, count: usize, passes: impl Fn(usize) -> bool) -> &[u32] {
    places.resize(places.len().max(count), 0);
    let (places, mut picked) = (&mut places[..], 0_usize);
    for place in 0..count {
        places[picked] = place as u32;
        picked = picked.wrapping_add(passes(place).into());
    }
    &places[..picked]
}

impl Viewer {
    pub(crate) fn new(player: EntityId, format: Format, needs_refreshing: bool) -> Self {
        Self {
            player,
            format,
            needs_refreshing,
            wants_full: true,
            asked_for_full: false,
            visible: Vec::new(),
            world: Surroundings::default(),
            placed_at: 0,
            actions_since_placed: 0,
        }
    }

    /// It must be called on every tick, or else `wants_full` set.
    pub(crate) fn show(
        &mut self,
        stage: &Stage,
        me: Slot,
        confirmations: &[Confirmation],
        scratch: &mut Scratch,
    ) {
        match self.format.codec {
            Codec::Json => {
                let mut writer = scratch.json.take().unwrap_or_default();
                self.write(&mut writer, stage, me, confirmations, scratch);
                scratch.json = Some(writer);
            }
            Codec::Binary => {
                let mut writer = scratch.binary.take().unwrap_or_default();
                self.write(&mut writer, stage, me, confirmations, scratch);
                scratch.binary = Some(writer);
            }
        }
        scratch.traffic.views += 1;
        scratch.traffic.visible += self.visible.len() as u64;
    }

    fn write<W: SnapshotWriter>(
        &mut self,
        writer: &mut W,
        stage: &Stage,
        me: Slot,
        confirmations: &[Confirmation],
        scratch: &mut Scratch,
    ) {
        let Some(private) = &stage.actor(me).private else { return };
        let tick = stage.head.tick;
        let is_stale = tick >= self.placed_at + REFRESH_TICKS;
        let had_view = !std::mem::take(&mut self.wants_full);
        let was_asked = std::mem::take(&mut self.asked_for_full);
        let is_full = !had_view || was_asked || self.needs_refreshing && is_stale;
        if !had_view {
            self.visible.clear();
        }
        writer.begin(is_full);
        self.splice_entities(writer, stage, me, is_full, scratch);
        self.choose_notices(stage, &mut scratch.notices);

        let is_relay = self.format.sync == SyncMode::Relay;
        let reconciles =
            is_relay && !is_full && (is_stale || self.actions_since_placed >= RECONCILE_ACTIONS);
        if reconciles {
            let walkers = self
                .visible
                .iter()
                .filter(|&&slot| stage.spots[slot as usize].group != Group::Objects);
            walkers.for_each(|&slot| writer.placed(&stage.actor(slot).shown));
        }
        if is_full || reconciles {
            (self.placed_at, self.actions_since_placed) = (tick, 0);
        }

        let world_changed = self.look_around(stage, me, scratch.interest.is_limited);
        let view_hash =
            (is_full || reconciles || tick.is_multiple_of(VIEW_HASH_TICKS)).then(|| {
                let with_positions = !is_relay || is_full || reconciles;
                let each = self.visible.iter().map(|&slot| stage.view_hash(slot, with_positions));
                Hash(
                    each.fold(
                        server::private_view_hash(&private.own, &self.world),
                        u64::wrapping_add,
                    ),
                )
            });
        let own = if is_full {
            scratch.own.clear();
            server::write_json(&mut scratch.own, &private.own);
            &scratch.own
        } else {
            &private.patch
        };
        let envelope = Envelope {
            head: &stage.head,
            view_hash,
            world: (is_full || world_changed).then_some(&self.world),
            own: Some(&own[..]).filter(|own| !own.is_empty()),
            confirmations,
        };
        scratch.batch.push(W::CODEC, |out| writer.finish(&envelope, out));
        for &index in &scratch.notices {
            let bytes = stage.notice_bytes(&stage.notices[index as usize], W::CODEC);
            scratch.batch.push(W::CODEC, |out| out.extend_from_slice(bytes));
        }
    }

    /// Brings the list up to date, and gathers the notices about everything that was or is in it.
    fn splice_entities(
        &mut self,
        writer: &mut impl SnapshotWriter,
        stage: &Stage,
        me: Slot,
        is_full: bool,
        scratch: &mut Scratch,
    ) {
        let Scratch { interest, notices, places, .. } = scratch;
        interest.survey(stage, me, &self.visible);
        let (encoded, sync) = (stage.encoded(self.format), self.format.sync);
        let (visible, stays) = (&self.visible[..], &interest.stays[..self.visible.len()]);
        let mention = |slot: Slot| stage.spots[slot as usize].mention;

        notices.clone_from(&stage.for_everyone);
        if !stage.notices.is_empty() {
            let mentioned = pick(places, visible.len(), |place| mention(visible[place]) != 0);
            let mentioned = mentioned.iter().map(|&place| &visible[place as usize]);
            for &slot in mentioned.chain(&interest.entering) {
                stage.gather_notices(mention(slot), notices);
            }
        }

        let is_news = |place: usize| is_full | !stays[place] | encoded.has_changed(visible[place]);
        let (mut next, mut first_gone) = (0, visible.len());
        for place in pick(places, visible.len(), is_news).iter().map(|&place| place as usize) {
            let slot = visible[place];
            writer.same(place.wrapping_sub(std::mem::replace(&mut next, place + 1)));
            if !stays[place] {
                first_gone = first_gone.min(place);
                if !is_full {
                    writer.left(&stage.actor(slot).shown);
                }
            } else if is_full {
                writer.entered(&stage.actor(slot).shown, sync);
            } else {
                let (bytes, length) = encoded.change(slot);
                writer.changed(stage.spots[slot as usize].group, bytes, length);
            }
        }
        interest.entering.iter().for_each(|&slot| writer.entered(&stage.actor(slot).shown, sync));

        let (visible, mut kept) = (&mut self.visible[..], first_gone);
        for (place, &stays) in stays.iter().enumerate().skip(first_gone) {
            visible[kept] = visible[place];
            kept = kept.wrapping_add(stays.into());
        }
        self.visible.truncate(kept);
        self.visible.extend_from_slice(&interest.entering);
    }

    fn choose_notices(&mut self, stage: &Stage, notices: &mut Vec<u32>) {
        notices.retain(|&index| match stage.notices[index as usize].audience {
            Audience::OthersSeeing(id) => id != self.player,
            Audience::RelaySeeing(_) => self.format.sync == SyncMode::Relay,
            _ => true,
        });
        notices.sort_unstable();
        notices.dedup();
        if self.format.sync == SyncMode::Relay {
            self.actions_since_placed +=
                notices.iter().filter(|&&index| stage.notices[index as usize].is_action).count();
        }
    }

    /// Returns whether `world` changed.
    fn look_around(&mut self, stage: &Stage, me: Slot, is_limited: bool) -> bool {
        let ((hour, is_day, weather), at) = (stage.sky(), stage.spots[me as usize].position);
        let world = &mut self.world;
        let now = (hour, chunk(at.x), chunk(at.y), is_limited);
        let changed = now != (world.hour, world.chunk_x, world.chunk_y, world.view_limited)
            || world.weather != weather;
        if changed {
            (world.hour, world.chunk_x, world.chunk_y, world.view_limited) = now;
            (world.time, world.weather) =
                (if is_day { "day" } else { "night" }.into(), weather.into());
        }
        changed
    }
}
