//! Renews this node's lease, reads the store's rows, and decides from them what to claim and give up.

use super::alarms;
use super::zones::{OwnedZones, Release, State};
use crate::config::Config;
use crate::content::KnownContent;
use crate::directory::Directory;
use crate::effect::Effects;
use crate::event::{JobResult, Surveyed};
use crate::job::Lane;
use crate::placement::{LEASE_MS, Loads, Placement, Survey};
use crate::runner::End;
use truetick_sim::content::Content;
use truetick_sim::{RULES_VERSION, Tenths, VecMap, VecSet, ZoneId, ZoneKind};
use truetick_store::{Error, NodeRow, Recovered, Result, Store, ZoneRow};
use truetick_zone::Link;

const HEARTBEAT_MS: u64 = 500;
/// Alone, nothing changes unless this node changes it.
const LONE_SURVEY_MS: u64 = 5_000;
/// After an outage of the store every lease has run out, and the others need time to renew theirs.
const GRACE_MS: u64 = 2_000;
/// By then another node has this node's zones, unless the store is down for all.
const CUT_OFF_MS: u64 = 2 * LEASE_MS;
/// Only then is a zone's load known, and may it move again.
const SETTLED_AFTER_MS: u64 = 5_000;
/// So that the next heartbeat does not wait for hundreds.
const MAX_CLAIMS_PER_SURVEY: usize = 16;

pub(crate) struct Supervisor {
    pub zones: OwnedZones,
    /// The last that worked.
    pub survey: Survey,
    /// This node should have no zones, though it is not leaving.
    pub is_unfit: bool,
    config: Config,
    /// They outlast a zone's move, during which no node reports it.
    loads: Loads,
    is_surveying: bool,
    next_alarm_ms: Option<u64>,
    began_at_ms: u64,
    succeeded_at_ms: u64,
    /// Since when the store has been answering, unless it is failing.
    in_contact_since_ms: Option<u64>,
}

impl Supervisor {
    pub(crate) fn new(
        config: &Config,
        recovered: VecMap<ZoneId, Box<Recovered>>,
        now_ms: u64,
    ) -> Self {
        Self {
            zones: OwnedZones::new(config.clone(), recovered),
            survey: Survey::default(),
            is_unfit: false,
            config: config.clone(),
            loads: Loads::new(),
            is_surveying: false,
            next_alarm_ms: None,
            began_at_ms: 0,
            succeeded_at_ms: now_ms,
            in_contact_since_ms: Some(0),
        }
    }

    pub(crate) fn is_store_failing(&self) -> bool {
        self.in_contact_since_ms.is_none()
    }

    fn is_busy(&self) -> bool {
        self.is_surveying || self.zones.claims_under_way > 0
    }

    pub(crate) fn stop<L: Link + 'static>(&mut self, effects: &mut Effects<L>) {
        self.zones.is_stopping = true;
        self.zones.end_all(|| End::Stopped, effects);
    }

    pub(crate) fn has_stopped(&self) -> bool {
        self.zones.is_stopping && self.zones.all.is_empty() && !self.is_busy()
    }

    pub(crate) fn next_deadline(&self, directory: &Directory) -> Option<u64> {
        if self.is_busy() || self.has_stopped() {
            return None;
        }
        let pause_ms = match self.in_contact_since_ms {
            Some(_) if directory.is_stale => 0,
            Some(_) if !self.config.is_cluster => LONE_SURVEY_MS,
            _ => HEARTBEAT_MS,
        };
        let retry_ms = self.zones.backoff.next_end(self.began_at_ms).unwrap_or(u64::MAX);
        Some(retry_ms.min(self.began_at_ms + pause_ms).min(self.next_alarm_ms.unwrap_or(u64::MAX)))
    }

    /// One survey runs at a time, and only after this node's own claims, so its rows are never
    /// older than what the node has done.
    pub(crate) fn poll<L: Link + 'static>(
        &mut self,
        now_ms: u64,
        content: &KnownContent,
        world_time: Tenths,
        directory: &mut Directory,
        effects: &mut Effects<L>,
    ) {
        if self.next_deadline(directory).is_none_or(|due_ms| now_ms < due_ms) {
            return;
        }
        (self.is_surveying, self.began_at_ms, directory.is_stale) = (true, now_ms, false);
        let (own, content) = (self.own_row(now_ms, directory), content.clone());
        let is_cluster = self.config.is_cluster;
        let survey = move |wanted: &mut VecSet<ZoneId>, store: &mut dyn Store| {
            let nodes = if is_cluster { store.heartbeat(&own)? } else { vec![own] };
            let world_time = is_cluster.then(|| store.raise_world_clock(world_time)).transpose()?;
            let content = content.newest(store)?;
            let next_alarm_ms = alarms::want_due(store, &content.pack.content, now_ms, wanted)?;
            wanted.insert(content.pack.content.start_zone.clone());
            let zones = store.awake_zones_and(&Vec::from_iter(wanted.iter().cloned()))?;
            Ok(Surveyed { survey: Survey { nodes, zones }, content, next_alarm_ms, world_time })
        };
        self.next_alarm_ms = None;
        effects.store(
            Lane::Leases,
            std::mem::take(&mut directory.wanted),
            survey,
            JobResult::Surveyed,
        );
    }

    fn own_row(&mut self, now_ms: u64, directory: &Directory) -> NodeRow {
        let (mut players, mut loads) = (0, Vec::new());
        for (id, owned) in &self.zones.all {
            let load = self.loads.entry(owned.row.number).or_default();
            if let Some(readings) = directory.here.get(id).map(|zone| zone.status.readings()) {
                let is_settled = now_ms >= owned.claimed_at_ms + SETTLED_AFTER_MS;
                *load = if is_settled { readings.load } else { readings.load.max(*load) };
                players += readings.connections as u32;
            }
            loads.push((owned.row.number, *load));
        }
        NodeRow {
            id: self.config.id,
            name: self.config.name.clone(),
            has_bus: directory.is_bus_up,
            is_leaving: self.zones.is_stopping,
            players,
            loads,
            rules: RULES_VERSION,
            silent_ms: 0,
        }
    }

    pub(crate) fn note_claimed<L: Link + 'static>(
        &mut self,
        zone: ZoneId,
        claimed: Result<Option<ZoneRow>>,
        content: &KnownContent,
        now_ms: u64,
        effects: &mut Effects<L>,
    ) {
        self.zones.claims_under_way -= 1;
        match claimed {
            Ok(row) => self.zones.note_claimed(zone, row, content, now_ms, effects),
            Err(error) => self.note_failure(&error, now_ms, effects),
        }
    }

    pub(crate) fn note_survey_failed<L: Link + 'static>(
        &mut self,
        error: &Error,
        now_ms: u64,
        effects: &mut Effects<L>,
    ) {
        self.is_surveying = false;
        self.note_failure(error, now_ms, effects);
    }

    fn note_failure<L: Link + 'static>(
        &mut self,
        error: &Error,
        now_ms: u64,
        effects: &mut Effects<L>,
    ) {
        if self.in_contact_since_ms.take().is_some() {
            tracing::error!("zones can be neither started nor renewed: {error}");
        }
        if self.config.is_cluster && now_ms > self.succeeded_at_ms + CUT_OFF_MS {
            self.zones.end_all(|| End::CutOff, effects);
        }
        if self.zones.is_stopping {
            // Their leases run out instead.
            self.zones.all.retain(|_, zone| !matches!(zone.state, State::Releasing(_)));
        }
    }

    pub(crate) fn note_survey<L: Link + 'static>(
        &mut self,
        Surveyed { survey, next_alarm_ms, .. }: Surveyed,
        wanted: VecSet<ZoneId>,
        content: &Content,
        now_ms: u64,
        directory: &mut Directory,
        effects: &mut Effects<L>,
    ) {
        (self.is_surveying, self.succeeded_at_ms, self.next_alarm_ms) =
            (false, now_ms, next_alarm_ms);
        self.in_contact_since_ms.get_or_insert(now_ms);
        let (me, loads) = (self.config.id, self.known_loads(&survey));
        let mut placement = Placement::new(me, &survey, &loads);
        self.is_unfit = !placement.is_fit() && !self.zones.is_stopping;

        for owned in self.zones.all.values_mut() {
            let place = survey.zones.binary_search_by_key(&owned.row.number, |row| row.number);
            if !place.is_ok_and(|place| survey.zones[place] == owned.row) {
                owned.end(End::Deposed, effects);
            }
        }
        self.hand_over_surplus(&placement, now_ms, effects);
        self.release(&mut placement, effects);
        if !self.zones.is_stopping {
            self.take_over(&survey, &mut placement, now_ms, effects);
            self.wake(&survey, &wanted, content, &mut placement, now_ms, effects);
        }
        // What has not been claimed for want of room stays wanted, and claims bring another survey.
        if self.zones.claims_under_way >= MAX_CLAIMS_PER_SURVEY {
            directory.wanted.extend(wanted);
        }

        let owned = survey.zones.iter().filter_map(|row| Some((row.id.clone(), row.owner?)));
        directory.elsewhere =
            owned.filter(|(_, it)| *it != me && placement.is_alive(*it)).collect();
        (self.survey, self.loads) = (survey, loads);
    }

    /// Of the zones that are awake: what their owners report, or else what was known before.
    fn known_loads(&self, Survey { nodes, zones }: &Survey) -> Loads {
        let reported: VecMap<_, _> = nodes
            .iter()
            .flat_map(|node| node.loads.iter().map(|&(zone, load)| ((node.id, zone), load)))
            .collect();
        let load_of = |row: &ZoneRow| {
            let load = reported.get(&(row.owner?, row.number)).or(self.loads.get(&row.number));
            Some((row.number, *load?))
        };
        zones.iter().filter_map(load_of).collect()
    }

    fn has_room_for_claims(&self) -> bool {
        self.zones.claims_under_way < MAX_CLAIMS_PER_SURVEY
    }

    fn may_claim(&self, zone: &ZoneId) -> bool {
        self.has_room_for_claims() && !self.zones.all.contains_key(zone)
    }

    fn may_start(&self, zone: &ZoneId, now_ms: u64) -> bool {
        self.may_claim(zone) && !self.zones.backoff.is_pausing(zone, now_ms)
    }

    fn release<L: Link + 'static>(
        &mut self,
        placement: &mut Placement<'_>,
        effects: &mut Effects<L>,
    ) {
        let releasing = self.zones.all.values().filter_map(|zone| match zone.state {
            State::Releasing(release) => Some((zone.row.clone(), release)),
            _ => None,
        });
        for (row, release) in releasing.collect::<Vec<_>>() {
            let owner = (release == Release::HandOver).then(|| placement.successor(row.number));
            if owner == Some(None) {
                // It stays this node's, for a later start.
                self.zones.all.remove(&row.id);
            } else if self.has_room_for_claims() {
                self.zones.claim((&row.id, &row.map, row.epoch), owner.flatten(), effects);
            }
        }
    }

    /// Starts the zones that the store says are this node's, and its share of dead nodes' zones.
    fn take_over<L: Link + 'static>(
        &mut self,
        survey: &Survey,
        placement: &mut Placement<'_>,
        now_ms: u64,
        effects: &mut Effects<L>,
    ) {
        let me = Some(self.config.id);
        let mut due: Vec<_> = survey.zones.iter().filter(|row| row.owner == me).collect();
        let is_grace_over = self.in_contact_since_ms.is_some_and(|it| now_ms >= it + GRACE_MS);
        if is_grace_over || !self.config.is_cluster {
            due.extend(placement.orphans(&survey.zones));
        }
        for row in due {
            let claim = (&row.id, &row.map, row.epoch);
            if placement.is_outdated() && self.may_claim(&row.id) {
                // Without the pause after a failure, whose cause may be the zone's newer rules.
                self.zones.claim(claim, placement.successor(row.number).or(me), effects);
            } else if self.may_start(&row.id, now_ms) {
                self.zones.claim(claim, me, effects);
            }
        }
    }

    /// The start zone comes first, so that it is a new world's first.
    fn wake<L: Link + 'static>(
        &mut self,
        survey: &Survey,
        wanted: &VecSet<ZoneId>,
        content: &Content,
        placement: &mut Placement<'_>,
        now_ms: u64,
        effects: &mut Effects<L>,
    ) {
        let rows: VecMap<_, _> = survey.zones.iter().map(|row| (&row.id, row)).collect();
        let start = wanted.contains(&content.start_zone).then_some(&content.start_zone);
        let others = wanted.iter().filter(|zone| **zone != content.start_zone);
        for zone in start.into_iter().chain(others) {
            let row = rows.get(zone);
            // Only the script that opens it gives such an instance its row.
            if row.map_or(zone.kind() != Some(ZoneKind::Opened), |row| row.owner.is_none())
                && self.may_start(zone, now_ms)
                && let Some(map) = content.map_of(zone)
                && let Some(owner) = placement.waker()
            {
                self.zones.claim((zone, map, row.map_or(0, |row| row.epoch)), Some(owner), effects);
            }
        }
    }

    /// One move at a time, since each changes what the next should be.
    fn hand_over_surplus<L: Link + 'static>(
        &mut self,
        placement: &Placement<'_>,
        now_ms: u64,
        effects: &mut Effects<L>,
    ) {
        let zones = &mut self.zones.all;
        let is_moving = zones
            .values()
            .any(|it| !matches!(it.state, State::Running | State::Recovering | State::Retiring));
        if is_moving && placement.is_fit() {
            return;
        }
        let movable = zones.values().filter(|it| {
            let is_settled = now_ms >= it.claimed_at_ms + SETTLED_AFTER_MS;
            it.state == State::Running && (is_settled || !placement.is_fit())
        });
        let surplus = placement.surplus(&movable.map(|it| it.row.number).collect::<Vec<_>>());
        for zone in zones.values_mut().filter(|it| surplus.contains(&it.row.number)) {
            zone.end(End::Stopped, effects);
        }
    }
}
