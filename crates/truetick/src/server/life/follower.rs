//! Copies the streams of other nodes' zones, once for all of this node's spectators.

use super::publisher::Start;
use super::stream::{Stream, Watcher};
use crate::server::node::{Node, Question};
use serde_bytes::ByteBuf;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::Mutex;
use truetick_sim::ZoneId;

const POLL_EVERY: Duration = Duration::from_millis(100);
/// Well within the minute of deltas that is kept.
const START_REUSE: Duration = Duration::from_secs(5);

struct Following {
    stream: Arc<Stream>,
    /// The other node's numbers mean nothing once the zone has started anew.
    epoch: u64,
    start: Start,
    started_at: Instant,
}

type Slot = Arc<Mutex<Option<Following>>>;

#[derive(Default)]
pub(super) struct Followers(Mutex<BTreeMap<ZoneId, Slot>>);

impl Followers {
    pub(super) async fn join(&self, node: &Arc<Node>, zone: &ZoneId) -> Option<(Watcher, Start)> {
        let slot = self.0.lock().await.entry(zone.clone()).or_default().clone();
        let mut following = slot.lock().await;
        if following.as_ref().is_none_or(|it| it.started_at.elapsed() > START_REUSE) {
            let (epoch, start): (u64, Option<(ByteBuf, u64)>) =
                node.ask(zone, Question::LifeStart).await.ok()?;
            let (full_state, next_delta) = start?;
            let start = Start { full_state: full_state.into_vec().into(), next_delta };
            let stream = match following.as_ref() {
                Some(old) if old.epoch == epoch => old.stream.clone(),
                Some(_) => return None,
                None => {
                    let stream =
                        Arc::new(Stream::new(node.settings.life.as_ref()?.interval_ticks, None));
                    stream.ring.begin_at(next_delta);
                    tokio::spawn(follow(
                        node.clone(),
                        zone.clone(),
                        epoch,
                        stream.clone(),
                        slot.clone(),
                    ));
                    stream
                }
            };
            *following = Some(Following { stream, epoch, start, started_at: Instant::now() });
        }
        following.as_ref().map(|it| (Watcher::new(it.stream.clone()), it.start.clone()))
    }
}

async fn follow(node: Arc<Node>, zone: ZoneId, epoch: u64, stream: Arc<Stream>, slot: Slot) {
    loop {
        tokio::time::sleep(POLL_EVERY).await;
        let answer = node
            .ask::<(u64, Option<Vec<ByteBuf>>)>(&zone, Question::LifeDeltas(stream.ring.end()))
            .await;
        match answer {
            Ok((from, Some(deltas))) if from == epoch && stream.is_watched() => {
                deltas.into_iter().for_each(|delta| stream.ring.push(delta.into_vec().into()));
            }
            _ => break,
        }
    }
    slot.lock().await.take();
    stream.ring.break_off();
}
