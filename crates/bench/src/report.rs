//! The figures of a run.

use crate::args::{Args, Workload};
use crate::bots::Totals;
use crate::metrics::Metrics;
use crate::probe::Observations;
use crate::process::Usage;
use crate::scenario::Scenario;
use anyhow::{Result, ensure};
use serde_json::{Value, json};
use std::io::Write;
use std::time::{Duration, Instant};

/// Of a server that the benchmark started.
pub(crate) struct ServerSample {
    pub(crate) metrics: Metrics,
    pub(crate) usage: Usage,
}

/// Everything that is counted, at one moment.
pub(crate) struct Sample {
    pub(crate) at: Instant,
    pub(crate) server: Option<ServerSample>,
    /// `None` off Linux.
    pub(crate) load: Option<Usage>,
    pub(crate) bots: Totals,
}

pub(crate) struct Run {
    /// The server before anyone joined.
    pub(crate) idle: Option<ServerSample>,
    pub(crate) joining: Duration,
    pub(crate) before: Sample,
    pub(crate) after: Sample,
    pub(crate) observed: Observations,
}

pub(crate) type Figures = Vec<(&'static str, Value)>;

/// What could not be measured is `null`.
pub(crate) fn round(value: f64, digits: i32) -> Value {
    let scale = 10_f64.powi(digits);
    if digits == 0 && value.is_finite() {
        json!(value.round() as i64)
    } else {
        json!((value * scale).round() / scale)
    }
}

pub(crate) fn figures(args: &Args, scenario: Scenario, run: &Run) -> Result<Figures> {
    let Run { idle, before, after, .. } = run;
    let seconds = (after.at - before.at).as_secs_f64();
    let mut figures = vec![
        ("peer", json!("truetick")),
        ("workload", json!(scenario.name())),
        ("players", json!(after.bots.playing)),
        ("codec", json!(args.codec)),
        ("sync", json!(args.sync)),
    ];
    if let (Some(idle), Some(first), Some(last)) = (idle, &before.server, &after.server) {
        figures.extend(of_the_server([idle, first, last], args.players.into(), seconds)?);
        if matches!(scenario, Scenario::Volleys) {
            figures.push(("projectiles", round(last.metrics.gauge("truetick_projectiles")?, 0)));
        }
        if matches!(scenario, Scenario::Battle) {
            let rate = |name| {
                last.metrics.rise_since(&first.metrics, name).map(|it| round(it / seconds, 0))
            };
            figures.extend([
                ("hits_per_s", rate("truetick_hits_total")?),
                ("script_hooks_per_s", rate("truetick_script_hooks_total")?),
                ("pickups_per_s", rate("truetick_pickups_total")?),
                ("chats_per_s", round((after.bots.chats - before.bots.chats) as f64 / seconds, 0)),
            ]);
        }
    }
    figures.extend(of_the_bots(run, seconds));
    figures.push(("version", json!(env!("CARGO_PKG_VERSION"))));
    Ok(figures)
}

fn of_the_server(
    [idle, before, after]: [&ServerSample; 3],
    players: f64,
    seconds: f64,
) -> Result<Figures> {
    let rise = |name| after.metrics.rise_since(&before.metrics, name);
    let milliseconds = |name, quantile| {
        let seconds = after.metrics.quantile_since(&before.metrics, name, quantile);
        seconds.map(|seconds| round(seconds * 1000.0, 2))
    };
    let ticks = rise("truetick_ticks_total")?;
    ensure!(ticks > 0.0, "the server ran no tick while it was measured");
    let zones = after.metrics.gauge("truetick_zones")?.max(1.0);
    let (idle, before, after) = (&idle.usage, &before.usage, &after.usage);
    let (cpu, kernel) =
        (after.cpu_seconds_since(before), after.system_seconds - before.system_seconds);
    // In `matches` a tick is that of one small zone.
    let player_ticks = players * ticks / zones;
    // Version 0.1 does not count it.
    let serial = rise("truetick_serial_seconds_total").unwrap_or(f64::NAN);
    let in_view = rise("truetick_visible_total")? / rise("truetick_views_total")?;
    Ok(vec![
        ("cpu_us_per_player_tick", round(cpu * 1e6 / player_ticks, 1)),
        ("tick_p50_ms", milliseconds("truetick_tick_seconds", 0.5)?),
        ("tick_p99_ms", milliseconds("truetick_tick_seconds", 0.99)?),
        ("step_ms", round(rise(r#"truetick_phase_seconds_sum{phase="step"}"#)? * 1e3 / ticks, 2)),
        ("serial_us_per_player_tick", round(serial * 1e6 / player_ticks, 1)),
        ("commit_p50_ms", milliseconds("truetick_commit_seconds", 0.5)?),
        ("commit_p99_ms", milliseconds("truetick_commit_seconds", 0.99)?),
        ("rss_kb_per_player", round((after.rss_kb - idle.rss_kb) / players, 1)),
        ("rss_mb", round(after.rss_kb / 1024.0, 1)),
        ("idle_rss_mb", round(idle.rss_kb / 1024.0, 1)),
        ("server_core_share", round(cpu / seconds, 2)),
        ("server_kernel_share", round(kernel / cpu, 2)),
        ("server_wait_share", round(after.wait_seconds_since(before) / seconds, 2)),
        ("moves_per_player_s", round(rise("truetick_intents_total")? / players / seconds, 2)),
        ("others_in_view", round(in_view - 1.0, 1)),
        ("zones", round(zones, 0)),
        ("ticks", round(ticks, 0)),
        ("checkpoints", round(rise("truetick_checkpoints_total")?, 0)),
    ])
}

fn of_the_bots(Run { joining, before, after, observed, .. }: &Run, seconds: f64) -> Figures {
    let received = |count: fn(&Totals) -> u64| (count(&after.bots) - count(&before.bots)) as f64;
    let per_player_second = |count| received(count) / after.bots.playing as f64 / seconds;
    let per_counting_bot =
        |count| round(received(count) / after.bots.counted.1 as f64 / seconds, 0);
    let per_probe_snapshot = |count: u64| round(count as f64 / observed.snapshots as f64, 0);
    let mut waits = observed.waits.clone();
    waits.sort_unstable();
    let wait_ms = |percent: usize| {
        waits
            .get(waits.len() * percent / 100)
            .map_or(Value::Null, |it| round(it.as_secs_f64() * 1e3, 0))
    };
    let load = after
        .load
        .as_ref()
        .zip(before.load.as_ref())
        .map_or(f64::NAN, |(now, then)| now.cpu_seconds_since(then));
    vec![
        ("bytes_per_player_s", round(per_player_second(|it| it.bytes), 0)),
        ("bytes_of_moves", per_counting_bot(|it| it.counted.0.block_bytes[0])),
        ("bytes_of_details", per_counting_bot(|it| it.counted.0.block_bytes[1])),
        ("bytes_of_confirmations", per_counting_bot(|it| it.counted.0.block_bytes[2])),
        ("bytes_of_sections", per_counting_bot(|it| it.counted.0.block_bytes[3])),
        ("bytes_of_events", per_counting_bot(|it| it.counted.0.event_bytes)),
        ("updates_per_client_s", round(per_player_second(|it| it.snapshots), 2)),
        ("confirmation_p50_ms", wait_ms(50)),
        ("confirmation_p99_ms", wait_ms(99)),
        ("load_core_share", round(load / seconds, 2)),
        ("sdk_others_seen", per_probe_snapshot(observed.seen)),
        ("sdk_others_moving", per_probe_snapshot(observed.moved)),
        ("sdk_farthest", round(observed.farthest_units, 2)),
        ("sdk_view_hashes_verified", round(received(|it| it.verified), 0)),
        ("sdk_failed_intents", round(received(|it| it.failed_intents), 0)),
        ("dropped", json!(after.bots.dropped)),
        ("refused", json!(after.bots.refused)),
        ("join_s", round(joining.as_secs_f64(), 1)),
    ]
}

/// Reasons to distrust the other figures.
fn caveat(args: &Args, name: &str, value: f64) -> Option<&'static str> {
    match name {
        "updates_per_client_s" if value < 0.98 * f64::from(args.tick_rate) => {
            Some("bytes a second are understated")
        }
        "moves_per_player_s"
            if value < 9.8 && !args.clicks && !matches!(args.workload, Workload::Idle) =>
        {
            Some("the server ran less than the whole load")
        }
        "server_wait_share" if value > 0.05 => Some("tick times include waiting for the core"),
        "load_core_share" if value > 0.9 => Some("the bots are the limit, not the server"),
        "dropped" if value > 0.0 => Some("figures for a player count those who were gone"),
        "checkpoints" if value == 0.0 => Some("their cost is not in the figures"),
        _ => None,
    }
}

pub(crate) fn print(args: &Args, figures: &Figures) -> Result<()> {
    for (name, value) in figures {
        if let Some(caveat) = value.as_f64().and_then(|value| caveat(args, name, value)) {
            eprintln!("warning: {name} is {value}, so {caveat}");
        }
    }
    // By hand, since a JSON map would sort its keys.
    let lines = figures.iter().map(|(name, value)| match value.as_str() {
        _ if args.json => format!("\"{name}\":{value}"),
        Some(text) => format!("{name:26}{text}"),
        None => format!("{name:26}{value}"),
    });
    let lines: Vec<_> = lines.collect();
    let text = if args.json { format!("{{{}}}", lines.join(",")) } else { lines.join("\n") };
    Ok(writeln!(std::io::stdout(), "{text}")?)
}
