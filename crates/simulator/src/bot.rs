//! A player on a bad network: it lags, stalls, drops out, comes back, resumes and sends again.

use crate::checkers::History;
use crate::mischief::Mischief;
use crate::play::{Play, socialise};
use crate::process::{Environment, Process};
use crate::report::{Checked, Checker, Violation, check};
use crate::rng::Rng;
use crate::worlds;
use std::sync::Arc;
use truetick_client::{View, Walls};
use truetick_protocol::*;
use truetick_sim::{EntityId, ZoneId};
use truetick_store::accounts::{Credential, LoginRules, Now};
use truetick_store::{GroupStore, NodeId, PlayerStore, groups};
use truetick_zone::{Handoff, Kind, Login, Options, Pipe};

/// Well within what the server remembers.
const MOST_UNANSWERED: usize = 8;
/// The fixtures' tokens must admit for good.
const NEVER: u64 = 1 << 40;

/// What has happened since the faults ended.
#[derive(Default)]
struct Calm {
    confirmations: u64,
    close_code: Option<u16>,
}

pub(crate) struct Bot {
    /// Its token, once the store has admitted it.
    pub account: Option<(EntityId, String)>,
    /// While it is, it neither stalls nor leaves.
    pub is_steady: bool,
    /// While it is, it only listens.
    pub is_silent: bool,
    name: String,
    options: Options,
    rng: Rng,
    pipe: Option<Pipe>,
    /// That it last connected to.
    node: NodeId,
    /// As it was last told.
    society: Society,
    calm: Option<Calm>,
    decoder: BinaryDecoder,
    has_joined: bool,
    resumes_in_instance: bool,
    view: View,
    play: Play,
    /// What it does in place of playing, and for how many more turns.
    mischief: Option<(Mischief, u64)>,
    /// Until then it stays away or, if connected, reads nothing.
    idle_until_ms: u64,
    ids_made: u64,
    unanswered: Vec<Intent>,
    /// Sent again after each reconnect, to see that it gets the same answer.
    last_confirmed: Option<(Intent, Confirmation)>,
}

impl Bot {
    pub(crate) fn new(number: usize, mut rng: Rng) -> Self {
        let name = format!("bot-{number}");
        let dialects = [(1, Verbosity::Full), (2, Verbosity::Full), (2, Verbosity::Lean)];
        let (version, verbosity) = dialects[rng.within(0..3) as usize];
        let options = Options {
            codec: [Codec::Json, Codec::Binary][number % 2],
            sync: [SyncMode::Snapshot, SyncMode::Relay][number / 2 % 2],
            version: Some(version),
            verbosity,
            client: name.clone(),
        };
        Self {
            account: None,
            is_steady: false,
            is_silent: false,
            name,
            options,
            rng,
            pipe: None,
            node: 0,
            society: Society::default(),
            calm: None,
            decoder: BinaryDecoder::default(),
            has_joined: false,
            resumes_in_instance: false,
            view: View::new(),
            play: Play::default(),
            mischief: None,
            idle_until_ms: 0,
            ids_made: 0,
            unanswered: Vec::new(),
            last_confirmed: None,
        }
    }

    pub(crate) fn player(&self) -> Option<EntityId> {
        self.account.as_ref().map(|(player, _)| *player)
    }

    pub(crate) fn begin_calm(&mut self) {
        self.calm = Some(Calm::default());
    }

    /// After a while of playing, and a moment of silence.
    pub(crate) fn check_calm(&self, env: &mut Environment) -> Checked {
        let (name, store) = (&self.name, &mut env.disk.store);
        let never_in = || Violation(Checker::KeepsWorking, format!("{name} never got in"));
        let (player, calm) = self.player().zip(self.calm.as_ref()).ok_or_else(never_in)?;
        if store.standings(&[player])?.values().any(|it| it.banned_until_ms > env.now_ms) {
            check!(NoticesHold, calm.confirmations == 0, "{player} plays on, and is banned");
            return Ok(());
        }
        check!(
            KeepsWorking,
            calm.close_code.is_none(),
            "{player} was closed with {:?}",
            calm.close_code
        );
        check!(
            KeepsWorking,
            calm.confirmations > 0,
            "{player} got nothing done once the faults ended"
        );
        check!(
            KeepsWorking,
            self.unanswered.is_empty(),
            "{:?} was never answered",
            self.unanswered
        );
        for (kind, shown) in
            [(groups::Kind::Party, &self.society.party), (groups::Kind::Guild, &self.society.guild)]
        {
            let stored = store
                .group_of(player, kind)?
                .map(|it| it.players().map(|id| id.to_string()).collect::<Vec<_>>());
            let shown =
                shown.as_ref().map(|it| it.members.iter().map(|it| it.player_id.clone()).collect());
            check!(
                NoticesHold,
                shown == stored,
                "{player} is shown {shown:?}, and is with {stored:?}"
            );
        }
        Ok(())
    }

    pub(crate) fn turn<'a>(
        &mut self,
        nodes: impl Iterator<Item = &'a mut Process>,
        env: &mut Environment,
    ) -> Checked {
        let now_ms = env.now_ms;
        if now_ms < self.idle_until_ms && !self.is_steady {
            return Ok(());
        }
        let Some(pipe) = self.pipe.clone() else {
            return self.rng.pick(nodes).map_or(Ok(()), |node| self.connect(node, env));
        };
        let history = &mut env.history;
        pipe.ends().is_stalled = false;
        match if self.is_steady { u64::MAX } else { self.rng.within(0..400) } {
            0..3 => {
                history.tally.note("bot: disconnected");
                let away_ms = self.rng.within(0..4_000);
                self.leave_until(now_ms + away_ms);
            }
            3 => {
                // The server still has the old connection when the new one comes.
                history.tally.note("bot: replaced its connection");
                self.pipe = None;
            }
            4 => {
                history.tally.note("bot: stalled");
                pipe.ends().is_stalled = true;
                self.idle_until_ms = now_ms + self.rng.within(500..3_000);
            }
            5..12 => {
                self.mischief = self.rng.pick(Mischief::ALL).map(|it| (it, self.rng.within(2..12)));
            }
            12..60 => {}
            _ => {
                self.read(history)?;
                let code = pipe.ends().close_code;
                match code {
                    None if self.is_silent => {}
                    None => self.act(history),
                    Some(code) => self.note_closed(code, history, now_ms)?,
                }
            }
        }
        Ok(())
    }

    fn note_closed(&mut self, code: u16, history: &mut History, now_ms: u64) -> Checked {
        let is_expected = matches!(code, close::RESTARTING | close::UNAVAILABLE | close::KICKED);
        check!(KeepsWorking, is_expected, "{} was closed with {code}", self.name);
        history.tally.note(&format!("bot: closed with {code}"));
        self.calm.iter_mut().for_each(|calm| calm.close_code = Some(code));

        let away_ms = self.rng.within(0..1_000);
        self.leave_until(now_ms + away_ms);
        Ok(())
    }

    pub(crate) fn leave_until(&mut self, until_ms: u64) {
        if let Some(pipe) = self.pipe.take() {
            pipe.ends().has_client_left = true;
        }
        self.idle_until_ms = until_ms;
    }

    /// What was on its way when the server ended may or may not arrive.
    pub(crate) fn lose_node(&mut self, node: NodeId, env: &mut Environment) -> Checked {
        if self.node == node && self.pipe.is_some() {
            if !self.rng.one_in(3) {
                self.read(&mut env.history)?;
            }
            let away_ms = self.rng.within(0..2_000);
            self.leave_until(env.now_ms + away_ms);
        }
        Ok(())
    }

    /// As the server's login does it, but that this one sometimes misses a ban, as in a race.
    fn connect(&mut self, process: &mut Process, env: &mut Environment) -> Checked {
        let now_ms = env.now_ms;
        if !process.is_responsive(now_ms) || process.node.trouble(now_ms).is_some() {
            return Ok(());
        }
        let known = self.account.clone();
        let token =
            known.as_ref().map_or_else(|| format!("{}-{now_ms}", self.name), |it| it.1.clone());
        let hash = blake3::derive_key("truetick session token", token.as_bytes());
        let credential = match known {
            Some(_) => Credential::Token(hash),
            None => Credential::NewGuest { token: hash, name: self.name.clone() },
        };
        let now = Now { wall: now_ms / 1_000, running: now_ms / 1_000 };
        let rules = LoginRules { guest_seconds: NEVER, has_unique_names: false };
        let Ok(mut logins) = env.disk.store.log_in(&[credential], now, rules) else {
            return Ok(());
        };
        let admitted = logins.remove(0).filter(|it| known.is_none_or(|known| known.0 == it.player));
        let lost = || Violation(Checker::ConfirmedIsDurable, format!("the token {token} is lost"));
        let admitted = admitted.ok_or_else(lost)?;
        self.account = Some((admitted.player, token.clone()));
        if admitted.standing.banned_until_ms > now_ms && (self.is_steady || !self.rng.one_in(10)) {
            return Ok(());
        }

        let (pipe, options) = (Pipe::default(), self.options.clone());
        let login = Login {
            player: admitted.player,
            number: admitted.number,
            name: admitted.name,
            session_token: token,
            options,
        };
        let mut handoff = Handoff::new(login, pipe.clone(), now_ms);
        handoff.session.mute = truetick_social::mute(&admitted.standing, now_ms);
        process.handle(truetick_node::Event::Enter(Box::new(handoff)), now_ms);
        (self.pipe, self.decoder, self.has_joined) = (Some(pipe), BinaryDecoder::default(), false);
        (self.node, self.society) = (process.id, Society::default());
        self.resumes_in_instance = ZoneId::from(self.view.zone_id()).is_instance();
        self.pick_up_where_it_left(&mut env.history);
        Ok(())
    }

    fn pick_up_where_it_left(&self, history: &mut History) {
        if self.view.is_synced() {
            let (tick_id, state_hash) = (self.view.tick(), self.view.state_hash().to_string());
            self.send(&ClientMessage::Resume {
                payload: Resume { tick_id, state_hash, zone_id: Some(self.view.zone_id().into()) },
            });
        }
        for intent in self.last_confirmed.iter().map(|(intent, _)| intent).chain(&self.unanswered) {
            history.tally.note("intent: sent again");
            self.send(&ClientMessage::Intent(intent.clone()));
        }
    }

    fn send(&self, message: &ClientMessage) {
        let Some(pipe) = &self.pipe else { return };
        pipe.ends().to_server.push_back(match self.options.codec {
            Codec::Json => (Kind::Text, message.to_json().into_bytes()),
            Codec::Binary => (Kind::Binary, message.to_binary()),
        });
    }

    fn act(&mut self, history: &mut History) {
        if let Some((mischief, turns)) = self.mischief.take().filter(|_| self.has_joined) {
            history.tally.note(&format!("mischief: {mischief:?}"));
            self.mischief = turns.checked_sub(1).map(|left| (mischief, left));
            for _ in self.unanswered.len()..MOST_UNANSWERED {
                let action = mischief.next(&mut self.rng);
                self.intend(action);
            }
            return;
        }
        if self.has_joined && self.rng.one_in(12) {
            let message = socialise(&self.society, &mut self.rng);
            return self.send(&message);
        }
        let me = self.account.as_ref().and_then(|(id, _)| self.view.entity(&id.to_string()));
        let me = me.filter(|_| self.has_joined && self.unanswered.len() < MOST_UNANSWERED);
        if let Some(action) = me.and_then(|me| self.play.next(&self.view, me, &mut self.rng)) {
            self.intend(action);
        }
    }

    fn intend(&mut self, payload: Action) {
        self.ids_made += 1;
        let client_intent_id =
            (!matches!(payload, Action::Move(_))).then(|| self.ids_made.to_string());
        let intent = Intent { client_intent_id, zone_id: None, payload };
        self.unanswered.extend(intent.client_intent_id.is_some().then(|| intent.clone()));
        self.send(&ClientMessage::Intent(intent));
    }

    fn read(&mut self, history: &mut History) -> Checked {
        let (Some(pipe), Some((player, _))) = (self.pipe.clone(), self.account.clone()) else {
            return Ok(());
        };
        let frames = std::mem::take(&mut pipe.ends().to_client);
        for (kind, bytes) in frames {
            let messages = match kind {
                Kind::Text => {
                    serde_json::from_slice(&bytes).map(|it| vec![it]).map_err(|it| it.to_string())
                }
                Kind::Binary => self.decoder.decode(&bytes).map_err(|it| it.to_string()),
                Kind::Ping => {
                    pipe.ends().to_server.push_back((Kind::Ping, bytes));
                    continue;
                }
            };
            for message in messages.map_err(|cause| Violation(Checker::ViewsAreRight, cause))? {
                self.hear(player, message, history)?;
            }
        }
        Ok(())
    }

    fn hear(&mut self, player: EntityId, message: ServerMessage, history: &mut History) -> Checked {
        match message {
            ServerMessage::Snapshot(snapshot) => return self.see(player, *snapshot, history),
            ServerMessage::Event { payload: Event::Shop { offers, .. }, .. } => {
                self.play.wares = offers.into_iter().map(|offer| offer.item_id).collect();
            }
            ServerMessage::Event { payload: Event::Society(society), .. } => {
                self.society = *society
            }
            ServerMessage::Event { payload: Event::Chat { channel, .. }, .. } => {
                history.tally.note(&format!("chat: {channel}"))
            }
            ServerMessage::Resumed { payload: Resumed { status } } => {
                // A later instance may have the id of the one that it was in.
                check!(
                    ConfirmedIsDurable,
                    status != ResumeStatus::Diverged
                        || history.has_been_upgraded
                        || self.resumes_in_instance,
                    "{player} saw another past"
                );
                history.tally.note(&format!("resume: {status:?}"));
            }
            ServerMessage::CausalCatchupSummary { payload } if payload.event_count > 0 => {
                history.tally.note("resume: summary of missed events");
            }
            ServerMessage::Error { payload } => {
                self.unanswered
                    .retain(|intent| intent.client_intent_id != payload.client_intent_id);
            }
            _ => {}
        }
        Ok(())
    }

    fn see(&mut self, player: EntityId, snapshot: Snapshot, history: &mut History) -> Checked {
        if let (SyncMode::Relay, Some(content_hash), Some(zone)) =
            (self.options.sync, snapshot.content_hash, &snapshot.zone_id)
        {
            self.view = View::relay(walls(content_hash, zone));
        }
        if self.has_joined
            && snapshot.tick_id > self.view.tick() + 1
            && self.options.sync == SyncMode::Snapshot
        {
            history.tally.note("bot: fell behind and caught up");
        }
        self.has_joined = true;
        let folded = self.view.fold(&snapshot);
        check!(ViewsAreRight, folded.is_ok(), "{player} cannot fold its snapshot: {folded:?}");
        history.check_view(player, &self.view)?;
        let Options { codec, sync, version, verbosity, .. } = self.options;
        let dialect = server::Dialect::of(codec, version, verbosity);
        history.tally.note(&format!("checked: view, {dialect:?} {sync:?}"));
        snapshot.confirmations().iter().try_for_each(|it| self.take_answer(player, it, history))
    }

    fn take_answer(
        &mut self,
        player: EntityId,
        answer: &Confirmation,
        history: &mut History,
    ) -> Checked {
        history.check_confirmation(player, answer)?;
        let is_answered =
            |intent: &Intent| intent.client_intent_id.as_ref() == Some(&answer.client_intent_id);
        if let Some(index) = self.unanswered.iter().position(is_answered) {
            self.calm.iter_mut().for_each(|calm| calm.confirmations += 1);
            self.last_confirmed = Some((self.unanswered.remove(index), answer.clone()));
        } else if let Some((_, first)) =
            self.last_confirmed.as_ref().filter(|it| is_answered(&it.0))
        {
            check!(IntentsRunOnce, first == answer, "{player} got {first:?}, and then {answer:?}");
        }
        Ok(())
    }
}

fn walls(content_hash: Hash, zone: &str) -> Arc<Walls> {
    let walls =
        &worlds::with_hash(content_hash.0).content.maps[ZoneId::from(zone).declared()].walls;
    let bits = walls.bits().to_vec();
    Arc::new(Walls::from_bits(walls.width(), walls.height(), bits).expect("the bits fit the map"))
}
