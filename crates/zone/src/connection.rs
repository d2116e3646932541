//! One connection's outgoing side: what it is owed, and whether it keeps up.

use crate::delay::Delay;
use crate::describe::per_second;
use crate::format::Format;
use crate::handoff::{Handoff, InFlight, Options, Reply, SessionState};
use crate::held_snapshots::HeldSnapshots;
use crate::history::RecentHistory;
use crate::link::{Closing, Link};
use crate::messages::speaker;
use crate::published::Published;
use crate::sanctions::Terms;
use crate::viewer::{Scratch, Viewer};

use std::collections::BTreeSet;
use truetick_protocol::server::Dialect;
use truetick_protocol::*;
use truetick_sim::{EntityId, Hasher, Tick, prefetch};

const PING_AFTER_MS: u64 = 10_000;
const MEASURE_EVERY_MS: u64 = 1_000;
const PING_ANSWER_MS: u64 = 15_000;
/// A backlog this old or this large means that the client has fallen behind.
const BACKLOG_MS: u64 = 1_000;
const BACKLOG_BYTES: usize = 1 << 20;
const MAX_BEHIND_MS: u64 = 30_000;
const MAX_ANSWERS: usize = 2_048;
/// Well below that, so that what others say to a player can never close its connection.
const MAX_TOLD: usize = 512;

struct Missed {
    since: Tick,
    /// A summary that nobody asked for is not worth sending when it is empty.
    even_if_nothing: bool,
}

pub(crate) struct Connection<L> {
    pub link: L,
    /// Tells this connection's intents from those of the one that it replaced.
    pub serial: u64,
    pub client: u64,
    pub viewer: Viewer,
    /// The first tick that has the character for this connection.
    pub starts_at: Option<Tick>,
    pub replies: Vec<Reply>,
    pub confirmations: Vec<Confirmation>,
    /// This tick's events for this player alone.
    pub private: Vec<ServerMessage>,
    pub resume: Option<Resume>,
    /// What it had in flight has been taken out.
    pub session: Box<SessionState>,
    /// It has had a snapshot of this zone.
    pub has_begun: bool,
    held_snapshots: HeldSnapshots,
    pub delay: Delay,
    /// When the delay is next measured.
    measure_at_ms: u64,
    missed: Option<Missed>,
    /// The newest tick that had gone out when the client last gave a sign of life.
    surely_shown: Option<Tick>,
    was_heard: bool,
    heard_at_ms: u64,
    pinged_at_ms: Option<u64>,
    backlog_since_ms: Option<u64>,
    is_behind: bool,
}

impl<L: Link> Connection<L> {
    pub(crate) fn new(link: L, session: SessionState, serial: u64, now_ms: u64) -> Self {
        let Options { codec, sync, version, verbosity, ref client } = session.login.options;
        let format = Format { dialect: Dialect::of(codec, version, verbosity), sync };
        let mut viewer = Viewer::new(session.login.player, format, version.is_none());
        viewer.blocked.clone_from(&session.blocked);
        Self {
            link,
            serial,
            client: Hasher::default().hash(0, client),
            viewer,
            starts_at: None,
            replies: Vec::new(),
            confirmations: Vec::new(),
            private: Vec::new(),
            resume: None,
            session: Box::new(session),
            has_begun: false,
            held_snapshots: HeldSnapshots::default(),
            delay: Delay::default(),
            measure_at_ms: now_ms,
            missed: None,
            surely_shown: None,
            was_heard: false,
            heard_at_ms: now_ms,
            pinged_at_ms: None,
            backlog_since_ms: None,
            is_behind: false,
        }
    }

    /// Adds what it is still owed to what is in flight.
    pub(crate) fn into_handoff(mut self, in_flight: InFlight) -> Handoff<L> {
        let Self { confirmations, replies, .. } = self;
        self.session.in_flight = InFlight { confirmations, replies, ..in_flight };
        Handoff { link: self.link, session: *self.session, toward: None }
    }

    pub(crate) fn heard(&mut self, now_ms: u64) {
        (self.heard_at_ms, self.pinged_at_ms, self.was_heard) = (now_ms, None, true);
    }

    pub(crate) fn refuse(&mut self, code: ErrorCode, message: &str, intent_id: Option<String>) {
        let mut fault = Fault::new(code, message);
        fault.client_intent_id = intent_id;
        self.tell_fault(fault);
    }

    pub(crate) fn tell_fault(&mut self, fault: Fault) {
        self.count_refusal(fault.code.as_str());
        self.replies.push(Reply::Fault(fault));
    }

    /// Tells the client of a change.
    pub(crate) fn set_mute(&mut self, mute: Option<Terms>, now_ms: u64) {
        if mute != self.session.mute {
            let muted = |mute: &Terms| Event::Muted(mute.describe(now_ms));
            self.replies.push(Reply::Event(mute.as_ref().map_or(Event::Unmuted {}, muted)));
            self.session.mute = mute;
        }
    }

    pub(crate) fn set_blocked(&mut self, blocked: &BTreeSet<EntityId>) {
        self.session.blocked.clone_from(blocked);
        self.viewer.blocked.clone_from(blocked);
    }

    /// Chat may be dropped. The player's ties, and the answers to its requests, are not.
    pub(crate) fn tell(&mut self, event: Event) {
        if speaker(&event).is_some_and(|it| self.session.blocked.contains(&it)) {
            return;
        }
        let is_owed = matches!(event, Event::Society(_) | Event::SocialDone { .. });
        let is_stale = |it: &&mut Reply| matches!(it, Reply::Event(Event::Society(_)));
        if matches!(event, Event::Society(_))
            && let Some(stale) = self.replies.iter_mut().find(is_stale)
        {
            *stale = Reply::Event(event);
        } else if is_owed || self.replies.len() < MAX_TOLD {
            self.replies.push(Reply::Event(event));
        }
    }

    pub(crate) fn count_refusal(&mut self, reason: &'static str) {
        *self.session.refusals.entry(reason.into()).or_default() += 1;
    }

    /// The tick that disconnected the character is the first that nobody was shown.
    pub(crate) fn was_away_since(&mut self, disconnected: Tick) {
        let since = Tick(disconnected.0.saturating_sub(1));
        self.missed = Some(Missed { since, even_if_nothing: false });
    }

    /// The old socket may have died unnoticed, and what was written to it since is lost.
    pub(crate) fn replaces(&mut self, old: &Self) {
        let owed = old.missed.as_ref().map(|missed| missed.since);
        let since = owed.into_iter().chain(old.surely_shown).min();
        self.missed = since.map(|since| Missed { since, even_if_nothing: false });
    }

    pub(crate) fn check_health(&self, now_ms: u64) -> Result<(), Closing> {
        let is_older =
            |since: Option<u64>, limit_ms| since.is_some_and(|since| now_ms >= since + limit_ms);
        if is_older(self.pinged_at_ms, PING_ANSWER_MS) {
            return Err((close::TOO_SLOW, "no answer to a ping"));
        }
        if is_older(self.backlog_since_ms, MAX_BEHIND_MS)
            || self.replies.len() + self.confirmations.len() > MAX_ANSWERS
        {
            return Err((close::TOO_SLOW, "too slow to read"));
        }
        Ok(())
    }

    /// What [`Self::compose`] reads beyond the connection itself.
    pub(crate) fn prefetch(&self) {
        self.viewer.prefetch();
        prefetch(&*self.confirmations);
    }

    /// Adds one batch to the writes. Without `is_new_tick`, the published state is as it was at the
    /// last call.
    pub(crate) fn compose(
        &mut self,
        published: &Published,
        history: &RecentHistory,
        is_new_tick: bool,
        now_ms: u64,
        scratch: &mut Scratch,
    ) {
        let last_shown = Tick(published.head.tick - u64::from(is_new_tick));
        self.watch_backlog(last_shown, now_ms);
        if std::mem::take(&mut self.was_heard) && self.backlog_since_ms.is_none() {
            self.surely_shown = self.surely_shown.and(Some(last_shown));
        }
        let has_started = self.starts_at.is_some_and(|first| first.0 <= published.head.tick);
        self.held_snapshots.begin(&mut scratch.writes.packet);
        let mut quiet_bytes = None;
        if is_new_tick && has_started && !self.is_behind {
            quiet_bytes = self.write_tick(published, history, scratch);
            if published.looks_back && now_ms >= self.measure_at_ms && !self.delay.is_waiting() {
                self.measure_at_ms = now_ms + MEASURE_EVERY_MS;
                self.delay.note_ping(Tick(published.head.tick));
                scratch.writes.push_ping();
            }
        }
        self.private.clear();
        if self.has_begun && !self.is_behind && !self.replies.is_empty() {
            self.write_replies(published, now_ms, scratch);
        }
        if self.pinged_at_ms.is_none() && now_ms >= self.heard_at_ms + PING_AFTER_MS {
            self.pinged_at_ms = Some(now_ms);
            scratch.writes.push_ping();
        }
        let packet = &mut scratch.writes.packet;
        self.held_snapshots.end(packet, quiet_bytes == Some(packet.len()), published.clock.rate());
        scratch.writes.end_batch();
    }

    fn watch_backlog(&mut self, last_shown: Tick, now_ms: u64) {
        let backlog = self.link.backlog_bytes();
        if backlog == 0 {
            (self.backlog_since_ms, self.is_behind) = (None, false);
            return;
        }
        let since_ms = *self.backlog_since_ms.get_or_insert(now_ms);
        if !self.is_behind && (backlog > BACKLOG_BYTES || now_ms >= since_ms + BACKLOG_MS) {
            (self.is_behind, self.viewer.wants_full) = (true, true);
            self.missed = Some(Missed { since: last_shown, even_if_nothing: true });
        }
    }

    fn write(&self, message: &ServerMessage, scratch: &mut Scratch) {
        scratch.writes.push_message(self.viewer.format.dialect, message);
    }

    /// If its snapshot may be held back, returns how long the packet was with that.
    fn write_tick(
        &mut self,
        published: &Published,
        history: &RecentHistory,
        scratch: &mut Scratch,
    ) -> Option<usize> {
        let Some(me) = published.slot(self.viewer.player) else {
            // It went through a portal, and hears the rest of this tick on the other side.
            let events = self.private.drain(..).filter_map(|message| match message {
                ServerMessage::Event { payload, .. } => Some(Reply::Event(payload)),
                _ => None,
            });
            self.replies.extend(events.take(MAX_TOLD));
            return None;
        };
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        if is_first {
            (self.surely_shown, self.session.unrouted_since_ms) =
                (Some(Tick(published.head.tick)), None);
        }
        if is_first && !std::mem::replace(&mut self.session.is_welcomed, true) {
            let payload = self.welcome(published, &published.shown(me).traits().name);
            self.write(&ServerMessage::Welcome { tick_id: published.head.tick, payload }, scratch);
        } else if let Some(resume) = self.resume.take() {
            // Not in the welcome's tick, so that a full snapshot directly follows each of the two.
            let is_here =
                resume.zone_id.as_ref().is_none_or(|zone| zone == published.zone.as_str());
            let status = if is_here { history.compare(&resume) } else { ResumeStatus::Unknown };
            self.write(&ServerMessage::Resumed { payload: Resumed { status } }, scratch);
            self.viewer.asked_for_full = true;
            let since = Tick(if is_here { resume.tick_id } else { published.head.tick });
            self.missed = Some(Missed { since, even_if_nothing: true });
        }
        let is_quiet = self.viewer.show(published, me, &self.confirmations, scratch);
        self.held_snapshots.note_tick(is_quiet);
        let may_wait = is_quiet && self.viewer.format.dialect == Dialect::Lean;
        let quiet_bytes = may_wait.then_some(scratch.writes.packet.len());
        self.confirmations.clear();
        self.private.iter().for_each(|message| self.write(message, scratch));
        // A resume that is waiting brings a summary of its own.
        if let Some(missed) = self.missed.take().filter(|_| self.resume.is_none()) {
            let payload = history.summarise(&published.zone, self.viewer.player, missed.since);
            if missed.even_if_nothing || payload.event_count > 0 {
                self.write(&ServerMessage::CausalCatchupSummary { payload }, scratch);
            }
        }
        quiet_bytes
    }

    fn welcome(&self, published: &Published, name: &str) -> Welcome {
        let mut welcome = Welcome::default();
        (welcome.player_id, welcome.name) = (self.viewer.player.to_string(), name.into());
        welcome.session_token.clone_from(&self.session.login.session_token);
        welcome.zone_id = published.zone.to_string();
        welcome.tick_rate = published.clock.rate().per_second();
        let version = self.session.login.options.version;
        welcome.protocol_version = version.unwrap_or(PROTOCOL_VERSION).min(NEWEST_PROTOCOL_VERSION);
        welcome.move_speed = per_second(published.content.player.stats.speed);
        welcome.view_radius = Hundredths(published.content.limits.view_radius.0 as i32);
        welcome.view_limit = published.content.limits.view_limit;
        welcome
    }

    fn write_replies(&mut self, published: &Published, now_ms: u64, scratch: &mut Scratch) {
        for reply in std::mem::take(&mut self.replies) {
            let message = match reply {
                Reply::Fault(payload) => {
                    *scratch.traffic.faults.entry(payload.code.as_str()).or_default() += 1;
                    ServerMessage::Error { payload }
                }
                Reply::Event(payload) => {
                    ServerMessage::Event { tick_id: published.head.tick, payload }
                }
                Reply::Pong { payload, arrived_ms } => {
                    let held_ms = now_ms.saturating_sub(arrived_ms);
                    ServerMessage::Pong { tick_id: published.head.tick, held_ms, payload }
                }
            };
            self.write(&message, scratch);
        }
    }
}
