//! Whether a player can walk into the regions that `reach` objectives name.

use super::reach::Reach;
use crate::catalog::{Catalog, QUESTS};
use crate::problems::Report;
use std::cell::LazyCell;
use truetick_sim::content::{Content, Objective, Quest};
use truetick_sim::{Area, RegionId, VecMap};

/// Of the best part of a region.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    AllWall,
    WalledOff,
    OnFoot,
}

/// These are warnings, since a script may teleport a player there.
pub(crate) fn check_goals(content: &Content, catalog: &Catalog, report: &Report) {
    if !report.is_clean() {
        return;
    }
    let access = access_to_goals(content);
    for (id, quest) in &content.quests {
        let Some(place) = catalog.place(QUESTS, id.as_str()) else { continue };
        for region in goals(quest) {
            let reason = match access[region] {
                Access::AllWall => "has no walkable cell",
                Access::WalledOff => "cannot be reached on foot from the start or a portal",
                Access::OnFoot => continue,
            };
            let cause =
                format!("the quest `{id}` cannot be finished: the region `{region}` {reason}");
            report.warn(place.problem(cause, "open a way into the region, or move it"));
        }
    }
}

fn goals(quest: &Quest) -> impl Iterator<Item = &RegionId> {
    quest.objectives.iter().filter_map(|objective| match objective {
        Objective::Reach { region } => Some(region),
        _ => None,
    })
}

fn access_to_goals(content: &Content) -> VecMap<&RegionId, Access> {
    let all_goals = content.quests.values().flat_map(goals);
    let mut access: VecMap<_, _> = all_goals.map(|region| (region, Access::AllWall)).collect();
    for (id, zone) in &content.maps {
        let portals = content.maps.values().flat_map(|other| &other.portals);
        let arrivals =
            portals.filter(|it| it.zone.as_str() == id.as_str()).filter_map(|it| it.arrival);
        let entries = arrivals.map(Area::point).chain([zone.start]);
        let reach = LazyCell::new(|| Reach::from_areas(&zone.walls, entries));
        let is_open_field = zone.walls.blocked_count() == 0;
        for region in &zone.regions {
            let Some(best) = access.get_mut(&region.id) else { continue };
            for cell in zone.walls.open_cells(region.area) {
                if *best == Access::OnFoot {
                    break;
                }
                let is_reached = is_open_field || reach.includes(cell);
                *best = if is_reached { Access::OnFoot } else { Access::WalledOff };
            }
        }
    }
    access
}
