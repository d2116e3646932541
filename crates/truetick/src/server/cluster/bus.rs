//! The connection to NATS, on a thread of its own. Sending never waits.

use super::Letter;
use super::parts::{Joiner, cut};
use crate::server::node::{Answer, Question, Unanswered, lock};
use crate::server::spawn;
use anyhow::{Context, anyhow};
use async_nats::connection::State;
use async_nats::{Client, ConnectOptions, ServerAddr};
use futures_util::StreamExt;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tokio::sync::{mpsc, oneshot};
use truetick_sim::{Secret, ZoneId};
use truetick_store::NodeId;

const ECHO_EVERY: Duration = Duration::from_millis(500);
const DOWN_AFTER: Duration = Duration::from_millis(2_000);
const MAX_UNSENT: usize = 4_096;
const LAST_LETTERS_WAIT: Duration = Duration::from_millis(500);

type Hear = Box<dyn Fn(NodeId, Letter) + Send>;

enum Outgoing {
    /// `None` is for every node.
    Letter(Option<NodeId>, Vec<u8>),
    Flush(oneshot::Sender<()>),
}

#[derive(Default)]
struct Asked {
    last_number: u64,
    waiting: BTreeMap<u64, oneshot::Sender<Option<Answer>>>,
}

#[derive(Clone)]
pub(in crate::server) struct Bus {
    outgoing: mpsc::Sender<Outgoing>,
    echoed_at: Arc<Mutex<Instant>>,
    asked: Arc<Mutex<Asked>>,
}

/// Letters wait until this is started.
pub(in crate::server) struct Deliveries(oneshot::Sender<Hear>);

impl Deliveries {
    pub(super) fn start(self, hear: impl Fn(NodeId, Letter) + Send + 'static) {
        drop(self.0.send(Box::new(hear)));
    }
}

/// Several addresses are parted by commas. Any credentials are those of the first.
async fn connect(urls: &str) -> anyhow::Result<Client> {
    let addresses: Result<Vec<ServerAddr>, _> =
        urls.split(',').map(|url| url.trim().parse()).collect();
    let addresses =
        addresses.map_err(|_| anyhow!("--nats takes an address such as nats://host:4222"))?;
    let mut options = ConnectOptions::new()
        .name("truetick")
        .ping_interval(Duration::from_secs(1))
        .connection_timeout(Duration::from_secs(2))
        .reconnect_delay_callback(|attempts| Duration::from_millis(50 * attempts.min(10) as u64))
        .subscription_capacity(MAX_UNSENT);
    let first = &addresses[0];
    options = match (first.username(), first.password()) {
        (Some(user), Some(password)) => options.user_and_password(user.into(), password.into()),
        (Some(token), None) => options.token(token.into()),
        _ => options,
    };
    let shown = format!("{}:{}", first.host(), first.port());
    options.connect(addresses).await.with_context(|| format!("cannot reach NATS at {shown}"))
}

impl Bus {
    pub(in crate::server) fn connect(
        urls: &str,
        me: NodeId,
        secret: Secret,
    ) -> anyhow::Result<(Self, Deliveries)> {
        // Worlds that share a NATS server then never hear each other.
        let world = blake3::Hash::from_bytes(blake3::derive_key("truetick subjects", &secret.0));
        let prefix = format!("truetick.{}", &world.to_hex()[..16]);
        let subject = move |to: Option<NodeId>| {
            to.map_or(format!("{prefix}.all"), |to| format!("{prefix}.{to}"))
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (client, incoming) = runtime.block_on(async {
            let client = connect(urls).await?;
            let (mine, all) = (
                client.subscribe(subject(Some(me))).await?,
                client.subscribe(subject(None)).await?,
            );
            client.flush().await?;
            anyhow::Ok((client, futures_util::stream::select(mine, all)))
        })?;
        let (outgoing, unsent) = mpsc::channel(MAX_UNSENT);
        let bus = Self {
            outgoing,
            echoed_at: Arc::new(Mutex::new(Instant::now())),
            asked: Arc::default(),
        };
        let (deliveries, started) = oneshot::channel();
        runtime.spawn(bus.clone().echo(me, client.statistics()));
        runtime.spawn(publish(client, me, subject, unsent));
        let hearing = bus.clone().hear(me, incoming, started);
        spawn("bus", move || runtime.block_on(hearing))?;
        Ok((bus, Deliveries(deliveries)))
    }

    /// Whether this node's letters to itself arrive.
    pub(in crate::server) fn is_up(&self) -> bool {
        lock(&self.echoed_at).elapsed() < DOWN_AFTER
    }

    pub(in crate::server) fn send(&self, to: NodeId, letter: &Letter) {
        self.post(Some(to), letter);
    }

    pub(in crate::server) fn broadcast(&self, letter: &Letter) {
        self.post(None, letter);
    }

    fn post(&self, to: Option<NodeId>, letter: &Letter) {
        let bytes = rmp_serde::to_vec_named(letter).expect("plain data serialises into memory");
        drop(self.outgoing.try_send(Outgoing::Letter(to, bytes)));
    }

    /// The caller sets the time limit.
    pub(in crate::server) async fn ask(
        &self,
        to: NodeId,
        zone: &ZoneId,
        question: Question,
    ) -> Result<Option<Answer>, Unanswered> {
        let (answer, answered) = oneshot::channel();
        let number = {
            let asked = &mut *lock(&self.asked);
            asked.last_number += 1;
            asked.waiting.insert(asked.last_number, answer);
            asked.last_number
        };
        self.send(to, &Letter::Question(number, zone.clone(), question));
        answered.await.map_err(|_| Unanswered)
    }

    /// Before the process ends.
    pub(in crate::server) async fn flush(&self) {
        let (done, is_done) = oneshot::channel();
        drop(self.outgoing.try_send(Outgoing::Flush(done)));
        drop(tokio::time::timeout(LAST_LETTERS_WAIT, is_done).await);
    }

    async fn echo(self, me: NodeId, statistics: Arc<async_nats::Statistics>) {
        let connects = || statistics.connects.load(std::sync::atomic::Ordering::Relaxed);
        let (mut was_up, mut last_connects) = (true, connects());
        loop {
            self.send(me, &Letter::Echo);
            tokio::time::sleep(ECHO_EVERY).await;
            lock(&self.asked).waiting.retain(|_, answer| !answer.is_closed());
            // An outage too short to be missed in the echo loses letters all the same.
            was_up &= std::mem::replace(&mut last_connects, connects()) == last_connects;
            match (std::mem::replace(&mut was_up, self.is_up()), was_up) {
                (true, false) => {
                    tracing::error!("NATS does not answer: no player is relayed until it does")
                }
                (false, true) => {
                    tracing::info!("NATS works again");
                    self.broadcast(&Letter::Back);
                    self.send(me, &Letter::Back);
                }
                _ => {}
            }
        }
    }

    async fn hear(
        self,
        me: NodeId,
        mut incoming: impl StreamExt<Item = async_nats::Message> + Unpin,
        started: oneshot::Receiver<Hear>,
    ) {
        let (Ok(hear), mut joiner) = (started.await, Joiner::default()) else { return };
        while let Some(message) = incoming.next().await {
            match joiner.take(&message.payload) {
                Some((from, _)) if from == me && message.subject.ends_with(".all") => {}
                Some((_, Letter::Echo)) => *lock(&self.echoed_at) = Instant::now(),
                Some((_, Letter::Answer(number, answer))) => {
                    drop(lock(&self.asked).waiting.remove(&number).map(|it| it.send(answer)));
                }
                Some((from, letter)) => hear(from, letter),
                None => {}
            }
        }
    }
}

async fn publish(
    client: Client,
    me: NodeId,
    subject: impl Fn(Option<NodeId>) -> String,
    mut unsent: mpsc::Receiver<Outgoing>,
) {
    let mut number = 0_u32;
    while let Some(outgoing) = unsent.recv().await {
        match outgoing {
            Outgoing::Flush(done) => drop(client.flush().await.map(|()| done.send(()))),
            // Kept for later, it would only be stale.
            Outgoing::Letter(..) if client.connection_state() != State::Connected => {}
            Outgoing::Letter(to, bytes) => {
                number = number.wrapping_add(1);
                for part in cut(me, number, &bytes) {
                    if let Err(error) = client.publish(subject(to), part.into()).await {
                        tracing::error!("NATS did not take a message: {error}");
                    }
                }
            }
        }
    }
}
