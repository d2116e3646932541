//! A zone's thread, from its recovery to its end. Waking, a takeover and a restart after a panic
//! are all the same start, and however it ends, its connections are routed anew.

mod hosted;
mod outbox;
mod shards;
mod strain;
mod tick_loop;

pub(super) use hosted::{Hosted, Progress};
pub(super) use shards::Shards;

use super::cluster::Letter;
use super::node::{Inbox, Node, Post, Write};
use super::socket::Socket;
use super::unix_seconds;
use anyhow::{Context, anyhow};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;
use tick_loop::TickLoop;
use tokio::sync::oneshot;
use truetick_sim::{Command, EntityId, World};
use truetick_store::{Flushed, NodeId, Recovered, Route, ZoneRow};
use truetick_zone::relay::Up;
use truetick_zone::{Census, HASHES_KEPT, History, Notice, Ruling, Traveller};

/// Scripts recurse, and debug builds take much more for each call.
const STACK_BYTES: usize = 8 << 20;
/// A zone that panics on every start must not fill the disk.
const MAX_BUNDLES: usize = 20;

type AnyLink = truetick_zone::relay::AnyLink<Socket>;

pub(super) enum Message {
    Traveller(Box<Traveller<Socket>>),
    Up(NodeId, Up),
    Flushed(Flushed),
    Notice(Arc<Notice>),
    Command(Box<(EntityId, Command, oneshot::Sender<Ruling>)>),
    Census(oneshot::Sender<Census>),
    /// Notices may have been lost.
    EnterEveryoneAgain,
    End(End),
}

pub(super) enum End {
    /// Checkpointed, because nothing in it is due.
    Asleep,
    /// Checkpointed, for another node or a later start.
    Stopped,
    /// Its epoch is over.
    Deposed,
    /// This node cannot reach the store, and others may.
    CutOff,
    Failed(anyhow::Error),
}

pub(super) fn start(
    node: Arc<Node>,
    row: ZoneRow,
    prepared: Option<Recovered>,
) -> std::io::Result<Post<Message>> {
    let inbox = Inbox::new();
    let post = inbox.post.clone();
    let thread = std::thread::Builder::new().name("zone".into()).stack_size(STACK_BYTES);
    thread.spawn(move || run(&node, &row, prepared, inbox))?;
    Ok(post)
}

fn run(node: &Arc<Node>, row: &ZoneRow, prepared: Option<Recovered>, inbox: Inbox<Message>) {
    let _span = tracing::info_span!("zone", id = %row.id).entered();
    let started = catch_unwind(AssertUnwindSafe(|| {
        let (world, history) = recover(node, row, prepared).context("cannot recover the zone")?;
        TickLoop::new(node.clone(), row.epoch, world, history, inbox.post.clone())
    }));
    let mut ticking =
        match started.unwrap_or_else(|_| Err(anyhow!("the zone panicked as it started"))) {
            Ok(ticking) => ticking,
            Err(error) => return node.note_ended(row.id.clone(), End::Failed(error)),
        };
    node.note_ready(row.id.clone(), ticking.hosted.clone());
    let end = catch_unwind(AssertUnwindSafe(|| ticking.run(&inbox)));
    node.note_closed(&row.id);
    let end = end.unwrap_or_else(|_| End::Failed(leave_bundle(node, row, &ticking)));
    drop(node.writer.send(Write::Forget((row.number, row.epoch))));
    for message in inbox.close() {
        match message {
            Message::Traveller(traveller) => node.enter(*traveller),
            Message::Command(parcel) => drop(parcel.2.send(Ruling::Elsewhere)),
            Message::Up(from, up) => node.send(from, &Letter::Down(up.refusal())),
            _ => {}
        }
    }
    // The steward must hear of the end even if a panic has left the zone too broken to wind up.
    let wound_up = catch_unwind(AssertUnwindSafe(|| ticking.wind_up(end)));
    let (end, exit) = wound_up
        .unwrap_or_else(|_| (End::Failed(anyhow!("the zone panicked")), Default::default()));
    node.note_ended(row.id.clone(), end);
    node.status.see_out(exit);
}

fn recover(
    node: &Node,
    row: &ZoneRow,
    prepared: Option<Recovered>,
) -> anyhow::Result<(World, History)> {
    let (began, row, content) = (Instant::now(), row.clone(), node.content());
    let (world, history, route) = node.runtime.block_on(node.store(move |store| {
        let recovered = match prepared {
            None => truetick_store::recover(store, row.number)?,
            prepared => prepared,
        };
        let (world, route) =
            truetick_store::resume(store, &row, recovered, &content, unix_seconds())?;
        let mut history = History::default();
        truetick_store::each_headline(store, &world, HASHES_KEPT, |tick, hash, news| {
            history.push(tick, hash, news)
        })?;
        Ok((world, history, route))
    }))?;
    let (tick, ms) = (world.tick(), began.elapsed().as_millis());
    match route {
        Route::Fresh if world.head().zone_number == 0 => tracing::info!("founded a new world"),
        Route::Fresh => tracing::info!("founded the zone"),
        Route::Journal { ticks } => {
            tracing::info!("recovered tick {tick} in {ms} ms, running {ticks} ticks again")
        }
        Route::Ledger { ticks } => tracing::warn!(
            "recovered tick {tick} in {ms} ms through the ledger of {ticks} ticks, and began a new hash chain: \
             possessions and progress are whole, while positions and timers step back"
        ),
    }
    Ok((world, history))
}

/// Returns what to say of the panic.
fn leave_bundle(node: &Node, row: &ZoneRow, ticking: &TickLoop) -> anyhow::Error {
    let ((after, inputs), zone) = (ticking.zone.unpublished_inputs(), row.number);
    let bundles = node.settings.data.join("panics");
    if bundles.read_dir().is_ok_and(|entries| entries.count() >= MAX_BUNDLES) {
        return anyhow!("the zone panicked, and {} has no room for a bundle", bundles.display());
    }
    let folder = bundles.join(format!("zone-{zone}-epoch-{}", row.epoch));
    let shown = folder.display().to_string();
    let write =
        move |store: &mut _| truetick_store::write_bundle(store, zone, after, &inputs, &folder);
    match node.runtime.block_on(node.store(write)) {
        Ok(()) => {
            anyhow!("the zone panicked; `truetick replay --data {shown}` runs its last ticks again")
        }
        Err(error) => anyhow!("the zone panicked, and no bundle was written: {error}"),
    }
}
