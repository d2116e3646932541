//! The connection to NATS, on a thread of its own. Sending never waits.

use crate::address;
use crate::parts::{Joiner, cut};
use anyhow::Context;
use async_nats::connection::State;
use async_nats::{Client, ConnectErrorKind, ConnectOptions, Statistics};
use futures_util::StreamExt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::sync::{mpsc, oneshot};
use truetick_host::system::spawn;
use truetick_sim::Secret;
use truetick_store::NodeId;

const MAX_UNSENT: usize = 4_096;
const LAST_MESSAGES_WAIT: Duration = Duration::from_millis(500);

pub enum Delivery<'a> {
    Message(NodeId, &'a [u8]),
    Reconnected,
}

type Deliver = Box<dyn Fn(Delivery<'_>) + Send>;

enum Outgoing {
    /// `None` is for every other node.
    Message(Option<NodeId>, Vec<u8>),
    Flush(oneshot::Sender<()>),
}

#[derive(Clone)]
pub struct Bus(mpsc::Sender<Outgoing>);

/// What comes in waits until this is started.
pub struct Deliveries(oneshot::Sender<Deliver>);

impl Deliveries {
    pub fn start(self, deliver: impl Fn(Delivery<'_>) + Send + 'static) {
        drop(self.0.send(Box::new(deliver)));
    }
}

fn options() -> ConnectOptions {
    ConnectOptions::new()
        .name("truetick")
        .ping_interval(Duration::from_secs(1))
        .connection_timeout(Duration::from_secs(2))
        .reconnect_delay_callback(|attempts| Duration::from_millis(50 * attempts.min(10) as u64))
        .subscription_capacity(MAX_UNSENT)
}

async fn connect(urls: &str) -> anyhow::Result<Client> {
    let (addresses, credentials) = address::parse(urls)?;
    let with_credentials = credentials.as_ref().map_or_else(options, |it| it.unescaped(options()));
    let mut client = with_credentials.connect(&addresses).await;
    // Version 0.1 sent them as they were written.
    if client.as_ref().is_err_and(|it| it.kind() == ConnectErrorKind::AuthorizationViolation)
        && let Some(credentials) = credentials.filter(|it| it.has_escapes())
    {
        client = credentials.as_written(options()).connect(&addresses).await;
        client.iter().for_each(|_| tracing::warn!("in --nats, write a password's % as %25"));
    }
    let first = &addresses[0];
    client.with_context(|| format!("cannot reach NATS at {}:{}", first.host(), first.port()))
}

impl Bus {
    pub fn connect(urls: &str, me: NodeId, secret: Secret) -> anyhow::Result<(Self, Deliveries)> {
        // Worlds that share a NATS server then never hear each other.
        let world = blake3::Hash::from_bytes(blake3::derive_key("truetick subjects", &secret.0));
        let prefix = format!("truetick.{}", &world.to_hex()[..16]);
        let subject = move |to: Option<NodeId>| {
            to.map_or(format!("{prefix}.all"), |to| format!("{prefix}.{to}"))
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (client, incoming) = runtime.block_on(async {
            let client = connect(urls).await?;
            let mine = client.subscribe(subject(Some(me))).await?;
            let all = client.subscribe(subject(None)).await?;
            client.flush().await?;
            anyhow::Ok((client, futures_util::stream::select(mine, all)))
        })?;

        let ((outgoing, unsent), (deliveries, started)) =
            (mpsc::channel(MAX_UNSENT), oneshot::channel());
        let receiving = receive(me, incoming, client.statistics(), started);
        runtime.spawn(publish(client, me, subject, unsent));
        spawn("bus", move || runtime.block_on(receiving))?;
        Ok((Self(outgoing), Deliveries(deliveries)))
    }

    /// To one node, or to every other.
    pub fn send(&self, to: Option<NodeId>, message: Vec<u8>) {
        drop(self.0.try_send(Outgoing::Message(to, message)));
    }

    /// Before the process ends.
    pub async fn flush(&self) {
        let (done, is_done) = oneshot::channel();
        drop(self.0.try_send(Outgoing::Flush(done)));
        drop(tokio::time::timeout(LAST_MESSAGES_WAIT, is_done).await);
    }
}

async fn receive(
    me: NodeId,
    mut incoming: impl StreamExt<Item = async_nats::Message> + Unpin,
    statistics: Arc<Statistics>,
    started: oneshot::Receiver<Deliver>,
) {
    let (Ok(deliver), mut joiner) = (started.await, Joiner::default()) else { return };
    let mut connects = statistics.connects.load(Relaxed);
    while let Some(part) = incoming.next().await {
        if std::mem::replace(&mut connects, statistics.connects.load(Relaxed)) != connects {
            deliver(Delivery::Reconnected);
        }
        if let Some((from, bytes)) = joiner.take(&part.payload)
            && (from != me || !part.subject.ends_with(".all"))
        {
            deliver(Delivery::Message(from, &bytes));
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
            Outgoing::Message(..) if client.connection_state() != State::Connected => {}
            Outgoing::Message(to, bytes) => {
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
