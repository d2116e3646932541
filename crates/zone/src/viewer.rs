//! One client's snapshot and events for one tick, spliced from the published state's bytes.

use crate::format::Format;
use crate::grid::Slot;
use crate::interest::{Interest, LastLook};
use crate::messages::Audience;
use crate::published::{Published, Spot, chunk};
use crate::writes::Writes;
use std::collections::BTreeSet;
use truetick_protocol::server::{
    self, Dialect, Envelope, Introduced, JsonWriter, SnapshotWriter, V1Writer, V2Writer,
};
use truetick_protocol::{Confirmation, Group, Hash, Surroundings, SyncMode};
use truetick_sim::{EntityId, VecMap, prefetch};

/// For clients that do not read `removed`, and for relay clients' positions.
const REFRESH_SECONDS: u64 = 2;
const RECONCILE_ACTIONS: usize = 50;
/// A client that repeats the walking rule drifts only until it has the map. So a lean one gets
/// positions ever more seldom after a full snapshot.
const MAX_LEAN_REFRESH_SECONDS: u64 = 32;

/// What was sent since these were last taken.
#[derive(Debug, Default)]
pub struct Traffic {
    pub bytes: u64,
    pub views: u64,
    /// Summed over the views.
    pub visible: u64,
    /// `error` messages, by code.
    pub faults: VecMap<&'static str, u64>,
}

/// What one thread needs to serve one viewer after another.
#[derive(Default)]
pub(crate) struct Scratch {
    pub writes: Writes,
    pub traffic: Traffic,
    lists: Lists,
    json: JsonWriter,
    v1: V1Writer,
    v2: V2Writer,
}

#[derive(Default)]
struct Lists {
    interest: Interest,
    broadcasts: Vec<u32>,
    own: Vec<u8>,
}

/// What happened to a stretch of a viewer's list, with a bit for each entity. It is found without
/// a branch for each, which would be a coin toss for the predictor.
#[derive(Default)]
struct Run {
    changed: u64,
    left: u64,
    mentioned: u64,
    is_active: bool,
}

impl Run {
    const LENGTH: usize = u64::BITS as usize;

    #[inline]
    fn of(slots: &[Slot], stays: &[bool], spots: &[Spot], format: Format) -> Self {
        let format = format.bit();
        slots.iter().zip(stays).rev().fold(Self::default(), |run, (&slot, &stays)| {
            let spot = &spots[slot as usize];
            Self {
                changed: run.changed << 1 | u64::from(spot.changed_in & format != 0),
                left: run.left << 1 | u64::from(!stays),
                mentioned: run.mentioned << 1 | u64::from(spot.mention != 0),
                is_active: run.is_active | spot.is_active,
            }
        })
    }
}

/// Of the bits that are set.
#[inline]
fn places(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// TCP delivers in order, so this is all that the server needs to know of what a client holds.
pub(crate) struct Viewer {
    pub player: EntityId,
    pub format: Format,
    /// It gave no protocol version.
    needs_refreshing: bool,
    /// Its list is of no use: it is new, has missed ticks, or the published state was built anew.
    pub wants_full: bool,
    /// Its list still holds, and with it the events about whoever leaves in this tick.
    pub asked_for_full: bool,
    /// Whose chat it is not shown.
    pub blocked: BTreeSet<EntityId>,
    /// Where it last stood.
    pub square: usize,
    visible: Vec<Slot>,
    /// Nothing in its list changed in the last tick.
    is_still: bool,
    /// Clients count those down by the tick.
    has_cooldowns: bool,
    introduced: Introduced,
    last_look: LastLook,
    world: Surroundings,
    sky_version: u32,
    /// When it last got a full snapshot, and when every position.
    filled_at: u64,
    placed_at: u64,
    actions_since_placed: usize,
}

impl Viewer {
    pub(crate) fn new(player: EntityId, format: Format, needs_refreshing: bool) -> Self {
        Self {
            player,
            format,
            needs_refreshing,
            wants_full: true,
            asked_for_full: false,
            blocked: BTreeSet::new(),
            square: 0,
            visible: Vec::new(),
            is_still: false,
            has_cooldowns: false,
            introduced: Introduced::default(),
            last_look: None,
            world: Surroundings::default(),
            sky_version: 0,
            filled_at: 0,
            placed_at: 0,
            actions_since_placed: 0,
        }
    }

    pub(crate) fn prefetch(&self) {
        if !self.is_still {
            prefetch(&*self.visible);
        }
    }

    /// It must be called on every tick, or else `wants_full` set. Returns whether nothing happened
    /// that the viewer can see.
    pub(crate) fn show(
        &mut self,
        published: &Published,
        me: Slot,
        confirmations: &[Confirmation],
        Scratch { writes, traffic, lists, json, v1, v2 }: &mut Scratch,
    ) -> bool {
        let is_quiet = match self.format.dialect {
            Dialect::Json => self.write(json, published, me, confirmations, lists, writes),
            Dialect::BinaryV1 => self.write(v1, published, me, confirmations, lists, writes),
            Dialect::BinaryV2 | Dialect::Lean => {
                self.write(v2, published, me, confirmations, lists, writes)
            }
        };
        for &index in &lists.broadcasts {
            let bytes = published.broadcasts.bytes(index, self.format.dialect);
            writes.push(self.format.dialect, |out| out.extend_from_slice(bytes));
        }
        self.square = published.square(me);
        traffic.views += 1;
        traffic.visible += self.visible.len() as u64;
        is_quiet && lists.broadcasts.is_empty()
    }

    fn write(
        &mut self,
        writer: &mut impl SnapshotWriter,
        published: &Published,
        me: Slot,
        confirmations: &[Confirmation],
        lists: &mut Lists,
        writes: &mut Writes,
    ) -> bool {
        let (tick, second) = (published.head.tick, u64::from(published.clock.rate().per_second()));
        let had_view = !std::mem::take(&mut self.wants_full);
        let was_asked = std::mem::take(&mut self.asked_for_full);
        let is_full =
            !had_view || was_asked || self.needs_refreshing && self.is_stale(tick, second);
        if !had_view {
            self.visible.clear();
            self.last_look = None;
        }
        if is_full {
            (self.introduced, self.filled_at) = (Introduced::default(), tick);
        }
        writer.begin(is_full);
        lists.broadcasts.clone_from(&published.broadcasts.for_everyone);
        let mut is_limited = self.world.view_limited;
        if is_full
            || !self.is_still
            || published.activity.is_in_reach(published.spots[me as usize].position)
        {
            self.is_still = self.splice_entities(writer, published, me, is_full, lists);
            is_limited = lists.interest.is_limited;
        }
        self.choose_broadcasts(published, &mut lists.broadcasts);

        let is_relay = self.format.sync == SyncMode::Relay;
        let reconciles = is_relay
            && !is_full
            && (self.is_stale(tick, second) || self.actions_since_placed >= RECONCILE_ACTIONS);
        if reconciles {
            let walks =
                |slot: &&Slot| published.spots[**slot as usize].class.group() != Group::Objects;
            self.visible.iter().filter(walks).for_each(|&it| writer.placed(published.shown(it)));
        }
        if is_full || reconciles {
            (self.placed_at, self.actions_since_placed) = (tick, 0);
        }

        let has_new_world = self.look_around(published, me, is_limited, is_full);
        let has_hash = is_full || reconciles || tick.is_multiple_of(second);
        let whole_own = has_hash.then(|| published.private(me)).flatten().map(|it| &it.own);
        let view_hash = whole_own.map(|own| {
            let with_positions = !is_relay || is_full || reconciles;
            let each = self.visible.iter().map(|&slot| published.view_hash(slot, with_positions));
            Hash(each.fold(server::private_view_hash(own, &self.world), u64::wrapping_add))
        });
        let own = if is_full {
            lists.own.clear();
            server::write_json(&mut lists.own, &whole_own);
            Some(&*lists.own)
        } else {
            published.own_patch(me)
        };
        let (dialect, world) = (self.format.dialect, has_new_world.then_some(&self.world));
        let envelope =
            Envelope { dialect, head: &published.head, view_hash, world, own, confirmations };
        writes.push(dialect, |out| writer.finish(&envelope, out));
        if own.is_some() {
            self.has_cooldowns =
                published.private(me).is_some_and(|it| !it.own.cooldowns.is_empty());
        }
        let has_news = world.is_some() || own.is_some() || !confirmations.is_empty();
        self.is_still && !has_news && !self.has_cooldowns
    }

    fn is_stale(&self, tick: u64, second: u64) -> bool {
        let longest = match self.format.dialect {
            Dialect::Lean => MAX_LEAN_REFRESH_SECONDS,
            _ => REFRESH_SECONDS,
        };
        let age = self.placed_at.saturating_sub(self.filled_at);
        tick >= self.placed_at + (3 * age).clamp(REFRESH_SECONDS * second, longest * second)
    }

    /// Brings the list up to date, and gathers the broadcasts about everything that was or is in it.
    /// Returns whether all in it stood still.
    fn splice_entities(
        &mut self,
        writer: &mut impl SnapshotWriter,
        published: &Published,
        me: Slot,
        is_full: bool,
        lists: &mut Lists,
    ) -> bool {
        let Lists { interest, broadcasts, .. } = lists;
        let (spots, encoded) = (&published.spots[..], published.encoded(self.format));
        for &slot in &self.visible {
            prefetch(&spots[slot as usize].mention);
            encoded.prefetch(slot);
        }
        interest.survey(published, me, &self.visible, &mut self.last_look);
        published.prefetch_replicas(interest.entering.iter());

        let (mut is_still, mut has_lost_any, mut next) = (interest.entering.is_empty(), false, 0);
        let runs = self.visible.chunks(Run::LENGTH).zip(interest.stays.chunks(Run::LENGTH));
        for (first, (slots, stays)) in (0..).step_by(Run::LENGTH).zip(runs) {
            let run = Run::of(slots, stays, spots, self.format);
            is_still &= !run.is_active && run.changed | run.left == 0;
            has_lost_any |= run.left != 0;
            for place in places(run.mentioned) {
                published.broadcasts.gather(spots[slots[place] as usize].mention, broadcasts);
            }
            for place in places(if is_full { 0 } else { run.changed | run.left }) {
                let (slot, unchanged) = (slots[place], first + place - next);
                next = first + place + 1;
                if run.left >> place & 1 == 0 {
                    let (bits, bytes) = encoded.get(slot);
                    writer.changed(unchanged, spots[slot as usize].class.group(), bits, bytes);
                } else {
                    writer.left(unchanged, || published.shown(slot));
                }
            }
        }
        for &slot in &interest.entering {
            prefetch(published.shown(slot).cached());
            published.broadcasts.gather(spots[slot as usize].mention, broadcasts);
        }
        if has_lost_any {
            let mut stays = interest.stays.iter();
            self.visible.retain(|_| stays.next() == Some(&true));
        }
        let known = if is_full { 0 } else { self.visible.len() };
        self.visible.extend_from_slice(&interest.entering);
        for &slot in &self.visible[known..] {
            writer.entered(published.shown(slot), self.format.sync, &mut self.introduced);
        }
        is_still
    }

    fn choose_broadcasts(&mut self, published: &Published, chosen: &mut Vec<u32>) {
        let (all, relays_moves) = (&published.broadcasts.all, self.format.relays_moves());
        chosen.retain(|&index| match all[index as usize].audience {
            Audience::OthersSeeing(id) => id != self.player,
            Audience::RelaySeeing(_) => relays_moves,
            _ => all[index as usize].speaker.is_none_or(|it| !self.blocked.contains(&it)),
        });
        chosen.sort_unstable();
        chosen.dedup();
        if relays_moves {
            self.actions_since_placed +=
                chosen.iter().filter(|&&it| all[it as usize].is_action).count();
        }
    }

    /// Returns whether the client is to be sent `world`.
    fn look_around(
        &mut self,
        published: &Published,
        me: Slot,
        is_limited: bool,
        is_full: bool,
    ) -> bool {
        let (at, world) = (published.spots[me as usize].position, &mut self.world);
        let now = (published.sky.version, chunk(at.x), chunk(at.y), is_limited);
        let is_new =
            is_full || now != (self.sky_version, world.chunk_x, world.chunk_y, world.view_limited);
        if is_new {
            let (hour, is_day, weather) = &published.sky.shown;
            (self.sky_version, world.chunk_x, world.chunk_y, world.view_limited) = now;
            (world.hour, world.time) = (*hour, if *is_day { "day" } else { "night" }.into());
            world.weather.clone_from(weather);
        }
        is_new
    }
}
