//! A player on a bad network: it lags, stalls, drops out, comes back, resumes and sends again.

use crate::checkers::Observer;
use crate::dice::Dice;
use crate::disk::Disk;
use crate::editions::{BORDERLANDS, EDITIONS};
use crate::errands::Errands;
use crate::pipe::Pipe;
use crate::report::{Checked, Checker, Plant, Violation, check};
use crate::server::unless_unavailable;
use std::sync::Arc;
use truetick_client::{View, Walls};
use truetick_protocol::*;
use truetick_sim::EntityId;
use truetick_store::{Admission, Store};
use truetick_zone::{Kind, Login, Options};

/// Well within what the server remembers.
const MOST_UNANSWERED: usize = 8;
/// The fixtures' tokens must admit for good.
const NEVER: u64 = 1 << 40;

/// What a bot connects to.
pub(crate) trait Door {
    fn is_admitting(&self, now_ms: u64) -> bool;
    fn join(&mut self, login: Login, pipe: Pipe, now_ms: u64);
}

pub(crate) struct Bot {
    /// Its token, once the store has admitted it.
    pub account: Option<(EntityId, String)>,
    /// While it is, it neither stalls nor leaves.
    pub is_steady: bool,
    name: String,
    options: Options,
    plant: Option<Plant>,
    dice: Dice,
    pipe: Option<Pipe>,
    decoder: BinaryDecoder,
    has_joined: bool,
    view: View,
    errands: Errands,
    /// Until then it stays away or, if connected, reads nothing.
    idle_until_ms: u64,
    ids_made: u64,
    unanswered: Vec<Intent>,
    /// Sent again after each reconnect, to see that it gets the same answer.
    last_confirmed: Option<(Intent, Confirmation)>,
}

impl Bot {
    pub(crate) fn new(number: usize, plant: Option<Plant>, dice: Dice) -> Self {
        let name = format!("bot-{number}");
        let options = Options {
            codec: [Codec::Json, Codec::Binary][number % 2],
            sync: [SyncMode::Snapshot, SyncMode::Relay][number / 2 % 2],
            version: Some(PROTOCOL_VERSION),
            client: name.clone(),
        };
        Self {
            account: None,
            is_steady: false,
            name,
            options,
            plant,
            dice,
            pipe: None,
            decoder: BinaryDecoder::default(),
            has_joined: false,
            view: View::new(),
            errands: Errands::default(),
            idle_until_ms: 0,
            ids_made: 0,
            unanswered: Vec::new(),
            last_confirmed: None,
        }
    }

    /// The tick of its newest confirmation.
    pub(crate) fn last_confirmed_tick(&self) -> u64 {
        self.last_confirmed.as_ref().map_or(0, |(_, it)| it.server_truth.tick_id)
    }

    pub(crate) fn unanswered(&self) -> &[Intent] {
        &self.unanswered
    }

    pub(crate) fn turn(
        &mut self,
        door: &mut impl Door,
        disk: &mut Disk,
        witness: &mut impl Observer,
        now_ms: u64,
    ) -> Checked {
        if now_ms < self.idle_until_ms && !self.is_steady {
            return Ok(());
        }
        let Some(pipe) = self.pipe.clone() else {
            return self.connect(door, disk, witness, now_ms);
        };
        pipe.ends().is_stalled = false;
        match if self.is_steady { u64::MAX } else { self.dice.within(0..400) } {
            0..3 => {
                witness.tally().note("bot: disconnected");
                let away_ms = self.dice.within(0..4_000);
                self.leave_until(now_ms + away_ms);
            }
            3 => {
                // The server still has the old connection when the new one comes.
                witness.tally().note("bot: replaced its connection");
                self.pipe = None;
            }
            4 => {
                witness.tally().note("bot: stalled");
                pipe.ends().is_stalled = true;
                self.idle_until_ms = now_ms + self.dice.within(500..3_000);
            }
            5..60 => {}
            _ => {
                self.read(witness)?;
                let code = pipe.ends().close_code;
                check!(KeepsWorking, code.is_none(), "{} was closed with {code:?}", self.name);
                self.act();
            }
        }
        Ok(())
    }

    pub(crate) fn leave_until(&mut self, until_ms: u64) {
        if let Some(pipe) = self.pipe.take() {
            pipe.ends().has_client_left = true;
        }
        self.idle_until_ms = until_ms;
    }

    /// What was on its way when the server ended may or may not arrive.
    pub(crate) fn lose_server(&mut self, witness: &mut impl Observer, now_ms: u64) -> Checked {
        if !self.dice.one_in(3) {
            self.read(witness)?;
        }
        let away_ms = self.dice.within(0..2_000);
        self.leave_until(now_ms + away_ms);
        Ok(())
    }

    fn connect(
        &mut self,
        door: &mut impl Door,
        disk: &mut Disk,
        witness: &mut impl Observer,
        now_ms: u64,
    ) -> Checked {
        if !door.is_admitting(now_ms) {
            return Ok(());
        }
        let known = self.account.clone();
        let token =
            known.as_ref().map_or_else(|| format!("{}-{now_ms}", self.name), |it| it.1.clone());
        let token_hash = blake3::derive_key("truetick session token", token.as_bytes());
        let admission = match known {
            Some(_) => Admission::Returning { token_hash },
            None => Admission::NewGuest { token_hash, name: self.name.clone() },
        };
        let Some(mut answers) = unless_unavailable(disk.admit(&[admission], now_ms / 1000, NEVER))?
        else {
            return Ok(());
        };
        let admitted =
            answers.remove(0).filter(|it| known.is_none_or(|known| known.0 == it.player));
        let lost = || Violation(Checker::ConfirmedIsDurable, format!("the token {token} is lost"));
        let admitted = admitted.ok_or_else(lost)?;
        self.account = Some((admitted.player, token.clone()));
        if self.plant == Some(Plant::ForgottenIntents) {
            self.options.client = now_ms.to_string();
        }
        let (pipe, options) = (Pipe::default(), self.options.clone());
        let login =
            Login { player: admitted.player, name: admitted.name, session_token: token, options };
        door.join(login, pipe.clone(), now_ms);
        (self.pipe, self.decoder, self.has_joined) = (Some(pipe), BinaryDecoder::default(), false);
        self.pick_up_where_it_left(witness);
        Ok(())
    }

    fn pick_up_where_it_left(&self, witness: &mut impl Observer) {
        if self.view.is_synced() {
            let (tick_id, state_hash) = (self.view.tick(), self.view.state_hash().to_string());
            self.send(&ClientMessage::Resume {
                payload: Resume { tick_id, state_hash, zone_id: Some(self.view.zone_id().into()) },
            });
        }
        for intent in self.last_confirmed.iter().map(|(intent, _)| intent).chain(&self.unanswered) {
            witness.tally().note("intent: sent again");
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

    fn act(&mut self) {
        let me = self.account.as_ref().and_then(|(id, _)| self.view.entity(&id.to_string()));
        let me = me.filter(|_| self.has_joined && self.unanswered.len() < MOST_UNANSWERED);
        let Some(payload) = me.and_then(|me| self.errands.next(&self.view, me, &mut self.dice))
        else {
            return;
        };
        self.ids_made += 1;
        let client_intent_id =
            (!matches!(payload, Action::Move(_))).then(|| self.ids_made.to_string());
        let intent = Intent { client_intent_id, zone_id: None, payload };
        self.unanswered.extend(intent.client_intent_id.is_some().then(|| intent.clone()));
        self.send(&ClientMessage::Intent(intent));
    }

    fn read(&mut self, witness: &mut impl Observer) -> Checked {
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
                self.hear(player, message, witness)?;
            }
        }
        Ok(())
    }

    fn hear(
        &mut self,
        player: EntityId,
        message: ServerMessage,
        witness: &mut impl Observer,
    ) -> Checked {
        match message {
            ServerMessage::Snapshot(snapshot) => return self.see(player, *snapshot, witness),
            ServerMessage::Event { payload: Event::Shop { offers, .. }, .. } => {
                self.errands.wares = offers.into_iter().map(|offer| offer.item_id).collect();
            }
            ServerMessage::Resumed { payload: Resumed { status } } => {
                check!(
                    ConfirmedIsDurable,
                    status != ResumeStatus::Diverged,
                    "{player} saw another past"
                );
                witness.tally().note(&format!("resume: {status:?}"));
            }
            ServerMessage::CausalCatchupSummary { payload } if payload.event_count > 0 => {
                witness.tally().note("resume: summary of missed events");
            }
            ServerMessage::Error { payload } => {
                self.unanswered
                    .retain(|intent| intent.client_intent_id != payload.client_intent_id);
            }
            _ => {}
        }
        Ok(())
    }

    fn see(
        &mut self,
        player: EntityId,
        mut snapshot: Snapshot,
        witness: &mut impl Observer,
    ) -> Checked {
        if let (Some(Plant::WrongView), SnapshotPayload::Delta(payload)) =
            (self.plant, &mut snapshot.payload)
        {
            (payload.delta.own, snapshot.view_hash) = (None, None);
        }
        if let (SyncMode::Relay, Some(content_hash), Some(zone)) =
            (self.options.sync, snapshot.content_hash, &snapshot.zone_id)
        {
            self.view = View::relay(walls(content_hash, zone));
        }
        if self.has_joined
            && snapshot.tick_id > self.view.tick() + 1
            && self.options.sync == SyncMode::Snapshot
        {
            witness.tally().note("bot: fell behind and caught up");
        }
        self.has_joined = true;
        let folded = self.view.fold(&snapshot);
        check!(ViewsAreRight, folded.is_ok(), "{player} cannot fold its snapshot: {folded:?}");
        witness.check_view(player, &self.view)?;
        witness.tally().note(match (self.options.codec, self.options.sync) {
            (Codec::Json, SyncMode::Snapshot) => "checked: view, json",
            (Codec::Json, SyncMode::Relay) => "checked: view, json relay",
            (Codec::Binary, SyncMode::Snapshot) => "checked: view, binary",
            (Codec::Binary, SyncMode::Relay) => "checked: view, binary relay",
        });
        snapshot.confirmations().iter().try_for_each(|it| self.take_answer(player, it, witness))
    }

    fn take_answer(
        &mut self,
        player: EntityId,
        answer: &Confirmation,
        witness: &mut impl Observer,
    ) -> Checked {
        witness.confirmed(player, answer)?;
        let is_answered =
            |intent: &Intent| intent.client_intent_id.as_ref() == Some(&answer.client_intent_id);
        if let Some(index) = self.unanswered.iter().position(is_answered) {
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
    let content = EDITIONS
        .iter()
        .chain([&*BORDERLANDS])
        .find(|it| it.hash == content_hash.0)
        .expect("one of the editions");
    let walls = &content.zones[&truetick_sim::ZoneId::from(zone)].walls;
    let bits = walls.bits().to_vec();
    Arc::new(Walls::from_bits(walls.width(), walls.height(), bits).expect("the bits fit the map"))
}
