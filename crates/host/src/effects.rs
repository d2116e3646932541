//! The node behind a lock. Whichever thread has an event hands it in and carries out the effects,
//! none of which blocks. The lock keeps them in order.

use crate::bundles::Bundles;
use crate::db_pool::DbPool;
use crate::metrics::Metrics;
use crate::scheduler::{Mailbox, Scheduler};
use crate::socket::Socket;
use crate::tasks::{Outlets, RelayTask, SendToNodes, Subscriber, ZoneTask};
use parking_lot::Mutex;
use serde_bytes::ByteBuf;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::{Semaphore, oneshot};
use truetick_node::{Answer, Asker, Effect, Event, Job, Lane, Lease, Node, RelayEvent, ZoneEvent};
use truetick_sim::{VecMap, ZoneId};
use truetick_store::Error;
use truetick_zone::Link;

const MAX_CLOSING: usize = 4_096;
const CLOSING_TIME: Duration = Duration::from_secs(10);
const LONGEST_CLOSING_POLL: Duration = Duration::from_millis(100);

/// What effects are carried out with.
pub struct Services {
    pub scheduler: Arc<Scheduler>,
    pub db: DbPool,
    pub send_to_nodes: SendToNodes,
    pub subscriber: Option<Arc<dyn Subscriber>>,
    pub metrics: Arc<Metrics>,
    pub bundles: Bundles,
    pub runtime: tokio::runtime::Handle,
}

pub(crate) struct Host {
    pub services: Services,
    pub state: Mutex<State>,
    closing: Arc<Semaphore>,
}

pub(crate) struct State {
    pub node: Node<Socket>,
    /// Gets the first reason why a zone did not stop cleanly.
    pub on_stopped: Option<oneshot::Sender<Option<String>>>,
    zones: VecMap<Lease, Mailbox<ZoneTask>>,
    relays: VecMap<u64, Mailbox<RelayTask>>,
    /// The soonest alarm that is set.
    alarm_ms: Option<u64>,
}

impl Host {
    pub(crate) fn new(node: Node<Socket>, services: Services) -> Arc<Self> {
        let (zones, relays) = Default::default();
        let state = Mutex::new(State { node, on_stopped: None, zones, relays, alarm_ms: None });
        Arc::new(Self { services, state, closing: Arc::new(Semaphore::new(MAX_CLOSING)) })
    }

    pub(crate) fn handle(self: &Arc<Self>, event: Event<Socket>) {
        let (state, scheduler) = (&mut *self.state.lock(), &self.services.scheduler);
        let now_ms = scheduler.clock.now_ms();
        // A node in an unknown state must not go on. Whatever it confirmed is in the store.
        if catch_unwind(AssertUnwindSafe(|| state.node.handle(event, now_ms))).is_err() {
            std::process::abort();
        }
        while let Some(effect) = state.node.poll_effect() {
            self.carry_out(effect, state);
        }
        state.alarm_ms.take_if(|alarm_ms| *alarm_ms <= now_ms);
        let is_sooner = |due_ms: &u64| state.alarm_ms.is_none_or(|alarm_ms| *due_ms < alarm_ms);
        if let Some(due_ms) = state.node.next_deadline().filter(is_sooner) {
            let host = self.clone();
            scheduler.at(due_ms, move || host.handle(Event::Timer));
            state.alarm_ms = Some(due_ms);
        }
    }

    fn carry_out(self: &Arc<Self>, effect: Effect<Socket>, state: &mut State) {
        let Services { scheduler, db, send_to_nodes, subscriber, bundles, .. } = &self.services;
        match effect {
            Effect::Store(job) => self.submit(job),
            Effect::StartZone(runner) => {
                let lease = runner.lease();
                let task = ZoneTask::new(runner, self.outlets(), subscriber.clone());
                state.zones.insert(lease, scheduler.spawn(task));
            }
            Effect::TellZone(lease, event) => match (state.zones.get(&lease), event) {
                (Some(zone), ZoneEvent::Unrouted) => {
                    zone.send(ZoneEvent::Unrouted);
                    state.zones.remove(&lease);
                }
                (Some(zone), event) if event.is_background() => zone.offer(event),
                (Some(zone), event) => zone.send(event),
                (None, _) => {}
            },
            Effect::StartRelay(runner) => {
                let (stream, task) =
                    (runner.stream(), RelayTask { runner, outlets: self.outlets() });
                state.relays.insert(stream, scheduler.spawn(task));
            }
            Effect::TellRelay(stream, event) => {
                let is_last = matches!(event, RelayEvent::End);
                if let Some(relay) = state.relays.get(&stream) {
                    relay.send(event);
                }
                if is_last {
                    state.relays.remove(&stream);
                }
            }
            Effect::Send(to, message) => send_to_nodes(to, &message),
            Effect::Close(socket, closing) => self.close(socket, closing),
            Effect::AskSubscriber(zone, asker, query) => self.ask_subscriber(&zone, asker, &query),
            Effect::ZonePanicked(zone, lease, panic) => {
                let bundles = bundles.clone();
                db.submit(Lane::Recovery, move |store| bundles.write(store, &zone, lease, &panic));
            }
            Effect::Stopped(failure) => drop(state.on_stopped.take().map(|it| it.send(failure))),
        }
    }

    fn outlets(self: &Arc<Self>) -> Outlets {
        let (host, Services { send_to_nodes, metrics, .. }) = (self.clone(), &self.services);
        let tell_node = Arc::new(move |event| host.handle(event));
        Outlets { tell_node, send_to_nodes: send_to_nodes.clone(), metrics: metrics.clone() }
    }

    fn submit(self: &Arc<Self>, mut job: Job<Event<Socket>>) {
        let host = self.clone();
        self.services.db.submit(job.lane, move |store| {
            let began = Instant::now();
            let panicked = catch_unwind(AssertUnwindSafe(|| job.run(store))).err();
            if job.lane == Lane::Commits {
                host.services.metrics.commit_seconds.observe(began.elapsed().as_secs_f64());
            }
            host.handle(job.into_event(panicked.map(|_| Error::Refused("it panicked".into()))));
        });
    }

    fn ask_subscriber(self: &Arc<Self>, zone: &ZoneId, asker: Asker, query: &ByteBuf) {
        let answering = self.services.subscriber.as_ref().map(|it| it.answer(zone, query));
        let host = self.clone();
        self.services.runtime.spawn(async move {
            let answer = match answering {
                Some(answering) => answering.await.map_or(Answer::NotHere, Answer::Subscriber),
                None => Answer::Interrupted,
            };
            host.handle(Event::SubscriberAnswered(asker, answer));
        });
    }

    /// When too many are closing, the socket is dropped after one try.
    pub(crate) fn close(&self, mut socket: Socket, (code, reason): (u16, &str)) {
        socket.close(code, reason);
        let Ok(permit) = self.closing.clone().try_acquire_owned() else { return };
        let closed = async move {
            let (_permit, mut pause) = (permit, Duration::from_millis(5));
            while !socket.poll_closed() {
                tokio::time::sleep(pause).await;
                pause = LONGEST_CLOSING_POLL.min(pause * 2);
            }
        };
        // A peer that does not take its close frame in time is simply dropped.
        self.services.runtime.spawn(async { tokio::time::timeout(CLOSING_TIME, closed).await });
    }
}
