//! What a skill does to one whom it reaches.

use super::hitboxes::Hitbox;
use super::interruption::interrupt;
use super::{damage, hooks, movement, vitals};
use crate::content::{Shove, Skill};
use crate::geometry::{Distance, Pos};
use crate::hook_table::Hook;
use crate::ids::{EntityId, SkillId};
use crate::keys::Purpose;
use crate::outcome::{Event, Interruption};
use crate::time::Lag;
use crate::value::Value;
use crate::world::World;

#[derive(Clone, Copy)]
pub(super) struct Impact<'a> {
    pub source: EntityId,
    pub id: &'a SkillId,
    pub skill: &'a Skill,
    /// What a knock-back leads away from.
    pub origin: Pos,
    pub lag: Lag,
}

impl Impact<'_> {
    pub(super) fn apply(self, world: &mut World, hitbox: Hitbox) {
        let (Self { source, id, skill, origin, lag }, target) = (self, hitbox.id);
        let mut rng = world.rng(source, Purpose::Skill, (target, id));
        hooks::trigger(world, Hook::SkillHit, || {
            vec![Value::Entity(source), Value::Entity(target), Value::text(id)]
        });
        if lag > Lag(0) {
            let (seen_at, stood_at) = (hitbox.centre, world.position(target).unwrap_or_default());
            let (skill, lag_ms) = (id.clone(), lag.ms(world.rate()));
            world.emit(Event::HitAsSeen {
                source,
                target,
                skill,
                from: origin,
                seen_at,
                stood_at,
                lag_ms,
            });
        }
        if skill.is_hostile() {
            damage::provoke(world, source, target);
        }
        if let Some(blow) = &skill.damage {
            damage::strike(world, source, target, (id, blow), &mut rng);
        }
        if let Some(span) = skill.heal {
            vitals::heal(world, source, target, rng.span(span));
        }
        if let Some(effect) = &skill.effect {
            vitals::apply_effect(world, source, target, effect);
        }
        if let Some(shove) = skill.knockback {
            self.knock_back(world, hitbox, shove);
        }
    }

    fn knock_back(self, world: &mut World, Hitbox { id, centre, .. }: Hitbox, shove: Shove) {
        let (Ok(_), Ok(at)) = (world.living(id), world.position(id)) else { return };
        if world.creature_template(id).is_some_and(|it| it.is_immovable) {
            return;
        }
        let toward = if centre == self.origin {
            let facing = world.entity(self.source).map_or(0, |it| it.body.direction);
            at.ahead(facing, Distance::units(8))
        } else {
            Pos { x: at.x + centre.x - self.origin.x, y: at.y + centre.y - self.origin.y }
        };
        interrupt(world, id, Interruption::KnockedBack);
        movement::shove(world, id, toward, shove);
    }
}
