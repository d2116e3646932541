//! What a skill may be aimed at, and whom it then reaches.

use super::enmity::{ensure_enemy, ensure_friend};
use super::hitboxes::{Hitbox, Hitboxes};
use super::reach;
use crate::content::{MAX_REACH, Skill, Targeting};
use crate::entity::Focus;
use crate::geometry::{Distance, Pos, degrees_apart};
use crate::ids::EntityId;
use crate::input::Aim;
use crate::refusal::Refusal;
use crate::sorted::sort_by_key;
use crate::time::Lag;
use crate::world::World;

/// Checks an aim. All but a skill for one target fix a place, so that a cast can be dodged.
pub(super) fn focus(
    world: &World,
    caster: EntityId,
    skill: &Skill,
    aim: Aim,
) -> Result<Focus, Refusal> {
    let from = world.position(caster)?;
    let enemy_in_reach = |target| {
        ensure_enemy(world, caster, target)?;
        reach::ensure_entity(world, caster, target, skill.range).map(|()| target)
    };
    let place_of = |target| world.position(target).map(Focus::Place);
    match (skill.targeting, aim) {
        (_, Aim::Entity(target)) if skill.is_aimed() => {
            Ok(direction(world, caster, world.position(enemy_in_reach(target)?)?))
        }
        (_, Aim::Entity(target)) if is_around_caster(skill) && skill.dash.is_some() => {
            Ok(direction(world, caster, world.position(target)?))
        }
        _ if skill.is_aimed() || is_around_caster(skill) && skill.dash.is_some() => {
            Ok(direction(world, caster, if let Aim::Position(at) = aim { at } else { from }))
        }
        _ if is_around_caster(skill) => Ok(Focus::Place(from)),
        (Targeting::Ally, Aim::Nowhere) => Ok(Focus::Entity(caster)),
        (Targeting::Ally, Aim::Entity(target)) => {
            ensure_friend(world, caster, target)?;
            reach::ensure_entity(world, caster, target, skill.range).map(|()| Focus::Entity(target))
        }
        (Targeting::Area(_), Aim::Entity(target)) => place_of(enemy_in_reach(target)?),
        (Targeting::Area(_), Aim::Position(centre)) => {
            reach::ensure_point(world, from, centre, reach::radius(world, caster) + skill.range)?;
            Ok(Focus::Place(centre))
        }
        (Targeting::Enemy, Aim::Entity(target)) => enemy_in_reach(target).map(Focus::Entity),
        (Targeting::Enemy, Aim::Position(point))
            if point.is_within(world.content.limits.view_exit_radius(), from) =>
        {
            let there = enemies_in_circle(world, caster, (point, Distance(0)), Lag(0))?;
            enemy_in_reach(there.first().ok_or(Refusal::InvalidTarget)?.id).map(Focus::Entity)
        }
        _ => Err(Refusal::InvalidTarget),
    }
}

pub(super) fn place_of(world: &World, focus: Focus) -> Result<Pos, Refusal> {
    match focus {
        Focus::Entity(id) => world.position(id),
        Focus::Place(at) => Ok(at),
    }
}

pub(super) fn is_around_caster(skill: &Skill) -> bool {
    match skill.targeting {
        Targeting::Area(_) => skill.range == Distance(0),
        targeting => targeting == Targeting::Caster,
    }
}

/// Any point gives a direction. The caster's own gives the way that it faces.
fn direction(world: &World, caster: EntityId, toward: Pos) -> Focus {
    let body = world.entity(caster).map(|it| it.body).unwrap_or_default();
    Focus::Place(match body.position.distance(toward) {
        Distance(0) => body.position.ahead(body.direction, MAX_REACH),
        distance if distance > MAX_REACH => body.position.toward(toward, MAX_REACH),
        _ => toward,
    })
}

/// Whom a skill without a projectile reaches, in the order of their ids.
pub(super) fn targets(
    world: &World,
    caster: EntityId,
    skill: &Skill,
    (focus, lag): (Focus, Lag),
) -> Result<Vec<Hitbox>, Refusal> {
    let (from, length) = (world.position(caster)?, reach::radius(world, caster) + skill.range);
    let alone = |id| {
        let centre = world.position(id)?;
        Ok(vec![Hitbox { id, centre, was_at: centre, radius: reach::radius(world, id) }])
    };
    let (origin, found) = match (skill.targeting, focus) {
        (_, Focus::Entity(target)) => return alone(target),
        (Targeting::Area(radius), Focus::Place(at)) => {
            let centre = if is_around_caster(skill) { from } else { at };
            (centre, enemies_in_circle(world, caster, (centre, radius), lag)?)
        }
        (Targeting::Cone(degrees), Focus::Place(toward)) => {
            let is_inside = |it: &Hitbox| {
                from.is_within(length + it.radius, it.centre)
                    && is_in_cone(from, toward, degrees, it)
            };
            (from, enemies_among(world, caster, ((from, from), length, lag), is_inside)?)
        }
        (Targeting::Line(width), Focus::Place(toward)) => {
            let (to, half) = (from.toward(toward, length), Distance(width.0 / 2));
            let is_on_it =
                |it: &Hitbox| from.first_contact(to, it.centre, half + it.radius).is_some();
            (from, enemies_among(world, caster, ((from, to), half, lag), is_on_it)?)
        }
        _ => return alone(caster),
    };
    Ok(nearest(found, origin, skill.max_targets))
}

pub(super) fn nearest(mut found: Vec<Hitbox>, origin: Pos, most: Option<u32>) -> Vec<Hitbox> {
    if let Some(most) = most {
        sort_by_key(&mut found, |it| it.centre.distance_squared(origin));
        found.truncate(most as usize);
        found.sort_unstable_by_key(|it| it.id);
    }
    found
}

/// Whether any part of the hitbox lies within the cone's angle.
fn is_in_cone(tip: Pos, toward: Pos, degrees: u16, hitbox: &Hitbox) -> bool {
    let Some(outside) = tip.distance_squared(hitbox.centre).checked_sub(hitbox.radius.squared())
    else {
        return true;
    };
    let tangent = Pos { x: outside.isqrt() as i32, y: hitbox.radius.0 as i32 };
    let angle = |from: Pos, to| from.direction_to(to).unwrap_or(0);
    let aside = degrees_apart(angle(tip, toward), angle(tip, hitbox.centre));
    2 * aside <= degrees + 2 * angle(Pos::default(), tangent)
}

pub(super) fn enemies_in_circle(
    world: &World,
    caster: EntityId,
    (centre, radius): (Pos, Distance),
    lag: Lag,
) -> Result<Vec<Hitbox>, Refusal> {
    let is_inside = |it: &Hitbox| centre.is_within(radius + it.radius, it.centre);
    enemies_among(world, caster, ((centre, centre), radius, lag), is_inside)
}

/// Of those near a line. Nothing passes through walls from its start. What only a safe region
/// keeps from monsters is refused.
fn enemies_among(
    world: &World,
    caster: EntityId,
    (line, reach, lag): ((Pos, Pos), Distance, Lag),
    is_touched: impl Fn(&Hitbox) -> bool,
) -> Result<Vec<Hitbox>, Refusal> {
    let (mut found, mut spares_a_monster) = (Vec::new(), false);
    let around = Hitboxes::new(world, lag);
    let touched = around.along(line, reach).filter(is_touched);
    for hitbox in touched.filter(|it| world.walls.is_clear(line.0, it.centre)) {
        match ensure_enemy(world, caster, hitbox.id) {
            Ok(()) => found.push(hitbox),
            Err(refusal) => {
                spares_a_monster |= refusal == Refusal::SafeArea && !hitbox.id.is_player()
            }
        }
    }
    found.sort_unstable_by_key(|it| it.id);
    if found.is_empty() && spares_a_monster { Err(Refusal::SafeArea) } else { Ok(found) }
}
