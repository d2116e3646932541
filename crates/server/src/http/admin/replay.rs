//! `/api/admin/replay`.

use super::calendar::{Calendar, newest_shown};
use super::params::{missing, player_id};
use super::recording::{Frame, Recording};
use super::snapshot::{on_snapshot, unreadable};
use crate::history::{ensure_kept, zone_named};
use crate::http::app::App;
use crate::http::failure::Failure;
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use truetick_sim::Tick;
use truetick_store::{histories, history_of};

const DEFAULT_WINDOW_TICKS: u32 = 600;
const MAX_WINDOW_TICKS: u32 = 3_000;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ReplayQuery {
    /// Default the start zone. It may be a service, an instance, or one that has retired.
    zone_id: Option<String>,
    /// The window's first tick. Without it or `fromMs`, the window ends with the newest tick.
    from_tick_id: Option<u64>,
    /// Begin at the kept tick that is nearest to this time, in milliseconds since 1970.
    from_ms: Option<u64>,
    /// From 1 to 3000. Default 600.
    ticks: Option<u32>,
    /// List this player's intents, and what happened to them.
    player_id: Option<String>,
}

/// A window of history that ran again, and agreed with every stored hash.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Replay {
    zone_id: String,
    /// The zone's, today.
    tick_rate: u32,
    oldest_tick_id: u64,
    newest_tick_id: u64,
    /// About when the first frame was, in milliseconds since 1970.
    from_ms: u64,
    /// Whether the window ends early, because the answer grew too large.
    is_cut: bool,
    /// One for each tick that these rules wrote. The first has everything.
    frames: Vec<Frame>,
}

pub(super) async fn replay(app: Arc<App>, query: ReplayQuery) -> Result<Replay, Failure> {
    let ticks = query.ticks.unwrap_or(DEFAULT_WINDOW_TICKS);
    if !(1..=MAX_WINDOW_TICKS).contains(&ticks) {
        return Err(Failure::bad_request(format!("ticks must be from 1 to {MAX_WINDOW_TICKS}")));
    }
    let followed = query.player_id.as_deref().map(player_id).transpose()?;
    let name = query.zone_id.unwrap_or_else(|| app.content().start_zone.to_string());
    let shown = newest_shown(&app, &name.as_str().into()).await;
    let (now_ms, rate) = (app.node.now_ms(), app.content().tick_rate(&name.as_str().into()));
    on_snapshot(&app, move |store| {
        // All are read only to say which there are.
        let named = history_of(store, &name.as_str().into()).map_err(unreadable)?;
        let zones =
            named.map_or_else(|| histories(store), |it| Ok(vec![it])).map_err(unreadable)?;
        let zone = zone_named(&zones, Some(&name)).map_err(|it| missing(it.to_string()))?;
        let calendar = Calendar::of(store, zone, rate, shown, now_ms).map_err(unreadable)?;
        let newest = calendar.newest;
        // The oldest is a state, and not a tick to run.
        let oldest = zone.kept.start().after(1);
        let from = match (query.from_tick_id, query.from_ms) {
            (Some(_), Some(_)) => return Err(Failure::bad_request("give fromTickId or fromMs")),
            (Some(tick), None) => Tick(tick),
            (None, Some(ms)) => calendar.tick_at(ms),
            (None, None) => Tick(newest.since(Tick(u64::from(ticks) - 1))).max(oldest),
        };
        ensure_kept(zone, from).map_err(|it| missing(it.to_string()))?;
        let from = from.min(newest).max(oldest);
        let (window, mut recording) =
            (from..=from.after(ticks - 1).min(newest), Recording::new(followed));
        let replayed = truetick_store::replay_watching(
            store,
            zone.number,
            window,
            &mut |world, inputs, outcome| {
                recording.add(world, inputs, outcome, calendar.time_of(outcome.tick))
            },
        )
        .map_err(unreadable)?;
        let Some(first) = recording.frames.first().map(|frame| Tick(frame.tick_id)) else {
            let writer =
                replayed.unverifiable.first().map(|it| format!(": truetick {} did", it.version));
            let writer = writer.unwrap_or_default();
            let message = format!(
                "those ticks cannot run again, since these rules wrote none of them{writer}"
            );
            return Err(Failure(StatusCode::CONFLICT, "unverifiable", message));
        };
        Ok(Replay {
            zone_id: name,
            tick_rate: rate.per_second(),
            oldest_tick_id: oldest.0,
            newest_tick_id: newest.0,
            from_ms: calendar.time_of(first),
            is_cut: recording.is_cut,
            frames: recording.frames,
        })
    })
    .await
}
