//! Parties, guilds, and chat beyond earshot.
//!
//! A change is committed, and then all nodes hear only whom it concerns. The node that has such a
//! player reads the store and tells it. Each node does one such read at a time, so an older state
//! never overtakes a newer one, whichever nodes made the changes.

mod chat;
mod groups;
mod lookup;
mod refusal;
mod ties;

use super::node::Node;
use refusal::Stop;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use truetick_protocol::{ClientMessage, ErrorCode, Event, Fault};
use truetick_sim::EntityId;
use truetick_store::{Database, Result};
use truetick_zone::{Happening, Notice};

/// They share a transaction, for which SQLite's ticks and other nodes' requests wait.
const REQUESTS_AT_A_TIME: usize = 32;
const READ_AGAIN_AFTER: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Society {
    global: chat::GlobalChannel,
}

#[derive(Clone)]
struct Request {
    player: EntityId,
    name: String,
    message: ClientMessage,
}

#[derive(Default)]
struct Served {
    answers: Vec<Notice>,
    concerned: BTreeSet<EntityId>,
}

impl Society {
    pub(super) async fn hear(&mut self, node: &Arc<Node>, happenings: &[Happening]) {
        let (mut entered, mut requests) = (BTreeSet::new(), Vec::new());
        for happening in happenings {
            match happening {
                Happening::Entered(player) => _ = entered.insert(*player),
                Happening::Asked { player, name, message: ClientMessage::Chat { payload } }
                    if payload.channel.as_deref() == Some("global") =>
                {
                    node.announce(self.global.say(*player, name, payload));
                }
                Happening::Asked { player, name, message } => {
                    let (name, message) = (name.clone(), message.clone());
                    requests.push(Request { player: *player, name, message });
                }
                Happening::Left(_) => {}
            }
        }
        tell_ties(node, entered).await;
        for requests in requests.chunks(REQUESTS_AT_A_TIME) {
            answer(node, requests).await;
        }
    }
}

fn now_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}

async fn tell_ties(node: &Arc<Node>, players: BTreeSet<EntityId>) {
    if players.is_empty() {
        return;
    }
    let asked = players.clone();
    match node.store(move |db| ties::read(db, &asked, now_ms())).await {
        Ok(notices) => notices.into_iter().for_each(|notice| node.announce_here(notice)),
        Err(error) => {
            tracing::warn!("parties and guilds could not be read: {error}");
            let node = node.clone();
            tokio::spawn(async move {
                tokio::time::sleep(READ_AGAIN_AFTER).await;
                node.announce_here(Notice::Refresh(players.into_iter().collect()));
            });
        }
    }
}

async fn answer(node: &Arc<Node>, requests: &[Request]) {
    let asked = requests.to_vec();
    let served = node.store(move |db| Ok(serve(db, &asked))).await;
    let (Served { mut answers, concerned }, outcome) =
        served.unwrap_or_else(|error| (Served::default(), Err(error)));
    if let Err(error) = outcome {
        tracing::warn!("requests about parties, guilds or chat failed: {error}");
        let fault = Fault::new(ErrorCode::Interrupted, "the store failed: this may not have run");
        answers = requests.iter().map(|request| request.refuse(fault.clone())).collect();
    }
    // Before the answers, so that an asker who has its answer also sees what it did.
    let askers = requests.iter().map(|it| it.player).filter(|it| concerned.contains(it));
    tell_ties(node, askers.collect()).await;
    answers.into_iter().for_each(|notice| node.announce(notice));
    // Also after a failure, since a commit that was not acknowledged may have happened.
    if !concerned.is_empty() {
        node.announce(Notice::Refresh(concerned.into_iter().collect()));
    }
}

fn serve(db: &mut Database, requests: &[Request]) -> (Served, Result<()>) {
    let (mut served, now_ms) = (Served::default(), now_ms());
    let mut work = |db: &mut Database| {
        for request in requests {
            match request.run(db, now_ms, &mut served.concerned) {
                Ok(answer) => served.answers.extend(answer),
                Err(Stop::Refused(refusal)) => served.answers.push(request.refuse(refusal.into())),
                Err(Stop::Store(error)) => return Err(error),
            }
        }
        Ok(())
    };
    let writes = requests.iter().any(|it| matches!(it.message, ClientMessage::Social { .. }));
    let outcome = if writes { db.regroup(now_ms, work) } else { work(db) };
    (served, outcome)
}

impl Request {
    fn run(
        &self,
        db: &mut Database,
        now_ms: u64,
        concerned: &mut BTreeSet<EntityId>,
    ) -> std::result::Result<Option<Notice>, Stop> {
        match &self.message {
            ClientMessage::Chat { payload } => {
                chat::address(db, self.player, &self.name, payload).map(Some)
            }
            ClientMessage::Social { client_intent_id, payload } => {
                groups::apply(db, self.player, payload, now_ms, concerned)?;
                let done = |client_intent_id| Event::SocialDone { client_intent_id };
                let tell = |event| Notice::Tell { players: vec![self.player], event };
                Ok(client_intent_id.clone().map(done).map(tell))
            }
            _ => Ok(None),
        }
    }

    fn refuse(&self, mut fault: Fault) -> Notice {
        fault.client_intent_id = self.message.id().map(String::from);
        Notice::Refuse { player: self.player, fault }
    }
}
