//! Portals on Tiled maps. They are read and checked, but nobody travels through them yet.

use super::placements::on_open_ground;
use crate::catalog::{Catalog, ZONES};
use crate::problems::{Place, Problem, Report, quoted};
use crate::tiled::{Map, Names, Object};
use std::collections::BTreeMap;
use std::path::Path;
use truetick_sim::content::{Content, MAX_MAP_SIDE};
use truetick_sim::{Area, Pos, UNIT, ZoneId};

struct Portal {
    /// A zone's id, or the name of its map file.
    destination: String,
    /// Without one, it leads to the zone's start.
    arrival: Option<Pos>,
    place: Place,
    may_be_skipped: bool,
}

#[derive(Default)]
pub(super) struct Portals {
    portals: Vec<Portal>,
    zones_by_map_name: BTreeMap<String, ZoneId>,
}

/// The zone whose map is being read.
pub(super) struct Origin<'a> {
    pub(super) zone: &'a str,
    pub(super) map_path: &'a str,
    pub(super) skips_bad_objects: bool,
}

impl Portals {
    pub(super) fn read(&mut self, map: &Map, origin: &Origin, names: &Names, report: &Report) {
        self.zones_by_map_name.entry(map_name(origin.map_path)).or_insert(origin.zone.into());
        let objects = map.objects.iter().filter(|object| object.is_of(&names.portal_class));
        self.portals.extend(objects.filter_map(|it| report.keep(portal(it, origin, names))));
    }

    /// Once every zone is read.
    pub(super) fn check(&self, content: &Content, catalog: &Catalog, report: &Report) {
        let skipped = Report::default();
        for portal in &self.portals {
            let report = if portal.may_be_skipped { &skipped } else { report };
            let Portal { destination, place, .. } = portal;
            let id = catalog.find(ZONES, destination, "this portal", place).or_else(|unknown| {
                self.zones_by_map_name.get(&map_name(destination)).cloned().ok_or(unknown)
            });
            if let Some(id) = report.keep(id)
                && let (Some(zone), Some(arrival)) = (content.zones.get(&id), portal.arrival)
            {
                let what = format!("this portal's arrival in `{id}`");
                on_open_ground(Area::point(arrival), &what, place, &zone.walls, report);
            }
        }
        report.warn_of_skipped(skipped);
        if let Some(first) = self.portals.first() {
            let cause = "portals are checked, but players cannot travel through them yet";
            report.warn(first.place.problem(cause, "they stay in the start zone"));
        }
    }
}

fn map_name(path: &str) -> String {
    Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn portal(object: &Object, origin: &Origin, names: &Names) -> Result<Portal, Problem> {
    let Names { portal_zone_property, portal_x_property, portal_y_property, .. } = names;
    let place = object.place.clone();
    let stated_zone = object.properties.get(portal_zone_property);
    let x = coordinate(object, portal_x_property)?;
    let arrival = match (x, coordinate(object, portal_y_property)?) {
        (Some(x), Some(y)) => Some(Pos { x, y }),
        (None, None) if stated_zone.is_some() => None,
        _ => {
            let help = format!(
                "give it `{portal_zone_property}`, or both `{portal_x_property}` and \
                 `{portal_y_property}`, or all three"
            );
            return Err(place.problem("this portal does not say where it leads", help));
        }
    };
    let destination = stated_zone.unwrap_or(origin.zone).into();
    Ok(Portal { destination, arrival, place, may_be_skipped: origin.skips_bad_objects })
}

fn coordinate(object: &Object, property: &str) -> Result<Option<i32>, Problem> {
    let Some(text) = object.properties.get(property) else { return Ok(None) };
    let units = text.parse().ok().filter(|units| (0.0..=f64::from(MAX_MAP_SIDE)).contains(units));
    let units: f64 = units.ok_or_else(|| {
        let cause = format!("the property `{property}` cannot be {}", quoted(text));
        object.place.problem(cause, format!("write a number of tiles from 0 to {MAX_MAP_SIDE}"))
    })?;
    Ok(Some((units * f64::from(UNIT)).round() as i32))
}
