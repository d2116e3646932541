//! `truetick trace`.

use super::{Data, ZONE};
use anyhow::ensure;
use std::collections::BTreeSet;
use std::io::Write;
use truetick_sim::{EntityId, Good, Place, StackId, Tick, Transfer};
use truetick_store::{Sqlite, each_transfer};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    data: Data,
    /// A stack (item-12), a character for its gold (player-3), or an item's id for all of its kind
    subject: String,
    /// With a character: follow this kind of item instead of gold
    #[arg(long, value_name = "ID")]
    item: Option<String>,
    /// One JSON object to a line
    #[arg(long)]
    json: bool,
}

type Entry = (Tick, Transfer);

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let mut store = args.data.read()?;
    let holder = args.subject.parse::<EntityId>().ok();
    ensure!(
        holder.is_some() || args.item.is_none(),
        "--item goes with a character, such as player-3"
    );
    let entries = if let Some(holder) = holder {
        let good = args.item.as_deref().map_or(Good::Gold, |item| Good::Item(item.into()));
        find(&mut store, |it| it.good == good && places(it).any(|place| place.holder == holder))?
    } else if let Ok(stack) = args.subject.parse() {
        lineage(&mut store, stack)?
    } else {
        find(&mut store, |it| it.good.to_string() == args.subject)?
    };
    let (oldest, last) = truetick_store::kept_ticks(&mut store, ZONE)?.into_inner();
    ensure!(
        !entries.is_empty(),
        "the ledger has nothing on {} in the kept ticks, {oldest} to {last}",
        args.subject
    );
    if oldest > Tick(0) {
        eprintln!("History up to tick {oldest} has been pruned.");
    }
    let mut out = std::io::stdout().lock();
    for (tick, Transfer { good, quantity, from, to, cause }) in entries {
        let (good, cause) = (good.to_string(), serde_json::json!(cause));
        if args.json {
            let line = serde_json::json!({ "tick": tick, "good": good, "quantity": quantity, "from": from, "to": to, "cause": cause });
            writeln!(out, "{line}")?;
        } else {
            let (from, to, cause) =
                (name(from, "created"), name(to, "destroyed"), cause.as_str().unwrap_or_default());
            writeln!(out, "tick {tick}: {quantity} {good}, {from} -> {to} ({cause})")?;
        }
    }
    Ok(())
}

fn name(place: Option<Place>, nowhere: &str) -> String {
    match place {
        Some(Place { holder, stack: Some(stack) }) => format!("{holder} [{stack}]"),
        Some(Place { holder, stack: None }) => holder.to_string(),
        None => nowhere.into(),
    }
}

fn places(transfer: &Transfer) -> impl Iterator<Item = Place> {
    transfer.from.into_iter().chain(transfer.to)
}

fn find(
    store: &mut Sqlite,
    is_wanted: impl Fn(&Transfer) -> bool,
) -> truetick_store::Result<Vec<Entry>> {
    let mut found = Vec::new();
    each_transfer(store, ZONE, |tick, transfer| {
        found.extend(is_wanted(transfer).then(|| (tick, transfer.clone())))
    })?;
    Ok(found)
}

/// Stacks split and merge, so this follows one back to where its items came from, and forward to
/// wherever they went.
fn lineage(store: &mut Sqlite, stack: StackId) -> truetick_store::Result<Vec<Entry>> {
    let own = find(store, |it| places(it).any(|place| place.stack == Some(stack)))?;
    let Some((_, first)) = own.first() else { return Ok(own) };
    let kind = find(store, |it| it.good == first.good)?;

    let mut related = BTreeSet::new();
    let mut follow = |steps: &mut dyn Iterator<Item = (usize, Option<Place>, Option<Place>)>| {
        let mut stacks = BTreeSet::from([stack]);
        for (index, near, far) in steps {
            if near.and_then(|place| place.stack).is_some_and(|stack| stacks.contains(&stack)) {
                related.insert(index);
                stacks.extend(far.and_then(|place| place.stack));
            }
        }
    };
    follow(&mut kind.iter().enumerate().map(|(index, (_, it))| (index, it.from, it.to)));
    follow(&mut kind.iter().enumerate().rev().map(|(index, (_, it))| (index, it.to, it.from)));
    Ok(related.into_iter().map(|index| kind[index].clone()).collect())
}
