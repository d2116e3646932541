//! The zone, its time and its ground, who is near, and chance.

use super::arguments::{cell, existing, hundredths, place};
use super::entities::{is_dead, kind_and_template, listed};
use crate::entity::{Entity, Notes};
use crate::geometry::{Area, Distance};
use crate::ids::EntityId;
use crate::mechanics::sky::Sky;
use crate::script::session::{ScriptResult, read, spend, with};
use crate::value::Value;
use crate::world::World;
use rhai::{Array, Dynamic, Engine};

const MAX_NEARBY_RADIUS: Distance = Distance::units(64);
pub(super) const MAX_NEARBY: usize = 64;
const KINDS: [&str; 6] = ["player", "monster", "dummy", "townsfolk", "resource", "object"];
const FILTER_MEMBERS: [&str; 3] = ["kind", "template", "is_dead"];

fn sky(world: &World) -> Sky<'_> {
    Sky::at(&world.content, &world.head.map, world.clock.world_time(world.tick()))
}

pub(super) fn register(engine: &mut Engine) {
    engine.register_fn("world", Notes::world_id);
    engine.register_fn("tick", || read(|world| Ok(world.tick().0.cast_signed())));
    engine.register_fn("zone", || read(|world| Ok(world.head.map.to_string())));
    engine.register_fn("currency", || read(|world| Ok(world.content.rules.currency.to_string())));
    engine.register_fn("now", || read(|world| Ok(world.date().cast_signed())));
    engine.register_fn("hour", || read(|world| Ok(i64::from(sky(world).hour))));
    engine.register_fn("weather", || read(|world| Ok(sky(world).weather.to_owned())));
    engine.register_fn("is_blocked", |x: Dynamic, y: Dynamic| {
        read(|world| Ok(world.walls.blocks(cell(&x, &y)?)))
    });
    engine.register_fn("is_safe", |x: Dynamic, y: Dynamic| {
        read(|world| Ok(world.map.is_safe(place(&x, &y)?)))
    });
    engine.register_fn("in_region", |x: Dynamic, y: Dynamic, region: &str| {
        read(|world| place(&x, &y).map(|at| world.map.passes_through(region, at, at)))
    });
    engine.register_fn("distance", |a: EntityId, b: EntityId| {
        read(|world| {
            let from = existing(world, a)?.body.position;
            let squared = from.distance_squared(existing(world, b)?.body.position);
            Ok((squared.isqrt() / u64::from(Distance::units(1).0)).cast_signed())
        })
    });
    engine.register_fn("nearby", |x: Dynamic, y: Dynamic, radius: Dynamic| {
        nearby(x, y, radius, Dynamic::UNIT)
    });
    engine.register_fn("nearby", nearby);
    engine.register_fn("roll", |min: i64, max: i64| {
        with(|session| match max.checked_sub(min).filter(|span| *span >= 0) {
            Some(span) => Ok(min + session.rng().below(span.cast_unsigned() + 1).cast_signed()),
            None => Err(format!("cannot roll from {min} to {max}")),
        })
    });
    engine.register_fn("chance", |percent: i64| {
        with(|session| Ok(session.rng().below(100).cast_signed() < percent))
    });
}

#[derive(Default)]
struct Filter {
    kind: Option<String>,
    template: Option<String>,
    is_dead: Option<bool>,
}

impl Filter {
    fn read(given: &Dynamic) -> Result<Self, String> {
        let members = match Value::kept(given)? {
            Value::Nothing => Default::default(),
            Value::Map(members) => members,
            kind => [("kind".into(), kind)].into(),
        };
        let mut filter = Self::default();
        for (key, value) in members {
            match (key.as_str(), value) {
                ("kind", Value::Text(kind)) if KINDS.contains(&kind.as_str()) => {
                    filter.kind = Some(kind)
                }
                ("kind", _) => return Err(format!("a kind is one of {}", KINDS.join(", "))),
                ("template", Value::Text(template)) => filter.template = Some(template),
                ("is_dead", Value::Bool(is_dead)) => filter.is_dead = Some(is_dead),
                _ => {
                    return Err(format!(
                        "a filter has {}, and `{key}` is none of those or of another type",
                        FILTER_MEMBERS.join(", ")
                    ));
                }
            }
        }
        Ok(filter)
    }

    fn admits(&self, world: &World, entity: &Entity) -> bool {
        let described = || kind_and_template(world, &entity.detail);
        self.kind.as_ref().is_none_or(|it| it == described().0)
            && self.template.as_ref().is_none_or(|it| it == described().1)
            && self.is_dead.is_none_or(|it| it == is_dead(&entity.detail))
    }
}

pub(super) fn search_radius(asked: &Dynamic) -> Result<Distance, String> {
    Ok(Distance(hundredths(asked)?.clamp(0, MAX_NEARBY_RADIUS.0.into()) as u32))
}

/// The nearest first. Objects and resources only when the filter asks for their kind or template.
fn nearby(x: Dynamic, y: Dynamic, radius: Dynamic, filter: Dynamic) -> ScriptResult<Array> {
    read(|world| {
        let (centre, filter, all) = (place(&x, &y)?, Filter::read(&filter)?, &world.entities);
        let radius = search_radius(&radius)?;
        let is_object = |id: &String| world.content.objects.contains_key(id.as_str());
        let grids = match (filter.kind.as_deref(), &filter.template) {
            (Some("player"), _) => vec![&all.players],
            (Some("object"), _) => vec![&all.objects],
            (Some("resource"), _) => vec![&all.resources],
            (Some(_), _) => vec![&all.creatures],
            (None, Some(template)) if is_object(template) => {
                vec![&all.creatures, &all.resources, &all.objects]
            }
            (None, Some(_)) => vec![&all.creatures, &all.resources],
            (None, None) => vec![&all.players, &all.creatures],
        };
        let candidates = grids.into_iter().flat_map(|grid| grid.near(Area::around(centre, radius)));
        let mut found: Vec<_> = candidates
            .filter_map(|id| Some((world.position(id).ok()?.distance_squared(centre), id)))
            .collect();
        spend(found.len() as u32);
        found.retain(|&(squared, id)| {
            squared <= radius.squared()
                && world.entity(id).is_some_and(|it| filter.admits(world, it))
        });
        found.sort_unstable();
        Ok(listed(found.into_iter().take(MAX_NEARBY).map(|(_, id)| id)))
    })
}
