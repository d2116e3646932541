//! What the objects of a Tiled map mean. Classes that mean nothing here are another tool's.

use super::areas::{WHOLE_MAP, object_area};
use super::placements::{MAX_SPAWNED, Placements};
use super::portals;
use crate::catalog::{
    BUILDINGS, CREATURES, Catalog, RESOURCES, ascii_id, check_id, id_from_name, name_from_id,
};
use crate::fields::MAX_NAME_CHARS;
use crate::problems::{Problem, Report, first_of, quoted};
use crate::tiled::{Map, Names, Object};
use truetick_sim::content::{District, Region, Spawn, Spawned};
use truetick_sim::{Area, BuildingId};

pub(super) fn place(
    map: &Map,
    names: &Names,
    catalog: &Catalog,
    report: &Report,
    placements: &mut Placements,
) {
    let mut start = None;
    for object in &map.objects {
        warn_of_typos(object, names, placements.town.is_some(), report);
        let place = object.place.clone();
        let placed = if object.is_of(&names.start_class) {
            start.replace((object_area(object, map), place)).map_or(Ok(()), |(_, first)| {
                let cause = format!("the map already has a start at {first}");
                Err(object.place.problem(cause, "remove one of the two"))
            })
        } else if object.is_of(&names.region_class) {
            region(object, map, names).map(|region| placements.regions.push((region, place)))
        } else if object.is_of(&names.spawn_class) {
            spawn(object, map, names, catalog).map(|spawn| placements.spawns.push((spawn, place)))
        } else if object.is_of(&names.portal_class) {
            portals::from_object(object, map, names).map(|it| placements.portals.push((it, place)))
        } else if let Some(town) = &mut placements.town
            && object.is_of(&names.district_class)
        {
            district(object, map).map(|district| town.districts.push((district, place)))
        } else if let Some(town) = &mut placements.town
            && object.is_of(&names.building_class)
        {
            door(object, map, names, catalog).map(|door| town.doors.push((door, place)))
        } else {
            Ok(())
        };
        if report.keep(placed).is_none() {
            report.note_gap();
        }
    }
    let needs_town =
        |it: &&Object| it.is_of(&names.district_class) || it.is_of(&names.building_class);
    let without_town = map.objects.iter().filter(needs_town).filter(|_| placements.town.is_none());
    let cause = "districts and buildings are ignored in a zone without a town";
    let help = "add a `town` to the zone, or give the object another class";
    if let Some(warning) = first_of(without_town.map(|object| object.place.problem(cause, help))) {
        report.warn(warning);
    }
    placements.start = placements.start.take().or(start);
}

/// Unknown classes and properties are allowed, so a misspelt one would otherwise vanish unseen.
fn warn_of_typos(object: &Object, names: &Names, has_town: bool, report: &Report) {
    let check = |what: &str, found: &str, known: &[&String]| {
        let edits = |name: &str| strsim::osa_distance(&found.to_lowercase(), &name.to_lowercase());
        if let Some((1, meant)) = known.iter().map(|name| (edits(name), name)).min() {
            let cause = format!("the {what} {} is ignored", quoted(found));
            report.warn_of_ignored(object.place.problem(cause, format!("did you mean `{meant}`?")));
        }
    };
    let Some(class) = &object.class else { return };
    let Names { start_class, region_class, spawn_class, collision_class, .. } = names;
    check("class", class.trim(), &[start_class, region_class, spawn_class, collision_class]);
    check("class", class.trim(), &[&names.portal_class]);
    if has_town {
        check("class", class.trim(), &[&names.district_class, &names.building_class]);
    }
    let Names { creature_property, resource_property, count_property, safe_property, .. } = names;
    for property in object.properties.own_names() {
        if object.is_of(spawn_class) {
            check("property", property, &[creature_property, resource_property, count_property]);
        } else if object.is_of(region_class) {
            check("property", property, &[safe_property]);
        }
    }
}

/// Signs such as `★` only part words. They are spelt out, with the letters, where an id needs it.
fn id_of(Object { name, place, .. }: &Object) -> String {
    let id = id_from_name(name);
    if check_id(&id, place).is_ok() { id } else { ascii_id(name) }
}

fn region(object: &Object, map: &Map, names: &Names) -> Result<Region, Problem> {
    let Object { name, properties, place, .. } = object;
    let id = properties.get(&names.id_property).map_or_else(|| id_of(object), String::from);
    check_id(&id, place).map_err(|_| {
        let cause = format!("the region {} has no valid id", quoted(name));
        let property = &names.id_property;
        place.problem(cause, format!("give it the property `{property}`, such as `old-ruins`"))
    })?;
    if name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control) {
        let help = format!("use at most {MAX_NAME_CHARS} characters on one line");
        return Err(place.problem(format!("{} cannot be a region's name", quoted(name)), help));
    }
    let safe = properties.is_true(&names.safe_property);
    if let Some(word) = properties.get(&names.safe_property)
        && !safe
        && !word.eq_ignore_ascii_case("false")
    {
        let cause = format!("the property `{}` cannot be {}", names.safe_property, quoted(word));
        return Err(place.problem(cause, "make it a bool property"));
    }
    let name = if name.is_empty() { name_from_id(&id) } else { name.clone() };
    Ok(Region { id: id.as_str().into(), name, area: object_area(object, map), safe })
}

fn district(object: &Object, map: &Map) -> Result<District, Problem> {
    let Object { name, place, .. } = object;
    if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) || name.contains(char::is_control) {
        let help = format!("name it with 1 to {MAX_NAME_CHARS} characters on one line");
        return Err(place.problem(format!("{} cannot be a district's name", quoted(name)), help));
    }
    Ok(District { name: name.clone(), area: object_area(object, map) })
}

/// `Town Hall` may name the kind `town-hall`.
fn door(
    object: &Object,
    map: &Map,
    names: &Names,
    catalog: &Catalog,
) -> Result<(BuildingId, Area), Problem> {
    let Object { name, properties, place, .. } = object;
    let id = match properties.get(&names.building_property) {
        Some(id) => id.into(),
        None if catalog.place(BUILDINGS, name).is_some() => name.clone(),
        None if !name.is_empty() => id_of(object),
        None => {
            let help = format!("name it, or give it the property `{}`", names.building_property);
            return Err(place.problem("this building does not say what kind it is", help));
        }
    };
    let area = Some(object_area(object, map)).filter(|area| *area != WHOLE_MAP).unwrap_or_default();
    Ok((catalog.find(BUILDINGS, &id, "this object", place)?, area))
}

fn spawn(object: &Object, map: &Map, names: &Names, catalog: &Catalog) -> Result<Spawn, Problem> {
    let Object { name, properties, place, .. } = object;
    let Names { creature_property, resource_property, count_property, .. } = names;
    let creature =
        |id: &str| catalog.find(CREATURES, id, "this spawn", place).map(Spawned::Creature);
    let what = match (properties.get(creature_property), properties.get(resource_property)) {
        (Some(id), None) => creature(id)?,
        (None, Some(id)) => Spawned::Resource(catalog.find(RESOURCES, id, "this spawn", place)?),
        // `Giant Rat` may name the creature `giant-rat`.
        (None, None) if !name.is_empty() => {
            creature(name).or_else(|unknown| creature(&ascii_id(name)).map_err(|_| unknown))?
        }
        _ => {
            let help = format!("give it either `{creature_property}` or `{resource_property}`");
            return Err(place.problem("this spawn does not say what it spawns", help));
        }
    };
    let stated = properties.get(count_property).unwrap_or("1");
    let count = stated.parse().ok().filter(|count| (1..=MAX_SPAWNED).contains(count));
    let count = count.ok_or_else(|| {
        let cause = format!("the property `{count_property}` cannot be {}", quoted(stated));
        place.problem(cause, format!("write a whole number from 1 to {MAX_SPAWNED}"))
    })?;
    Ok(Spawn { what, area: object_area(object, map), count })
}
