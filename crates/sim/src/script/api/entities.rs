//! The properties of entities.

use super::arguments::{existing, player};
use crate::content::Role;
use crate::entity::{Detail, Entity, Fighter, Notes, Player};
use crate::geometry::Cell;
use crate::ids::EntityId;
use crate::script::session::{read, spend};
use crate::value::Value;
use crate::world::World;
use rhai::{Array, Dynamic, Engine};

pub(super) fn name(world: &World, id: EntityId) -> Result<String, String> {
    let content = &world.content;
    let name = match &*existing(world, id)?.detail {
        Detail::Player(it) => Some(&it.name),
        Detail::Creature(it) => content.creatures.get(&it.template).map(|it| &it.name),
        Detail::Person(it) => return Ok(it.full_name(content, &world.map.town)),
        Detail::Portal(it) => Some(&it.name),
        Detail::Message(it) => Some(&it.name),
        Detail::Node(it) => content.resources.get(&it.resource).map(|it| &it.name),
        Detail::Object(it) => content.objects.get(&it.template).map(|it| &it.name),
        _ => None,
    };
    Ok(name.cloned().unwrap_or_default())
}

/// Its kind and its template, as clients know them.
pub(super) fn kind_and_template<'a>(
    world: &'a World,
    detail: &'a Detail,
) -> (&'static str, &'a str) {
    match detail {
        Detail::Player(_) => ("player", ""),
        Detail::Creature(it) => {
            let role =
                world.content.creatures.get(&it.template).map_or(Role::Monster, |it| it.role);
            (role.kind(), it.template.as_str())
        }
        Detail::Person(_) => (Role::Townsfolk.kind(), "townsperson"),
        Detail::Node(it) => ("resource", it.resource.as_str()),
        Detail::Object(it) => ("object", it.template.as_str()),
        Detail::Loot(_) => ("loot", ""),
        Detail::Portal(_) => ("portal", ""),
        Detail::Row(it) => ("row", it.table.as_str()),
        Detail::Message(_) => ("message", ""),
        _ => ("world", ""),
    }
}

pub(super) fn is_dead(detail: &Detail) -> bool {
    detail.fighter().is_some_and(Fighter::is_dead) || detail.person().is_some_and(|it| it.is_dead())
}

pub(super) fn listed(ids: impl IntoIterator<Item = EntityId>) -> Array {
    ids.into_iter().map(Dynamic::from).collect()
}

fn vital(entity: &Entity, read: fn(&Fighter) -> u32) -> Dynamic {
    i64::from(entity.detail.fighter().map_or(0, read)).into()
}

/// `()` for what a player has not, and for anything else.
fn of_player(entity: &Entity, read: fn(&Player) -> Option<String>) -> Dynamic {
    entity.detail.player().and_then(read).map_or(Dynamic::UNIT, Dynamic::from)
}

/// The nearest of the four sides.
fn ahead(entity: &Entity) -> Dynamic {
    let Cell { x, y } = entity.body.position.cell();
    let (dx, dy) = [(1, 0), (0, 1), (-1, 0), (0, -1)]
        [usize::from(entity.body.direction.saturating_add(45) / 90 % 4)];
    Value::map([("x", Value::Int((x + dx).into())), ("y", Value::Int((y + dy).into()))]).to_script()
}

pub(super) fn register(engine: &mut Engine) {
    engine.register_type_with_name::<EntityId>("Entity");
    engine
        .register_fn("==", |a: EntityId, b: EntityId| a == b)
        .register_fn("!=", |a: EntityId, b: EntityId| a != b);
    for name in ["to_string", "to_debug"] {
        engine.register_fn(name, |id: &mut EntityId| id.to_string());
    }
    engine.register_get("id", |id: &mut EntityId| id.to_string());
    engine.register_get("is_player", |id: &mut EntityId| id.is_player());
    engine.register_get("exists", |id: &mut EntityId| {
        read(|world| Ok(*id == Notes::world_id() || world.entity(*id).is_some()))
    });
    engine.register_fn("party_members", |id: EntityId| {
        read(|world| {
            let (party, players) = (player(world, id)?.party, &world.entities.players);
            let is_mate = |other: &EntityId| {
                *other == id
                    || party.is_some() && world.player(*other).is_ok_and(|it| it.party == party)
            };
            spend(players.len() as u32 / 8);
            let mut members: Vec<_> =
                players.near(world.map.walls.bounds()).filter(is_mate).collect();
            members.sort_unstable();
            Ok(listed(members))
        })
    });

    let mut property = |name: &str, value: fn(&World, EntityId, &Entity) -> Dynamic| {
        engine.register_get(name, move |id: &mut EntityId| {
            read(|world| Ok(value(world, *id, existing(world, *id)?)))
        });
    };
    property("name", |world, id, _| name(world, id).unwrap_or_default().into());
    property("kind", |world, _, it| kind_and_template(world, &it.detail).0.into());
    property("template", |world, _, it| kind_and_template(world, &it.detail).1.into());
    property("x", |_, _, it| i64::from(it.body.position.cell().x).into());
    property("y", |_, _, it| i64::from(it.body.position.cell().y).into());
    property("position", |_, _, Entity { body, .. }| {
        Value::map([
            ("x", Value::hundredths(body.position.x)),
            ("y", Value::hundredths(body.position.y)),
        ])
        .to_script()
    });
    property("ahead", |_, _, it| ahead(it));
    property("health", |_, _, it| vital(it, |it| it.health));
    property("max_health", |_, _, it| vital(it, |it| it.stats.max_health));
    property("mana", |_, _, it| vital(it, |it| it.mana));
    property("max_mana", |_, _, it| vital(it, |it| it.stats.max_mana));
    property("is_dead", |_, _, it| is_dead(&it.detail).into());
    property("is_fighting", |world, _, it| {
        it.detail.fighter().is_some_and(|it| it.is_fighting(world.time())).into()
    });
    property("level", |world, id, it| {
        let of_creature = || Some(world.creature_template(id)?.level);
        i64::from(it.detail.player().map(|it| it.level).or_else(of_creature).unwrap_or(0)).into()
    });
    property("experience", |_, _, it| {
        it.detail.player().map_or(0, |it| it.experience.cast_signed()).into()
    });
    property("party", |_, _, it| of_player(it, |it| Some(format!("party-{}", it.party?))));
    property("guild", |_, _, it| of_player(it, |it| Some(it.guild.as_ref()?.id.clone())));
    property("guild_name", |_, _, it| of_player(it, |it| Some(it.guild.as_ref()?.name.clone())));
    property("guild_rank", |_, _, it| of_player(it, |it| Some(it.guild.as_ref()?.rank.clone())));
    property("account", |_, _, it| of_player(it, |it| it.account.clone()));
    property("state", |_, _, it| it.detail.object().map_or("", |it| &it.state).into());
    property("earned_by", |_, _, it| match &*it.detail {
        Detail::Loot(loot) => listed(loot.reserved_for.iter().copied()).into(),
        _ => Array::new().into(),
    });
}
