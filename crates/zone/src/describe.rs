//! What clients are told of an entity. Whatever is not named here stays on the server.

use crate::intents::position;
use crate::values;
use truetick_protocol::server::Pose;
use truetick_protocol::{self as wire, Hundredths, Traits};
use truetick_sim::content::{Content, Role, TownPlan, Visibility};
use truetick_sim::*;

pub(crate) fn per_second(speed: Distance) -> Hundredths {
    Hundredths((speed.0 * TENTHS_IN_SECOND) as i32)
}

pub(crate) fn pose(body: &Body, clock: ZoneClock) -> Pose {
    let order = body
        .order
        .map(|it| wire::Order { target: position(it.target), speed: per_second(it.speed) });
    Pose {
        position: position(body.position),
        direction: body.direction,
        order,
        fraction: body.fraction,
        pace: order.map_or(0, |it| (it.speed.0.unsigned_abs() / clock.rate().per_second()) as u16),
    }
}

pub(crate) fn amounts(items: &[(ItemId, u64)]) -> Vec<wire::ItemAmount> {
    items
        .iter()
        .map(|(item, quantity)| wire::ItemAmount { id: item.to_string(), quantity: *quantity })
        .collect()
}

fn named(kind: &str, name: &str, state: Option<&str>) -> Traits {
    let mut traits = Traits::default();
    (traits.kind, traits.name, traits.state) = (kind.into(), name.into(), state.map(String::from));
    traits
}

fn unless_empty<T>(list: Vec<T>) -> Option<Vec<T>> {
    Some(list).filter(|list| !list.is_empty())
}

fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> Option<Vec<String>> {
    unless_empty(items.into_iter().map(|item| item.to_string()).collect())
}

pub(crate) fn stack_with_data(Stack { id, item, quantity, data }: &Stack) -> wire::StackWithData {
    wire::StackWithData {
        item_id: id.to_string(),
        template_id: item.to_string(),
        quantity: *quantity,
        data: values::object(data.values()),
    }
}

fn ground(content: &Content, ground: &Ground) -> Traits {
    let mut traits = named("ground", "", None);
    for (&cell, tile) in ground.tiles.iter().filter(|(_, tile)| content.tiles.contains_key(*tile)) {
        traits.tiles.get_or_insert_default().entry(tile.to_string()).or_default().push(cell.into());
    }
    let cells = |blocks| {
        let all = 0..(Ground::SIDE * Ground::SIDE) as u8;
        unless_empty(
            all.filter(|&cell| ground.blocks(content, cell) == Some(blocks))
                .map(u32::from)
                .collect(),
        )
    };
    (traits.blocked, traits.opened) = (cells(true), cells(false));
    traits
}

fn fighting(kind: &str, name: &str, state: &str, fighter: &Fighter, level: u32) -> Traits {
    let mut traits = named(kind, name, Some(if fighter.is_dead() { "dead" } else { state }));
    (traits.health, traits.max_health) = (Some(fighter.health), Some(fighter.stats.max_health));
    (traits.level, traits.effects) = (Some(level), list(fighter.effects.keys()));
    traits.team = fighter.team.as_ref().map(TeamId::to_string);
    traits
}

fn casting(Cast { skill, focus, began_at, ends_at }: &Cast, clock: ZoneClock) -> wire::Casting {
    let mut casting = wire::Casting::default();
    casting.skill_id = skill.to_string();
    (casting.began_at, casting.ends_at) = (clock.tick_of(*began_at).0, clock.tick_of(*ends_at).0);
    match *focus {
        Focus::Entity(id) => casting.target_id = Some(id.to_string()),
        Focus::Place(at) => casting.target = Some(position(at)),
    }
    casting
}

/// Whether it has [`traits`], at a fraction of their cost.
pub(crate) fn is_visible(content: &Content, detail: &Detail) -> bool {
    match detail {
        Detail::Creature(creature) => content.creatures.contains_key(&creature.template),
        Detail::Node(node) => content.resources.contains_key(&node.resource),
        Detail::Object(object) => content.objects.contains_key(&object.template),
        Detail::Player(_)
        | Detail::Loot(_)
        | Detail::Person(_)
        | Detail::Portal(_)
        | Detail::Ground(_) => true,
        Detail::Shop(_)
        | Detail::Council(_)
        | Detail::Chronicle(_)
        | Detail::World(_)
        | Detail::Row(_)
        | Detail::Message(_)
        | Detail::Clock(_)
        | Detail::Projectile(_)
        | Detail::Trail(_)
        | Detail::Instance(_) => false,
    }
}

/// `None` unless it [`is_visible`].
pub(crate) fn traits(
    content: &Content,
    plan: &TownPlan,
    clock: ZoneClock,
    detail: &Detail,
) -> Option<Traits> {
    let mut traits = match detail {
        Detail::Player(player) => {
            let state = if player.away_since.is_some() { "away" } else { "idle" };
            let mut traits = fighting("player", &player.name, state, &player.fighter, player.level);
            (traits.mana, traits.max_mana) =
                (Some(player.fighter.mana), Some(player.fighter.stats.max_mana));
            let worn = player
                .equipment
                .iter()
                .map(|(slot, stack)| (slot.to_string(), stack.item.to_string()));
            traits.equipment = Some(worn.collect());
            traits
        }
        Detail::Creature(creature) => {
            let template = content.creatures.get(&creature.template)?;
            let state = match creature.mind {
                Mind::Idle => "idle",
                Mind::Chasing { .. } => "chasing",
                Mind::Returning { .. } => "returning",
            };
            let kind = template.role.kind();
            let mut traits =
                fighting(kind, &template.name, state, &creature.fighter, template.level);
            let talks = template.role == Role::Townsfolk || !template.dialogue.is_empty();
            traits.template_id = Some(creature.template.to_string());
            traits.interactions = list(
                talks.then_some("talk").into_iter().chain(template.shop.as_ref().map(|_| "trade")),
            );
            traits
        }
        Detail::Loot(loot) => {
            let contents = loot.contents(&content.rules.currency);
            let only = contents
                .first()
                .filter(|_| contents.len() == 1)
                .and_then(|(item, _)| content.items.get(item));
            let mut traits = named("loot", only.map_or("Loot", |item| &item.name), None);
            (traits.items, traits.interactions) = (Some(amounts(&contents)), list(["pickup"]));
            let with_data = loot.stacks.iter().filter(|it| !it.data.values().is_empty());
            traits.stacks = unless_empty(with_data.map(stack_with_data).collect());
            traits
        }
        Detail::Node(node) => {
            let state = if node.charges == 0 { "depleted" } else { "ready" };
            let mut traits =
                named("resource", &content.resources.get(&node.resource)?.name, Some(state));
            (traits.template_id, traits.remaining) =
                (Some(node.resource.to_string()), Some(node.charges));
            traits.interactions = list(["gather"]);
            traits
        }
        Detail::Person(person) => {
            let state = if person.is_dead() { "dead" } else { "idle" };
            let mut traits =
                named(Role::Townsfolk.kind(), &person.full_name(content, plan), Some(state));
            (traits.template_id, traits.level) = (Some("townsperson".into()), Some(1));
            (traits.health, traits.max_health) = (Some(person.health_points()), Some(100));
            (traits.guid, traits.status) =
                (Some(Person::guid_text(person.guid)), Some(person.status(content, plan).concat()));
            let offered =
                ["talk"].into_iter().chain(person.business(content, plan).map(|_| "trade"));
            traits.interactions = list(offered.filter(|_| !person.is_dead()));
            traits
        }
        Detail::Portal(portal) => {
            let (first, last) = (portal.area.min.cell(), portal.area.max.cell());
            let mut traits = named("portal", &portal.name, None);
            traits.destination = Some(portal.zone.to_string());
            traits.width = Some(last.x.abs_diff(first.x) + 1);
            traits.height = Some(last.y.abs_diff(first.y) + 1);
            traits
        }
        Detail::Object(object) => {
            let template = content.objects.get(&object.template)?;
            let mut traits =
                named("object", &template.name, Some(&*object.state).filter(|it| !it.is_empty()));
            traits.template_id = Some(object.template.to_string());
            traits.interactions = list(template.is_usable.then_some("use"));
            traits
        }
        Detail::Ground(changed) => ground(content, changed),
        _ => return None,
    };
    let fields = detail.notes().map(|notes| values::fields(content, notes, Visibility::Public));
    traits.casting = detail.fighter().and_then(|it| it.cast.as_ref()).map(|it| casting(it, clock));
    traits.fields = fields.filter(|fields| !fields.is_empty());
    Some(traits)
}
