//! What any node can ask of any zone.

use super::{Node, Place};
use crate::server::zone::{self, Hosted};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::time::Duration;
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep, timeout_at};
use truetick_sim::{Command, EntityId, Tick, ZoneId};
use truetick_zone::Ruling;

/// Long enough to wake a zone.
const PATIENCE: Duration = Duration::from_secs(5);
const ASK_AGAIN: Duration = Duration::from_millis(50);

/// Each says what its answer is. All are about committed ticks.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::server) enum Question {
    /// [`zone::Progress`].
    Progress,
    /// `Vec<(Tick, u64)>`: at most `count` ticks from `first` on, or else the newest.
    Hashes { first: Option<Tick>, count: usize },
    /// `Vec<Legend>`.
    Chronicle,
    /// [`truetick_zone::Census`].
    Census,
    /// [`Ruling`].
    Command { player: EntityId, command: Command },
    /// The epoch and a full state, for a node that has spectators of the zone.
    LifeStart,
    /// The epoch and the deltas from this number on, unless that is too old.
    LifeDeltas(u64),
}

/// In MessagePack, whether or not it crosses to another node.
pub(in crate::server) type Answer = serde_bytes::ByteBuf;

pub(in crate::server) fn answer_with(value: &impl Serialize) -> Answer {
    rmp_serde::to_vec_named(value).expect("plain data serialises into memory").into()
}

/// The zone did not answer in time. A command may have run all the same.
#[derive(Debug)]
pub(in crate::server) struct Unanswered;

impl Node {
    /// Wakes a zone that sleeps.
    pub(in crate::server) async fn ask<T: DeserializeOwned>(
        &self,
        zone: &ZoneId,
        question: Question,
    ) -> Result<T, Unanswered> {
        let answered = async {
            loop {
                // `None` says that the question never reached the zone.
                let answer = match (self.locate(zone).await, &self.bus) {
                    (Some(Place::Here(hosted)), _) => hosted.answer(question.clone()).await?,
                    (Some(Place::There(node)), Some(bus)) => {
                        bus.ask(node, zone, question.clone()).await?
                    }
                    _ => None,
                };
                match answer {
                    Some(bytes) => return rmp_serde::from_slice(&bytes).map_err(|_| Unanswered),
                    None => sleep(ASK_AGAIN).await,
                }
            }
        };
        timeout_at(Instant::now() + PATIENCE, answered).await.map_err(|_| Unanswered)?
    }

    /// Waits until the start zone has committed a tick of this node's content.
    pub(in crate::server) async fn catch_up_with_content(
        &self,
    ) -> Result<zone::Progress, Unanswered> {
        let deadline = Instant::now() + 6 * PATIENCE;
        while Instant::now() < deadline && !self.status.is_stopping() {
            let content = self.content();
            match self.ask::<zone::Progress>(&content.start_zone, Question::Progress).await {
                Ok(progress) if progress.content_hash == content.hash => return Ok(progress),
                _ => sleep(ASK_AGAIN / 5).await,
            }
        }
        Err(Unanswered)
    }

    /// Runs a moderator's command in whichever zone has the character, online or not. Gives that
    /// zone, and the tick or the reason for a refusal.
    pub(in crate::server) async fn command(
        &self,
        player: EntityId,
        command: Command,
    ) -> Result<(ZoneId, Result<Tick, String>), Unanswered> {
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            let zone = self.zone_of(player).await.map_err(|_| Unanswered)?;
            match self.ask(&zone, Question::Command { player, command: command.clone() }).await? {
                Ruling::Done(tick) => return Ok((zone, Ok(tick))),
                Ruling::Refused(reason) => return Ok((zone, Err(reason))),
                Ruling::Elsewhere => sleep(ASK_AGAIN).await,
            }
        }
        Err(Unanswered)
    }
}

impl Hosted {
    /// `None` when the zone takes no more questions.
    pub(in crate::server) async fn answer(
        &self,
        question: Question,
    ) -> Result<Option<Answer>, Unanswered> {
        Ok(Some(match question {
            Question::Progress => answer_with(&self.progress()),
            Question::Hashes { first, count } => {
                let newest = || Tick(self.hashes.newest().0.after(1).since(Tick(count as u64)));
                answer_with(&self.hashes.from(first.unwrap_or_else(newest), count))
            }
            Question::Chronicle => answer_with(&self.legends()),
            Question::LifeStart => answer_with(&(
                self.epoch,
                self.life.as_ref().ok_or(Unanswered)?.start_elsewhere().await,
            )),
            Question::LifeDeltas(first) => {
                answer_with(&(self.epoch, self.life.as_ref().ok_or(Unanswered)?.deltas_from(first)))
            }
            Question::Census => {
                let (answer, answered) = oneshot::channel();
                drop(self.post.offer(zone::Message::Census(answer)));
                return Ok(answered.await.ok().map(|census| answer_with(&census)));
            }
            Question::Command { player, command } => {
                let (answer, answered) = oneshot::channel();
                if self
                    .post
                    .offer(zone::Message::Command(Box::new((player, command, answer))))
                    .is_err()
                {
                    return Ok(None);
                }
                answer_with(&answered.await.map_err(|_| Unanswered)?)
            }
        }))
    }
}
