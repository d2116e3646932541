//! The `town` workload: townsfolk, and spectators on the Life stream. One spectator decodes and
//! folds everything; the others only count what arrives.

use crate::args::Args;
use crate::interrupt;
use crate::process::Usage;
use crate::report::{Figures, round};
use crate::server::Server;
use anyhow::{Context, Result, bail, ensure};
use flate2::read::GzDecoder;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::json;
use std::collections::HashMap;
use std::io::Read;
use std::net::{Ipv4Addr, Shutdown, TcpStream};
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use truetick_protocol::life::{DELTA_STATE, DeltaState, FULL_STATE, Npc, READY};
use tungstenite::Message;
use tungstenite::protocol::WebSocketConfig;

const JOIN_TIMEOUT: Duration = Duration::from_secs(180);

#[derive(Default)]
struct Tally {
    ready: AtomicU64,
    deltas: AtomicU64,
    bytes: AtomicU64,
    /// After each delta, the living and those of them who are walking.
    census: Mutex<Vec<(usize, usize)>>,
}

fn decode<T: DeserializeOwned>(frame: &[u8], kind: u8) -> Result<T> {
    ensure!(frame.first() == Some(&kind), "a frame is not of type {kind}");
    let mut bytes = Vec::new();
    GzDecoder::new(&frame[1..]).read_to_end(&mut bytes)?;
    Ok(rmp_serde::from_slice(&bytes)?)
}

fn walkers(npcs: Vec<Npc>) -> impl Iterator<Item = (String, bool)> {
    npcs.into_iter().map(|npc| {
        (npc.id, npc.current_status.starts_with("Moving") || npc.current_status == "Strolling")
    })
}

/// Returns only when the stream ends.
fn spectate(stream: &TcpStream, is_probe: bool, tally: &Tally) -> Result<()> {
    let config = WebSocketConfig::default().max_frame_size(None).max_message_size(None);
    let handshake =
        tungstenite::client::client_with_config("ws://127.0.0.1/", stream, Some(config));
    let Ok((mut socket, _)) = handshake else { bail!("a spectator was refused") };
    let full = socket.read()?.into_data();
    let mut people = HashMap::new();
    if is_probe {
        let (_, npcs, _, _): (f32, _, IgnoredAny, IgnoredAny) = decode(&full, FULL_STATE)?;
        people.extend(walkers(npcs));
    }
    drop(full);
    socket.send(Message::text(READY))?;
    tally.ready.fetch_add(1, Relaxed);
    loop {
        let Message::Binary(frame) = socket.read()? else { bail!("the server closed the stream") };
        tally.deltas.fetch_add(1, Relaxed);
        tally.bytes.fetch_add(frame.len() as u64, Relaxed);
        if is_probe {
            let delta: DeltaState = decode(&frame, DELTA_STATE)?;
            people.extend(walkers(delta.npc_updates));
            for id in &delta.npc_removals {
                people.remove(id).context("the stream removed someone whom it never showed")?;
            }
            let walking = people.values().filter(|is_walking| **is_walking).count();
            tally.census.lock().iter_mut().for_each(|census| census.push((people.len(), walking)));
        }
    }
}

pub(crate) fn measure(args: &Args, server: &Server) -> Result<Figures> {
    eprintln!("joining {} spectators", args.spectators);
    let (port, tally, began) = (server.life_port()?, Tally::default(), Instant::now());
    let connect = |_| TcpStream::connect((Ipv4Addr::LOCALHOST, port));
    let streams = (0..args.spectators).map(connect).collect::<std::io::Result<Vec<_>>>()?;
    std::thread::scope(|scope| {
        let tally = &tally;
        let start = |(index, stream)| scope.spawn(move || spectate(stream, index == 0, tally));
        let mut spectators: Vec<_> = streams.iter().enumerate().map(start).collect();
        let mut wait = |is_over: &dyn Fn() -> bool| {
            while !is_over() {
                interrupt::check()?;
                if let Some(ended) = spectators.iter().position(|spectator| spectator.is_finished())
                {
                    spectators.swap_remove(ended).join().unwrap_or(Ok(()))?;
                    bail!("a spectator panicked");
                }
                std::thread::sleep(Duration::from_millis(10));
            }
            Ok(())
        };
        let is_joined = || tally.ready.load(Relaxed) == u64::from(args.spectators);
        let figures = wait(&|| is_joined() || began.elapsed() > JOIN_TIMEOUT).and_then(|()| {
            ensure!(is_joined(), "the spectators did not all get their full state");
            observe(args, server, tally, began.elapsed(), |seconds| {
                let end = Instant::now() + Duration::from_secs(seconds);
                wait(&|| Instant::now() >= end)
            })
        });
        // That ends their threads. One that has ended already needs no more.
        streams.iter().for_each(|stream| drop(stream.shutdown(Shutdown::Both)));
        figures
    })
}

fn observe(
    args: &Args,
    server: &Server,
    tally: &Tally,
    joining: Duration,
    mut wait_seconds: impl FnMut(u64) -> Result<()>,
) -> Result<Figures> {
    let take_census =
        || tally.census.lock().map(|mut census| std::mem::take(&mut *census)).unwrap_or_default();
    // A new town's people start one after another, over ten seconds.
    let warmup = u64::from(args.warmup_seconds) + 10;
    eprintln!("warming up for {warmup} s");
    wait_seconds(warmup)?;
    take_census();
    [&tally.deltas, &tally.bytes].iter().for_each(|count| count.store(0, Relaxed));
    let (before, used_before, began) =
        (server.metrics()?, Usage::of(server.pid())?, Instant::now());
    eprintln!("measuring for {} s", args.seconds);
    wait_seconds(args.seconds.into())?;
    let (after, used, seconds) =
        (server.metrics()?, Usage::of(server.pid())?, began.elapsed().as_secs_f64());

    let census = take_census();
    ensure!(!census.is_empty(), "no delta came while the town was measured");
    let shares = || census.iter().map(|&(living, walking)| walking as f64 / living as f64);
    let (people, cpu) = (f64::from(args.players), used.cpu_seconds_since(&used_before));
    let ticks = after.rise_since(&before, "truetick_ticks_total")?;
    let tick_ms = |quantile| {
        after
            .quantile_since(&before, "truetick_tick_seconds", quantile)
            .map(|it| round(it * 1e3, 2))
    };
    let each_second =
        |count: &AtomicU64| count.load(Relaxed) as f64 / f64::from(args.spectators) / seconds;
    Ok(vec![
        ("peer", json!("truetick")),
        ("workload", json!("town")),
        ("townsfolk", json!(args.players)),
        ("spectators", json!(args.spectators)),
        ("ticks_per_s", round(ticks / seconds, 2)),
        ("tick_p50_ms", tick_ms(0.5)?),
        ("tick_p99_ms", tick_ms(0.99)?),
        ("cpu_ms_per_tick", round(cpu * 1e3 / ticks, 2)),
        ("server_core_share", round(cpu / seconds, 2)),
        ("walking_share_least", round(shares().fold(1.0, f64::min), 3)),
        ("walking_share_mean", round(shares().sum::<f64>() / census.len() as f64, 3)),
        ("living_least", json!(census.iter().map(|(living, _)| living).min())),
        ("deltas_per_spectator_s", round(each_second(&tally.deltas), 2)),
        ("bytes_per_spectator_s", round(each_second(&tally.bytes), 0)),
        ("rss_mb", round(used.rss_kb / 1024.0, 1)),
        ("rss_kb_per_person", round(used.rss_kb / people, 2)),
        ("join_s", round(joining.as_secs_f64(), 1)),
        ("checkpoints", round(after.rise_since(&before, "truetick_checkpoints_total")?, 0)),
        ("version", json!(env!("CARGO_PKG_VERSION"))),
    ])
}
