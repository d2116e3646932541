//! The streams of the zones that run on this node.

use super::feed::Feed;
use super::publisher::{self, Message};
use super::stream::{Frames, Start, Stream, Wanted};
use crate::system::{random_bytes, spawn_background};
use crate::tasks::{Subscriber, Subscription};
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use serde_bytes::ByteBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use tokio::sync::oneshot;
use truetick_sim::{VecMap, World, ZoneId};

pub struct Streams {
    pub(super) interval_tenths: u32,
    by_zone: Arc<Mutex<VecMap<ZoneId, Arc<Stream>>>>,
    /// It starts at random, so that no two nodes give out the same.
    next_id: AtomicU64,
    publisher: mpsc::Sender<(u64, Message)>,
}

impl Streams {
    pub fn start(interval_tenths: u32) -> anyhow::Result<Arc<Self>> {
        let (publisher, messages) = mpsc::channel();
        spawn_background("life", move || publisher::run(interval_tenths, &messages))?;
        let next_id = AtomicU64::new(u64::from_le_bytes(random_bytes()?));
        Ok(Arc::new(Self { interval_tenths, by_zone: Arc::default(), next_id, publisher }))
    }

    pub(super) fn of(&self, zone: &ZoneId) -> Option<Arc<Stream>> {
        self.by_zone.lock().get(zone).cloned()
    }

    /// The caller must count as watching already, or the next delta might be skipped.
    pub(super) fn join(&self, stream: &Stream) -> impl Future<Output = Option<Start>> + use<> {
        let (answer, answered) = oneshot::channel();
        drop(self.publisher.send((stream.id, Message::Join(answer))));
        async { answered.await.ok() }
    }
}

impl Subscriber for Streams {
    fn subscribe(&self, world: &World) -> Box<dyn Subscription> {
        let stream =
            Arc::new(Stream::new(self.next_id.fetch_add(1, Relaxed), self.interval_tenths));
        let (by_zone, id) = (self.by_zone.clone(), stream.id);
        // By its id, since the zone may have started again by then.
        let unlist = move || by_zone.lock().retain(|_, it| it.id != id);
        let feed = Feed::start(
            stream.clone(),
            self.publisher.clone(),
            self.interval_tenths,
            world,
            Box::new(unlist),
        );
        self.by_zone.lock().insert(world.head().zone.clone(), stream);
        Box::new(feed)
    }

    fn answer(&self, zone: &ZoneId, query: &[u8]) -> BoxFuture<'static, Option<ByteBuf>> {
        let Some((stream, wanted)) = self.of(zone).zip(truetick_msgpack::from_slice(query).ok())
        else {
            return Box::pin(async { None });
        };
        stream.note_followed();
        let encode = |frames: Option<Frames>| Some(truetick_msgpack::to_vec(&frames).into());
        if let Wanted::DeltasFrom(first) = wanted {
            return Box::pin(async move { encode(stream.deltas_from(first)) });
        }
        let joining = self.join(&stream);
        Box::pin(async move {
            let Start { full_state, next_delta } = joining.await?;
            encode(Some(Frames {
                stream: stream.id,
                frames: vec![full_state.to_vec().into()],
                next_delta,
            }))
        })
    }
}
