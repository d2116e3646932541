//! Copies the streams of other nodes' zones, once for all of this node's spectators.

use super::stream::{Frames, Start, Stream, Wanted, Watcher};
use crate::handle::NodeHandle;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::Mutex;
use truetick_node::{Answer, Query};
use truetick_sim::{VecMap, ZoneId};

const POLL_EVERY: Duration = Duration::from_millis(100);
/// Well within the minute of deltas that is kept.
const START_REUSE: Duration = Duration::from_secs(5);

struct Following {
    stream: Arc<Stream>,
    start: Start,
    started_at: Instant,
}

type Slot = Arc<Mutex<Option<Following>>>;

pub(super) struct Followers {
    interval_tenths: u32,
    by_zone: Mutex<VecMap<ZoneId, Slot>>,
}

async fn ask(node: &NodeHandle, zone: &ZoneId, wanted: Wanted) -> Option<Frames> {
    let query = Query::Subscriber(truetick_msgpack::to_vec(&wanted).into());
    let Ok(Answer::Subscriber(bytes)) = node.ask_zone(zone, query).await else { return None };
    truetick_msgpack::from_slice(&bytes).ok()?
}

impl Followers {
    pub(super) fn new(interval_tenths: u32) -> Self {
        Self { interval_tenths, by_zone: Mutex::default() }
    }

    pub(super) async fn join(&self, node: &NodeHandle, zone: &ZoneId) -> Option<(Watcher, Start)> {
        let slot = self.by_zone.lock().await.entry(zone.clone()).or_default().clone();
        let mut following = slot.lock().await;
        if following.as_ref().is_none_or(|it| it.started_at.elapsed() > START_REUSE) {
            let Frames { stream: id, mut frames, next_delta } =
                ask(node, zone, Wanted::Start).await?;
            let start = Start { full_state: frames.pop()?.into_vec().into(), next_delta };
            let stream = match following.as_ref() {
                Some(old) if old.stream.id == id => old.stream.clone(),
                Some(_) => return None,
                None => {
                    let stream = Arc::new(Stream::new(id, self.interval_tenths));
                    stream.ring.begin_at(next_delta);
                    tokio::spawn(follow(node.clone(), zone.clone(), stream.clone(), slot.clone()));
                    stream
                }
            };
            *following = Some(Following { stream, start, started_at: Instant::now() });
        }
        following.as_ref().map(|it| (Watcher::new(it.stream.clone()), it.start.clone()))
    }
}

async fn follow(node: NodeHandle, zone: ZoneId, stream: Arc<Stream>, slot: Slot) {
    loop {
        tokio::time::sleep(POLL_EVERY).await;
        let deltas = ask(&node, &zone, Wanted::DeltasFrom(stream.ring.end())).await;
        let Some(deltas) = deltas.filter(|it| it.stream == stream.id && stream.is_watched()) else {
            break;
        };
        deltas.frames.into_iter().for_each(|delta| stream.ring.push(delta.into_vec().into()));
    }
    slot.lock().await.take();
    stream.ring.break_off();
}
