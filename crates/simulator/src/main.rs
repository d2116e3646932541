//! The simulator's command line.

use std::error::Error;
use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;
use truetick_sim::RULES_VERSION;
use truetick_simulator::{Tally, run, run_cluster, write_fixture};

const USAGE: &str = "usage: truetick-simulator SEED
       truetick-simulator --seeds FIRST..END     (END is not run)
       truetick-simulator fixture [--replace]    writes the fixture of today's rules version";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let result = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["fixture"] => fixture(false),
        ["fixture", "--replace"] => fixture(true),
        ["--seeds", seeds] | [seeds] => parse_seeds(seeds).ok_or(USAGE.into()).and_then(run_seeds),
        _ => Err(USAGE.into()),
    };
    result
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn parse_seeds(text: &str) -> Option<Range<u64>> {
    let seeds = match text.split_once("..") {
        Some((first, end)) => first.parse().ok()?..end.parse().ok()?,
        None => text.parse().ok().and_then(|seed: u64| Some(seed..seed.checked_add(1)?))?,
    };
    Some(seeds).filter(|seeds| !seeds.is_empty())
}

fn run_seeds(seeds: Range<u64>) -> Result<(), Box<dyn Error>> {
    let (count, mut failures, mut total) = (seeds.end - seeds.start, 0, Tally::default());
    for seed in seeds {
        match run(seed, None).and_then(|alone| Ok([alone, run_cluster(seed, None)?])) {
            Ok(tallies) => tallies.into_iter().for_each(|tally| total.add(tally)),
            Err(failure) => {
                eprintln!("{failure}");
                failures += 1;
            }
        }
    }
    println!("{total}{} of {count} seeds passed", count - failures);
    if failures == 0 { Ok(()) } else { Err(format!("{failures} failed").into()) }
}

fn fixture(may_replace: bool) -> Result<(), Box<dyn Error>> {
    let name = format!("truetick/tests/fixtures/rules-{RULES_VERSION}");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(name);
    if folder.exists() {
        if !may_replace {
            let advice = "raise RULES_VERSION or, if no release has this version, add --replace";
            return Err(format!("{} exists: {advice}", folder.display()).into());
        }
        std::fs::remove_dir_all(&folder)?;
    }
    write_fixture(&folder)?;
    println!("Wrote {}", folder.display());
    Ok(())
}
