//! What a Life-Itself `config.json` says, checked.

use super::json::Json;
use crate::problems::{Place, quoted, suggest};
use crate::tables::town::{DECAYS, GAINS, POINTS, STAY_HOURS, WEIGHTS};
use crate::zones::MAX_LOTS;
use std::ops::RangeInclusive;
use truetick_sim::content::{MAX_MAP_SIDE, MAX_NEEDS, MAX_POPULATION};

/// From a day that lasts most of a year, to an hour in each tick.
const TIME_SCALES: RangeInclusive<f64> = 0.01..=36_000.0;
/// Above this, even the fastest walk covers less than a cell in a world minute.
const LIVABLE_TIME_SCALE: f64 = 3_000.0;
/// The share of cells with a building, when the file gives only weights.
const USUAL_BUILT_SHARE: f64 = 0.15;
const MAX_KINDS: usize = 1_000;
/// Weights are kept in millionths.
const LEAST_WEIGHT: f64 = 0.000_001;

pub(super) struct Config {
    pub(super) settings: Settings,
    pub(super) needs: Vec<Need>,
    pub(super) buildings: Vec<Building>,
    /// Of all cells, from 0 to 1.
    pub(super) built_share: f64,
}

pub(super) struct Settings {
    /// World minutes to a real minute.
    pub(super) time_scale: f64,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) population: u32,
}

pub(super) struct Need {
    pub(super) name: String,
    pub(super) decay_per_hour: f64,
    pub(super) threshold: f64,
    pub(super) place: Place,
}

pub(super) struct Building {
    pub(super) name: String,
    pub(super) weight: f64,
    pub(super) satisfactions: Vec<Satisfaction>,
}

pub(super) struct Satisfaction {
    /// A place in the needs.
    pub(super) need: usize,
    pub(super) amount: f64,
    pub(super) hours: f64,
}

impl Config {
    pub(super) fn read(root: &Json) -> Option<Self> {
        let [settings, needs, buildings] =
            root.fields(["SimulationSettings", "Needs", "Buildings"], 3)?;
        let settings = settings.and_then(|settings| read_settings(&settings));
        let needs = needs.map(|needs| read_needs(&needs)).unwrap_or_default();
        let list = buildings?;
        let (buildings, built_share) = read_buildings(&list, &needs)?;
        let config = Self { settings: settings?, needs, buildings, built_share };
        // With a margin, since the count is left to chance.
        if config.expected_lots() > MAX_LOTS as f64 * 0.99 {
            let predicate = format!("would make about {:.0} buildings", config.expected_lots());
            list.refuse(predicate, format!("keep below {MAX_LOTS}, with a smaller world"));
        }
        Some(config)
    }

    pub(super) fn expected_lots(&self) -> f64 {
        f64::from(self.settings.width) * f64::from(self.settings.height) * self.built_share
    }

    /// The share of all cells that have a building for a need.
    pub(super) fn share_serving(&self, need: usize) -> f64 {
        let serves =
            |it: &&Building| it.satisfactions.iter().any(|s| s.need == need && s.amount > 0.0);
        let serving: f64 = self.buildings.iter().filter(serves).map(|it| it.weight).sum();
        self.built_share * serving / self.buildings.iter().map(|it| it.weight).sum::<f64>()
    }
}

fn read_settings(settings: &Json) -> Option<Settings> {
    let keys = [
        "TimeScale",
        "WorldWidth",
        "WorldHeight",
        "InitialNPCs",
        "SaveIntervalInSimMinutes",
        "IdleNextTick",
    ];
    let [scale, width, height, population, saving, idling] = settings.fields(keys, 4)?;
    if let Some(saving) = saving {
        saving.warn("is ignored", "the server saves the world as it runs");
    }
    if let Some(idling) = idling {
        idling.warn("is ignored", "idle people act as soon as a need falls below its threshold");
    }
    let time_scale = scale.as_ref().and_then(|scale| scale.number(TIME_SCALES));
    if let Some(scale) = scale.filter(|_| time_scale > Some(LIVABLE_TIME_SCALE)) {
        let help = format!("keep to {LIVABLE_TIME_SCALE}, or people may starve on their way");
        scale.warn("makes a short walk take hours", help);
    }
    let [width, height] = [width, height].map(|side| side?.whole(1..=MAX_MAP_SIDE));
    let population = population?.whole(0..=MAX_POPULATION)?;
    Some(Settings { time_scale: time_scale?, width: width?, height: height?, population })
}

fn read_needs(list: &Json) -> Vec<Need> {
    let mut needs: Vec<Need> = Vec::new();
    for entry in list.list(MAX_NEEDS) {
        let Some([name, decay, threshold]) = entry.fields(["Name", "DecayRate", "Threshold"], 3)
        else {
            continue;
        };
        let decay_per_hour = decay.and_then(|decay| decay.number(DECAYS)).unwrap_or_default();
        let threshold = threshold.and_then(|it| it.number(POINTS)).unwrap_or_default();
        let Some(name) = name.and_then(|name| name.name()) else { continue };
        if let Some(first) = needs.iter().find(|need| need.name == name) {
            let predicate = format!("repeats the need {} of {}", quoted(&name), first.place);
            entry.refuse(predicate, "rename or remove one of the two");
        }
        needs.push(Need { name, decay_per_hour, threshold, place: entry.place() });
    }
    needs
}

/// Also gives the share of cells that they stand on.
fn read_buildings(list: &Json, needs: &[Need]) -> Option<(Vec<Building>, f64)> {
    let keys = ["Name", "GenerationChance", "Weight", "Satisfactions"];
    let entries = list.list(MAX_KINDS);
    let rows: Vec<_> = entries.iter().filter_map(|it| Some((it, it.fields(keys, 1)?))).collect();
    let any_has = |key: usize| rows.iter().any(|(_, fields)| fields[key].is_some());
    let (by_chance, by_weight) = (any_has(1), any_has(2));

    let read = |(entry, [name, chance, weight, satisfactions]): &(&Json, [Option<Json>; 4])| {
        let satisfactions = satisfactions.as_ref().map(|it| read_satisfactions(it, needs));
        let weight = match (chance, weight) {
            (Some(chance), weight) => {
                if let Some(weight) = weight {
                    weight.warn("is ignored", "`GenerationChance` decides");
                }
                chance.number(0.0..=1.0)
            }
            (None, Some(weight)) if !by_chance => weight.number(WEIGHTS),
            (None, None) if !by_chance && !by_weight => {
                entry.warn("has neither `GenerationChance` nor `Weight`", "its weight is 1");
                Some(1.0)
            }
            _ => {
                let key = if by_chance { "GenerationChance" } else { "Weight" };
                entry.refuse(format!("has no `{key}`, as other buildings have"), "add it");
                None
            }
        };
        let (name, satisfactions) = (name.as_ref()?.name()?, satisfactions.unwrap_or_default());
        let weight = weight.map(|it| if it > 0.0 { it.max(LEAST_WEIGHT) } else { 0.0 })?;
        Some(Building { name, weight, satisfactions })
    };
    let buildings: Vec<_> = rows.iter().filter_map(read).collect();
    if buildings.len() < entries.len() {
        return None;
    }
    let total: f64 = buildings.iter().map(|building| building.weight).sum();
    if total == 0.0 {
        let help = "list one with a `GenerationChance` or `Weight` above 0";
        list.refuse("has no building that would stand anywhere", help);
        return None;
    }
    if by_chance && total > 1.0 + LEAST_WEIGHT {
        let predicate = format!("has chances that add up to {total:.2}");
        list.warn(predicate, "every cell gets a building, in those proportions");
    }
    Some((buildings, if by_chance { total.min(1.0) } else { USUAL_BUILT_SHARE }))
}

fn read_satisfactions(list: &Json, needs: &[Need]) -> Vec<Satisfaction> {
    let mut satisfactions: Vec<Satisfaction> = Vec::new();
    for entry in list.list(MAX_KINDS) {
        let Some(satisfaction) = read_satisfaction(&entry, needs) else { continue };
        if satisfactions.iter().any(|earlier| earlier.need == satisfaction.need) {
            entry.warn("is ignored", "an earlier one of this building names the same need");
        } else {
            satisfactions.push(satisfaction);
        }
    }
    satisfactions
}

fn read_satisfaction(entry: &Json, needs: &[Need]) -> Option<Satisfaction> {
    let [name, amount, hours] = entry.fields(["NeedName", "Amount", "TimeCostInHours"], 3)?;
    let hours = hours.and_then(|hours| hours.number(STAY_HOURS));
    let amount = amount.and_then(|stated| {
        let amount = stated.number(-1e9..=1e9)?;
        let held = amount.clamp(*GAINS.start(), *GAINS.end());
        if held != amount {
            stated.warn(format!("is cut to {held}"), "a need runs from 0 to 100");
        }
        Some(held)
    });
    Some(Satisfaction { need: find_need(&name?, needs)?, amount: amount?, hours: hours? })
}

/// Life-Itself runs with a satisfaction of no known need, so that is a warning and no problem.
fn find_need(stated: &Json, needs: &[Need]) -> Option<usize> {
    let name = stated.name()?;
    let loosely = |name: &str| name.trim().to_lowercase();
    let exact = needs.iter().position(|need| need.name == name);
    let found = exact.or(needs.iter().position(|need| loosely(&need.name) == loosely(&name)));
    if found.is_none() {
        let known: Vec<_> = needs.iter().map(|need| need.name.as_str()).collect();
        let predicate = format!("names the unknown need {}, so it is left out", quoted(&name));
        stated.warn(predicate, suggest(&name, &known).unwrap_or("add it to `Needs`".into()));
    }
    found
}
