//! A thread for each zone of another node that this node has players in. It reads their sockets
//! just before that zone's tick, and writes them when the zone's batch comes.

use super::Letter;
use crate::server::node::{Inbox, Node, Post, lock};
use crate::server::socket::Socket;
use crate::server::status::TICK;
use crate::server::{random_bytes, spawn};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use truetick_sim::ZoneId;
use truetick_store::NodeId;
use truetick_zone::Traveller;
use truetick_zone::relay::{Down, Gateway};

/// After a batch, which left the zone some way into its tick, until the sockets are read.
const READ_AFTER: Duration = Duration::from_millis(60);
const MAX_EMPTY_ROUNDS: u32 = 20;

type Parcel = Box<Traveller<Socket>>;

enum Message {
    Traveller(Parcel),
    Down(Down),
}

struct Relay {
    zone: ZoneId,
    owner: NodeId,
    stream: u64,
    post: Post<Message>,
}

#[derive(Default)]
pub(in crate::server) struct Relays(Mutex<Vec<Relay>>);

impl Relays {
    pub(super) fn hear(&self, down: Down) {
        if let Some(relay) = lock(&self.0).iter().find(|it| it.stream == down.stream()) {
            // A batch that finds no room is a gap.
            drop(relay.post.offer(Message::Down(down)));
        }
    }
}

pub(in crate::server) fn offer(
    node: &Arc<Node>,
    zone: &ZoneId,
    owner: NodeId,
    parcel: Parcel,
) -> Result<(), Parcel> {
    let mut relays = lock(&node.relays.0);
    if !relays.iter().any(|it| (&it.zone, it.owner) == (zone, owner)) {
        relays.extend(
            start(node, zone, owner).inspect_err(|error| tracing::error!("cannot relay: {error}")),
        );
    }
    let Some(relay) = relays.iter().find(|it| (&it.zone, it.owner) == (zone, owner)) else {
        return Err(parcel);
    };
    match relay.post.offer(Message::Traveller(parcel)) {
        Err(Message::Traveller(parcel)) => Err(parcel),
        _ => Ok(()),
    }
}

fn start(node: &Arc<Node>, zone: &ZoneId, owner: NodeId) -> anyhow::Result<Relay> {
    let (stream, inbox) = (u64::from_le_bytes(random_bytes()?), Inbox::new());
    let relay = Relay { zone: zone.clone(), owner, stream, post: inbox.post.clone() };
    let (node, zone) = (node.clone(), zone.clone());
    spawn("relay", move || {
        let mut gateway = Gateway::new(stream, node.status.now_ms());
        let counted = run(&node, &zone, owner, &inbox, &mut gateway);
        lock(&node.relays.0).retain(|it| it.stream != stream);
        let (travellers, exit) = gateway.evacuate();
        travellers.into_iter().for_each(|traveller| node.enter(traveller));
        for message in inbox.close() {
            if let Message::Traveller(traveller) = message {
                node.enter(*traveller);
            }
        }
        node.status.metrics.relayed.dec_by(counted);
        node.status.see_out(exit);
    })?;
    Ok(relay)
}

/// Returns how many connections it has left in the metrics.
fn run(
    node: &Arc<Node>,
    zone: &ZoneId,
    owner: NodeId,
    inbox: &Inbox<Message>,
    gateway: &mut Gateway<Socket>,
) -> i64 {
    let (status, mut counted, mut empty_rounds) = (&node.status, 0, 0);
    let mut read_at = Instant::now();
    let mut due = read_at + TICK / 20;
    while empty_rounds < MAX_EMPTY_ROUNDS && !status.is_stopping() {
        match inbox.next_before(due) {
            Some(Message::Traveller(traveller)) => gateway.admit(*traveller),
            Some(Message::Down(down)) => {
                // Never sooner than half a tick after the last read, however the batches bunch.
                due =
                    (Instant::now() + READ_AFTER).clamp(read_at + TICK / 2, read_at + TICK * 3 / 2);
                gateway.hear(down, status.now_ms()).into_iter().for_each(|it| node.enter(it));
            }
            None => {}
        }
        // An owner that is cut off from the store still answers, and does not know that it is deposed.
        if gateway.is_over(status.now_ms()) || node.owner_elsewhere(zone) != Some(owner) {
            break;
        }
        if Instant::now() >= due {
            read_at = Instant::now();
            due = read_at + TICK;
            node.send(owner, &Letter::Up(zone.clone(), gateway.receive(status.now_ms())));
            let count = gateway.connections() as i64;
            status.metrics.relayed.inc_by(count - std::mem::replace(&mut counted, count));
            empty_rounds = if count == 0 { empty_rounds + 1 } else { 0 };
        }
    }
    counted
}
