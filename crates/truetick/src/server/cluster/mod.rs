//! What nodes say to each other. The store holds the truth, so any letter may be lost.

mod bus;
mod parts;
pub(super) mod relay;

pub(super) use bus::{Bus, Deliveries};

use super::node::{Answer, Node, Question};
use super::zone;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tokio::sync::Semaphore;
use truetick_sim::ZoneId;
use truetick_store::NodeId;
use truetick_zone::Notice;
use truetick_zone::relay::{Down, Up};

const MAX_QUESTIONS_UNDER_WAY: usize = 4_096;

#[derive(Serialize, Deserialize)]
pub(super) enum Letter {
    Up(ZoneId, Up),
    Down(Down),
    Notice(Notice),
    /// The store's nodes, zones or content have changed.
    Nudge,
    /// The sender was cut off, so notices from it and to it are lost.
    Back,
    /// From a node to itself, to learn whether the bus works.
    Echo,
    Question(u64, ZoneId, Question),
    /// `None` says that the question never reached the zone.
    Answer(u64, Option<Answer>),
}

/// Acts on letters from now on.
pub(super) fn listen(node: Arc<Node>, deliveries: Deliveries) {
    let room = Arc::new(Semaphore::new(MAX_QUESTIONS_UNDER_WAY));
    deliveries.start(move |from, letter| hear(&node, &room, from, letter));
}

fn hear(node: &Arc<Node>, room: &Arc<Semaphore>, from: NodeId, letter: Letter) {
    match letter {
        Letter::Up(zone, up) => match node.hosted(&zone) {
            // A batch that finds no room is a gap.
            Some(hosted) => drop(hosted.post.offer(zone::Message::Up(from, up))),
            None => node.send(from, &Letter::Down(up.refusal())),
        },
        Letter::Down(down) => node.relays.hear(down),
        Letter::Notice(notice) => node.announce_here(notice),
        Letter::Nudge => node.nudge(),
        Letter::Back => node.tell_each_zone(|| zone::Message::EnterEveryoneAgain),
        Letter::Question(number, zone, question) => {
            let (Some(hosted), Ok(permit)) = (node.hosted(&zone), room.clone().try_acquire_owned())
            else {
                return node.send(from, &Letter::Answer(number, None));
            };
            let answering = node.clone();
            node.runtime.spawn(async move {
                let _permit = permit;
                if let Ok(answer) = hosted.answer(question).await {
                    answering.send(from, &Letter::Answer(number, answer));
                }
            });
        }
        Letter::Echo | Letter::Answer(..) => {}
    }
}
