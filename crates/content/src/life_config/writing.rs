//! A checked `config.json`, written as the files of a world folder.

use super::config::Config;
use crate::catalog::id_from_name;
use crate::toml_text::toml_string;
use truetick_sim::content::MAX_SPEED;
use truetick_sim::{TENTHS_IN_SECOND, UNIT};

const ZONE: &str = "town";
const SECONDS_PER_DAY: f64 = 86_400.0;
/// People walk at least so many cells in a world hour.
const LEAST_CELLS_PER_HOUR: f64 = 60.0;
/// The way between two buildings for the rarest need takes at most an hour divided by this.
const TRIPS_PER_HOUR: f64 = 6.0;
/// A guess at how often someone enters a building in a day.
const VISITS_PER_PERSON: f64 = 6.0;
/// Leaves room for a number that tells two ids apart.
const MAX_STEM_BYTES: usize = 56;

pub(super) fn world_toml(config: &Config, seed: u64) -> String {
    let settings = &config.settings;
    format!(
        "name = \"Life Itself\"\n\
         seed = {seed}\n\
         \n\
         [zones.{ZONE}]\n\
         generate = {{ width = {}, height = {} }}\n\
         \n\
         [zones.{ZONE}.town]\n\
         population = {}\n\
         generate = {{ building_percent = {}, district_size = 50 }}\n\
         \n\
         [clock]\n\
         day_seconds = {:.1} # {} world minutes to a real minute\n\
         \n\
         [life]\n\
         speed = {:.1} # cells in a real second\n",
        settings.width,
        settings.height,
        settings.population,
        (config.built_share * 1e10).round() / 1e8,
        SECONDS_PER_DAY / settings.time_scale,
        settings.time_scale,
        speed(config),
    )
}

/// In units a second: quick enough that walking takes little of a world day.
fn speed(config: &Config) -> f64 {
    let shares = (0..config.needs.len()).map(|need| config.share_serving(need));
    let rarest = shares.filter(|share| *share > 0.0).fold(1.0, f64::min);
    let longest_side = f64::from(config.settings.width.max(config.settings.height));
    let trip = rarest.sqrt().recip().min(longest_side);
    let cells_per_hour = LEAST_CELLS_PER_HOUR.max(trip * TRIPS_PER_HOUR);
    let fastest = f64::from(MAX_SPEED.0 * TENTHS_IN_SECOND) / f64::from(UNIT);
    (cells_per_hour * config.settings.time_scale / 3_600.0).clamp(1.0, fastest)
}

pub(super) fn town_toml(config: &Config) -> String {
    let need_ids = ids(config.needs.iter().map(|need| &need.name), "need");
    let building_ids = ids(config.buildings.iter().map(|building| &building.name), "building");
    let visits = f64::from(config.settings.population) * VISITS_PER_PERSON;
    let visits_per_day = (visits / config.expected_lots().max(1.0)).ceil().max(1.0);
    let mut tables = Vec::new();
    for (need, id) in config.needs.iter().zip(&need_ids) {
        let (name, decay, threshold) =
            (toml_string(&need.name), need.decay_per_hour, need.threshold);
        tables.push(format!(
            "[needs.{id}]\nname = {name}\ndecay_per_hour = {decay}\nthreshold = {threshold}\n"
        ));
    }
    for (building, id) in config.buildings.iter().zip(&building_ids) {
        let rows = building.satisfactions.iter().map(|it| {
            let (need, amount, hours) = (&need_ids[it.need], it.amount, it.hours);
            format!("  {{ need = \"{need}\", amount = {amount}, hours = {hours} }},\n")
        });
        tables.push(format!(
            "[buildings.{id}]\nname = {}\nweight = {}\nvisits_per_day = {visits_per_day}\n\
             satisfies = [\n{}]\n",
            toml_string(&building.name),
            building.weight,
            rows.collect::<String>()
        ));
    }
    tables.join("\n")
}

/// One for each name, all different, and fit to stand in a table's header without quotes.
fn ids<'a>(names: impl Iterator<Item = &'a String>, fallback: &str) -> Vec<String> {
    let mut ids: Vec<String> = Vec::new();
    for name in names {
        let plain = deunicode::deunicode_with_tofu(name, " ").replace('.', " ");
        let mut stem = id_from_name(&plain);
        stem.truncate(MAX_STEM_BYTES);
        let stem = if stem.is_empty() { fallback } else { &stem };
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let free = [stem.to_owned()].into_iter().chain(numbered).find(|id| !ids.contains(id));
        ids.extend(free);
    }
    ids
}
