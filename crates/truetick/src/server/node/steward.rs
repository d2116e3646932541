//! The thread that starts and ends this node's zones, and keeps their leases.
//!
//! A zone that has an owner in the store is awake, or is to be woken by whoever outlives that
//! owner. Every start raises its epoch, so that no earlier run can commit any more.

use super::Node;
use super::post::{Inbox, Post};
use super::sharing::{LEASE_MS, Sharing};
use crate::server::cluster::Letter;
use crate::server::patching;
use crate::server::zone::{self, End};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use truetick_sim::ZoneId;
use truetick_store::{Database, NodeRow, Recovered, Result, Store, ZoneRow};

const HEARTBEAT: Duration = Duration::from_millis(500);
/// Alone, nothing changes unless this node changes it.
const LONE_SURVEY: Duration = Duration::from_secs(5);
/// After an outage of the store every lease has run out, and the others need time to renew theirs.
const GRACE: Duration = Duration::from_secs(2);
/// By then another node has this node's zones, unless the store is down for all.
const CUT_OFF: Duration = Duration::from_millis(2 * LEASE_MS);
const SETTLED_AFTER: Duration = Duration::from_secs(5);
const FIRST_RETRY: Duration = Duration::from_millis(100);
const LAST_RETRY: Duration = Duration::from_secs(30);

pub(in crate::server) enum Message {
    /// A zone is wanted, or another node has changed the rows.
    Nudge,
    Ended(ZoneId, End),
    Stop,
}

struct Running {
    row: ZoneRow,
    post: Post<zone::Message>,
    since: Instant,
    is_ending: bool,
}

pub(super) struct Steward {
    node: Arc<Node>,
    store: Database,
    running: BTreeMap<ZoneId, Running>,
    /// To be written to the store. True for a zone that sleeps, and false for one to hand over.
    released: Vec<(ZoneRow, bool)>,
    /// For a zone that keeps failing: when it may start again, and how long it waited last.
    retries: BTreeMap<ZoneId, (Instant, Duration)>,
    /// What the start of the server has recovered already.
    prepared: BTreeMap<ZoneId, Recovered>,
    /// Since when the store has been answering, unless it is failing.
    in_contact_since: Option<Instant>,
    surveyed_at: Instant,
    is_stopping: bool,
    /// The first reason why a zone did not stop cleanly.
    failure: Option<anyhow::Error>,
}

impl Steward {
    pub(super) fn new(
        node: Arc<Node>,
        store: Database,
        prepared: BTreeMap<ZoneId, Recovered>,
    ) -> Self {
        let long_ago = Instant::now().checked_sub(GRACE).unwrap_or_else(Instant::now);
        Self {
            node,
            store,
            running: BTreeMap::new(),
            released: Vec::new(),
            retries: BTreeMap::new(),
            prepared,
            in_contact_since: Some(long_ago),
            surveyed_at: Instant::now(),
            is_stopping: false,
            failure: None,
        }
    }

    pub(super) fn run(mut self, inbox: &Inbox<Message>) -> anyhow::Result<()> {
        loop {
            let surveyed = self.survey();
            self.note_contact(surveyed);
            if self.is_stopping && self.running.is_empty() {
                break;
            }
            let is_calm = self.node.bus.is_none()
                && self.retries.is_empty()
                && self.in_contact_since.is_some();
            let mut deadline = Instant::now() + if is_calm { LONE_SURVEY } else { HEARTBEAT };
            while let Some(message) = inbox.next_before(deadline) {
                self.hear(message);
                deadline = Instant::now();
            }
        }
        if let Some(bus) = &self.node.bus {
            // If this fails, the lease runs out instead.
            drop(self.store.remove_node(self.node.id));
            bus.broadcast(&Letter::Nudge);
        }
        self.failure.map_or(Ok(()), Err)
    }

    fn hear(&mut self, message: Message) {
        match message {
            Message::Nudge => {}
            Message::Stop => {
                self.is_stopping = true;
                self.running.values_mut().for_each(|it| it.end(End::Stopped));
            }
            Message::Ended(zone, end) => {
                let Some(Running { row, since, .. }) = self.running.remove(&zone) else { return };
                match end {
                    End::Asleep => self.released.push((row, true)),
                    End::Stopped => self.released.push((row, false)),
                    End::Deposed | End::CutOff => {}
                    End::Failed(error) if self.is_stopping => _ = self.failure.get_or_insert(error),
                    End::Failed(error) => {
                        let last = self.retries.get(&zone).filter(|_| since.elapsed() < LAST_RETRY);
                        let wait = last.map_or(Duration::ZERO, |(_, wait)| {
                            (*wait * 2).clamp(FIRST_RETRY, LAST_RETRY)
                        });
                        tracing::error!(%zone, "{error:#}. The zone starts again in {wait:?}");
                        self.node.status.metrics.zone_failures.inc();
                        self.retries.insert(zone, (Instant::now() + wait, wait));
                    }
                }
            }
        }
    }

    fn note_contact(&mut self, surveyed: Result<()>) {
        self.node.status.set_cut_off_from_store(surveyed.is_err());
        let Err(error) = surveyed else {
            self.surveyed_at = Instant::now();
            self.in_contact_since.get_or_insert(self.surveyed_at);
            return;
        };
        if self.in_contact_since.take().is_some() {
            tracing::error!("zones can be neither started nor renewed: {error}");
        }
        if self.node.bus.is_some() && self.surveyed_at.elapsed() > CUT_OFF {
            self.running.values_mut().for_each(|it| it.end(End::CutOff));
        }
    }

    fn heartbeat(&mut self) -> Result<Vec<NodeRow>> {
        let (node, metrics) = (&self.node, &self.node.status.metrics);
        let me = NodeRow {
            id: node.id,
            name: node.name.clone(),
            has_bus: node.bus.as_ref().is_some_and(|bus| bus.is_up()),
            is_leaving: self.is_stopping,
            players: metrics.players.get() as u32,
            silent_ms: 0,
        };
        if node.bus.is_some() { self.store.heartbeat(&me) } else { Ok(vec![me]) }
    }

    fn survey(&mut self) -> Result<()> {
        let (me, wanted) = (self.node.id, self.node.take_wanted());
        let nodes = self.heartbeat()?;
        let mut zones = self.store.zones()?;
        if self.release(&mut Sharing::new(me, &nodes, &zones))? {
            zones = self.store.zones()?;
        }
        let mut sharing = Sharing::new(me, &nodes, &zones);
        self.node.status.set_cut_off_from_bus(!sharing.is_fit() && !self.is_stopping);
        self.retries.retain(|_, (at, _)| at.elapsed() < LAST_RETRY);
        for row in &zones {
            if let Some(running) = self.running.get_mut(&row.id).filter(|it| it.row != *row) {
                running.end(End::Deposed);
            }
        }

        let mut due: Vec<_> = zones.iter().filter(|row| row.owner == Some(me)).collect();
        if self.in_contact_since.is_some_and(|since| since.elapsed() >= GRACE)
            || self.node.bus.is_none()
        {
            due.extend(sharing.orphans(&zones));
        }
        let mut due: Vec<_> = due.into_iter().map(|row| (row.id.clone(), row.epoch)).collect();
        patching::follow_store(&self.node, &mut self.store)?;
        let content = self.node.content();
        for zone in [content.start_zone.clone()].into_iter().chain(wanted) {
            let row = zones.iter().find(|row| row.id == zone);
            if sharing.is_fit()
                && content.zones.contains_key(&zone)
                && row.is_none_or(|it| it.owner.is_none())
            {
                due.push((zone, row.map_or(0, |row| row.epoch)));
            }
        }
        for (zone, epoch) in due {
            self.start(zone, epoch)?;
        }
        self.hand_over_surplus(&sharing);
        self.node.note_survey(&nodes, &zones, |node| sharing.is_alive(node));
        Ok(())
    }

    /// Returns whether any row changed.
    fn release(&mut self, sharing: &mut Sharing) -> Result<bool> {
        let mut has_changed = false;
        while let Some((row, is_asleep)) = self.released.last() {
            let heir = if *is_asleep { None } else { sharing.heir() };
            if *is_asleep || heir.is_some() {
                has_changed |= self.store.claim(&row.id, row.epoch, heir)?.is_some();
            }
            self.released.pop();
        }
        if has_changed {
            self.node.broadcast(&Letter::Nudge);
        }
        Ok(has_changed)
    }

    fn start(&mut self, zone: ZoneId, seen_epoch: u64) -> Result<()> {
        let must_wait = self.retries.get(&zone).is_some_and(|(at, _)| Instant::now() < *at);
        if self.is_stopping || must_wait || self.running.contains_key(&zone) {
            return Ok(());
        }
        let Some(row) = self.store.claim(&zone, seen_epoch, Some(self.node.id))? else {
            self.node.nudge();
            return Ok(());
        };
        // After the claim: a patch that comes later than this deposes it.
        patching::follow_store(&self.node, &mut self.store)?;
        match zone::start(self.node.clone(), row.clone(), self.prepared.remove(&zone)) {
            Ok(post) => {
                self.running
                    .insert(zone, Running { row, post, since: Instant::now(), is_ending: false });
                self.node.broadcast(&Letter::Nudge);
            }
            Err(error) => tracing::error!(%zone, "cannot start a thread: {error}"),
        }
        Ok(())
    }

    fn hand_over_surplus(&mut self, sharing: &Sharing) {
        let is_settled = |it: &Running| it.since.elapsed() >= SETTLED_AFTER || !sharing.is_fit();
        if self.running.values().any(|it| it.is_ending) {
            return;
        }
        let settled = self.running.iter().filter(|(_, it)| is_settled(it));
        let hosted = settled
            .filter_map(|(zone, _)| Some((zone.clone(), self.node.hosted(zone)?.connections())));
        for zone in sharing.surplus(hosted) {
            self.running.get_mut(&zone).into_iter().for_each(|it| it.end(End::Stopped));
        }
    }
}

impl Running {
    fn end(&mut self, end: End) {
        if !std::mem::replace(&mut self.is_ending, true) {
            self.post.tell(zone::Message::End(end));
        }
    }
}
