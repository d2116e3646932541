//! `truetick audit`.

use super::data::Data;
use anyhow::ensure;
use serde_json::{Value, json};
use truetick_store::Total;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    data: Data,
    /// Print the totals and the discrepancies as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let audit = truetick_store::audit(&mut args.data.read()?)?;
    let moment = match &audit.zones[..] {
        [only] => format!("at tick {}", only.kept.end()),
        zones => format!("in {} zones", zones.len()),
    };
    let totals = audit.totals.iter().map(|(good, total)| (good.to_string(), *total));
    let discrepancies: Vec<_> = audit.discrepancies.iter().map(ToString::to_string).collect();
    if args.json {
        let row = |(good, Total { created, destroyed, held })| {
            (good, json!({ "created": created, "destroyed": destroyed, "held": held }))
        };
        let totals: Value = totals.map(row).collect();
        let (tick, characters) = (audit.zones.first().map(|it| it.kept.end()), audit.characters);
        let mut report = json!({
            "tick": tick, "characters": characters, "totals": totals, "discrepancies": discrepancies,
        });
        if audit.parcels > 0 {
            report["parcels"] = audit.parcels.into();
        }
        if audit.zones.len() > 1 {
            let ticks = audit.zones.iter().map(|zone| (zone.id.as_str(), zone.kept.end().0));
            report["zones"] = ticks.collect();
        }
        println!("{report}");
    } else {
        println!("{:<24} {:>12} {:>12} {:>12}", "", "created", "destroyed", "held");
        for (good, Total { created, destroyed, held }) in totals {
            println!("{good:<24} {created:>12} {destroyed:>12} {held:>12}");
        }
        if audit.parcels > 0 {
            println!("Messages in transit with goods: {}.", audit.parcels);
        }
        if audit.is_clean() {
            println!(
                "The ledger agrees with the world and every character ({}) {moment}.",
                audit.characters
            );
        }
    }
    ensure!(audit.is_clean(), "the ledger does not add up {moment}:\n{}", discrepancies.join("\n"));
    Ok(())
}
