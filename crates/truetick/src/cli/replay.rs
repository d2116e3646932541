//! `truetick replay`.

use super::{Data, ZONE};
use anyhow::{Context, ensure};
use serde_json::{Value, json};
use std::io::Write;
use std::process::ExitCode;
use std::time::Instant;
use truetick_protocol::Hash;
use truetick_sim::{EntityId, Input, Intent, Outcome, TICKS_PER_SECOND, Tick, Verdict, World};

/// Nothing disagreed, but some ticks were written under other rules.
const UNVERIFIABLE: u8 = 3;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    data: Data,
    /// The first tick to verify [default: the oldest kept]
    #[arg(long, value_name = "TICK")]
    from: Option<u64>,
    /// The last tick to verify [default: the newest]
    #[arg(long, value_name = "TICK")]
    to: Option<u64>,
    /// Print the world after this tick, as JSON
    #[arg(long, value_name = "TICK", conflicts_with_all = ["from", "to", "player"])]
    at: Option<u64>,
    /// Print one entity instead of the world, after --at or the window's last tick
    #[arg(long, value_name = "ID", conflicts_with = "player")]
    entity: Option<EntityId>,
    /// List this player's intents and their outcomes, one JSON object to a line
    #[arg(long, value_name = "ID")]
    player: Option<EntityId>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut store = args.data.read()?;
    let kept = truetick_store::kept_ticks(&mut store, ZONE)?;
    let from = args.at.or(args.from).map_or(*kept.start(), Tick);
    let to = args.at.or(args.to).map_or(*kept.end(), Tick);
    for tick in [from, to] {
        ensure!(
            kept.contains(&tick),
            "tick {tick} is not kept: there are ticks {} to {}",
            kept.start(),
            kept.end()
        );
    }
    ensure!(from <= to, "--from {from} is after --to {to}");

    let (mut out, mut written, began) = (std::io::stdout().lock(), Ok(()), Instant::now());
    let replayed = truetick_store::replay(&mut store, ZONE, from..=to, |inputs, outcome| {
        if let (Some(player), Ok(())) = (args.player, &written) {
            written =
                intents_of(player, inputs, outcome).try_for_each(|line| writeln!(out, "{line}"));
        }
    })?;
    written?;
    let prints_state = args.at.is_some() || args.entity.is_some();
    if let Some(world) = replayed.world.as_ref().filter(|_| prints_state) {
        writeln!(out, "{:#}", state(world, args.entity)?)?;
    }

    let seconds = began.elapsed().as_secs_f64();
    let speed = replayed.verified as f64 / f64::from(TICKS_PER_SECOND) / seconds;
    let verdict = format!(
        "Ticks {from} to {to}: {} ran again and every hash agrees ({seconds:.2} s, {speed:.0} times real time)",
        replayed.verified
    );
    if prints_state || args.player.is_some() {
        eprintln!("{verdict}")
    } else {
        writeln!(out, "{verdict}")?
    }
    for run in &replayed.unverifiable {
        eprintln!(
            "Ticks {} to {} cannot be verified: other rules wrote them",
            run.start(),
            run.end()
        );
    }
    let is_whole = replayed.unverifiable.is_empty() && (replayed.world.is_some() || !prints_state);
    Ok(if is_whole { ExitCode::SUCCESS } else { ExitCode::from(UNVERIFIABLE) })
}

fn intents_of<'a>(
    player: EntityId,
    inputs: &'a [Input],
    outcome: &'a Outcome,
) -> impl Iterator<Item = Value> + 'a {
    let line = |(intent, verdict): (&Intent, &Verdict)| {
        json!({
            "tick": outcome.tick,
            "logicalIndex": verdict.answer.stamp.index,
            "position": verdict.position,
            "action": intent.action,
            "success": verdict.answer.refusal.is_none(),
            "reason": verdict.answer.refusal.as_ref().map(|refusal| refusal.code()),
            "repeated": verdict.repeated,
        })
    };
    let judged = inputs.iter().filter_map(Input::intent).zip(&outcome.verdicts);
    judged.filter(move |(intent, _)| intent.actor == player).map(line)
}

fn state(world: &World, only: Option<EntityId>) -> anyhow::Result<Value> {
    let head = world.head();
    let mut state = json!({ "zone": head.zone, "tick": head.tick, "stateHash": Hash(head.hash) });
    if let Some(id) = only {
        let entity = world
            .entity(id)
            .with_context(|| format!("{id} is not in the world at tick {}", head.tick))?;
        (state["id"], state["entity"]) = (json!(id), json!(entity));
    } else {
        state["entities"] =
            world.entities().map(|(id, entity)| (id.to_string(), json!(entity))).collect();
    }
    Ok(state)
}
