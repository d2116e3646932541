//! Teams, skills, and the minds of creatures.

use super::arguments::{checked_name, defined, existing, fighter, hundredths, place};
use super::entities::listed;
use super::surroundings::{MAX_NEARBY, search_radius};
use crate::content::MAX_REACH;
use crate::entity::{Creature, Detail, Gait, Mind};
use crate::geometry::Distance;
use crate::ids::{EntityId, SkillId};
use crate::input::{Action, Aim};
use crate::mechanics::enmity::ensure_enemy;
use crate::mechanics::interruption::interrupt;
use crate::mechanics::{activation, monsters, movement, skills, steering, vetoes};
use crate::outcome::Interruption;
use crate::refusal::Refusal;
use crate::script::session::{read, spend, write};
use crate::time::Lag;
use crate::world::World;
use rhai::{Dynamic, Engine};

/// What a search for a way, or for a skill's targets, counts as.
const SEARCH_OPERATIONS: u32 = 100;

fn creature(world: &World, id: EntityId) -> Result<&Creature, String> {
    existing(world, id)?.detail.creature().ok_or_else(|| format!("{id} is not a creature"))
}

pub(super) fn register_queries(engine: &mut Engine) {
    let mut property = |name: &str, value: fn(&World, EntityId) -> Option<Dynamic>| {
        engine.register_get(name, move |id: &mut EntityId| {
            read(|world| existing(world, *id).map(|_| value(world, *id).unwrap_or_default()))
        });
    };
    property("team", |world, id| Some(world.fighter(id).ok()?.team.as_ref()?.as_str().into()));
    property("casting", |world, id| {
        Some(world.fighter(id).ok()?.cast.as_ref()?.skill.as_str().into())
    });
    property("is_walking", |world, id| {
        world.entity(id).map(|it| (it.body.walking || it.body.gait != Gait::Free).into())
    });
    property("target", |world, id| match world.creature(id).ok()?.mind {
        Mind::Chasing { target, .. } => {
            ensure_enemy(world, id, target).ok().map(|()| Dynamic::from(target))
        }
        _ => None,
    });
    engine.register_fn("tick_rate", || read(|world| Ok(i64::from(world.rate().per_second()))));
    engine.register_fn("is_enemy", |id: EntityId, other: EntityId| {
        read(|world| fighter(world, id).map(|_| ensure_enemy(world, id, other).is_ok()))
    });
    engine.register_fn("can_see", |a: EntityId, b: EntityId| {
        read(|world| {
            let (from, to) = (existing(world, a)?.body.position, existing(world, b)?.body.position);
            Ok(world.walls.is_clear(from, to))
        })
    });
    engine.register_fn("enemies", |id: EntityId, radius: Dynamic| {
        read(|world| {
            let radius = fighter(world, id).and(search_radius(&radius))?;
            let mut found: Vec<_> = monsters::enemies_in_sight(world, id, radius).collect();
            spend(SEARCH_OPERATIONS + found.len() as u32);
            found.sort_unstable();
            Ok(listed(found.into_iter().take(MAX_NEARBY).map(|(_, id)| id)))
        })
    });
    engine.register_fn("is_ready", |id: EntityId, skill: &str| {
        read(|world| {
            let skill = defined(&world.content.skills, "skill", skill)?;
            let ready_at = fighter(world, id)?.cooldowns.get(skill.as_str());
            Ok(ready_at.is_none_or(|at| *at <= world.time()))
        })
    });
}

pub(super) fn register_actions(engine: &mut Engine) {
    register_skills(engine);
    register_minds(engine);
    engine.register_fn("set_team", |id: EntityId, team: &str| {
        write(|world| set_team(world, id, Some(team)))
    });
    engine.register_fn("set_team", |id: EntityId, (): ()| write(|world| set_team(world, id, None)));
}

fn set_team(world: &mut World, id: EntityId, team: Option<&str>) -> Result<(), String> {
    let team = fighter(world, id).and(team.map(checked_name).transpose())?;
    if let Some(fighter) = world.entities.edit_durably(id).and_then(Detail::fighter_mut) {
        fighter.team = team.as_deref().map(Into::into);
    }
    Ok(())
}

type Use = fn(&mut World, EntityId, &SkillId, Aim) -> Result<(), Refusal>;

fn use_by_the_rules(
    world: &mut World,
    id: EntityId,
    skill: &SkillId,
    aim: Aim,
) -> Result<(), Refusal> {
    vetoes::before_action(world, id, &Action::UseSkill { skill: skill.clone(), aim })?;
    skills::cast(world, id, skill, aim, Lag(0))
}

/// Each gives `"ok"`, or the reason why nothing happened.
fn register_skills(engine: &mut Engine) {
    for (name, using) in
        [("use_skill", use_by_the_rules as Use), ("trigger_skill", skills::trigger)]
    {
        let attempt = move |id: EntityId, skill: &str, aim: Result<Aim, String>| {
            spend(SEARCH_OPERATIONS);
            write(|world| {
                let skill =
                    fighter(world, id).and(defined(&world.content.skills, "skill", skill))?;
                Ok(using(world, id, &skill, aim?)
                    .err()
                    .map_or("ok".into(), |it| it.code().to_owned()))
            })
        };
        engine.register_fn(name, move |id: EntityId, skill: &str| {
            attempt(id, skill, Ok(Aim::Nowhere))
        });
        engine.register_fn(name, move |id: EntityId, skill: &str, target: EntityId| {
            attempt(id, skill, Ok(Aim::Entity(target)))
        });
        engine.register_fn(name, move |id: EntityId, skill: &str, x: Dynamic, y: Dynamic| {
            attempt(id, skill, place(&x, &y).map(Aim::Position))
        });
    }
    engine.register_fn("interrupt", |id: EntityId| {
        write(|world| {
            fighter(world, id)?;
            Ok(interrupt(world, id, Interruption::Script))
        })
    });
}

/// A dead creature takes no orders.
fn order<T: Default>(
    world: &mut World,
    id: EntityId,
    give: impl FnOnce(&mut World) -> T,
) -> Result<T, String> {
    spend(SEARCH_OPERATIONS);
    Ok(if creature(world, id)?.fighter.is_dead() { T::default() } else { give(world) })
}

fn register_minds(engine: &mut Engine) {
    engine.register_fn("set_target", |id: EntityId, target: EntityId| {
        write(|world| {
            order(world, id, |world| {
                let is_enemy = ensure_enemy(world, id, target).is_ok();
                if is_enemy {
                    activation::set_mind(world, id, Mind::Chasing { target, failed_searches: 0 });
                    activation::activate(world, id);
                }
                is_enemy
            })
        })
    });
    engine.register_fn("set_target", |id: EntityId, (): ()| {
        write(|world| order(world, id, |world| activation::set_mind(world, id, Mind::Idle)))
    });
    engine.register_fn("walk_to", |id: EntityId, x: Dynamic, y: Dynamic| {
        write(|world| {
            let goal = place(&x, &y)?;
            order(world, id, |world| {
                !world.walls.blocks(goal.cell()) && steering::walk_to(world, id, goal)
            })
        })
    });
    engine.register_fn("flee", |id: EntityId, threat: EntityId, distance: Dynamic| {
        write(|world| {
            let threat = existing(world, threat)?.body.position;
            let distance = Distance(hundredths(&distance)?.clamp(0, MAX_REACH.0.into()) as u32);
            order(world, id, |world| steering::flee(world, id, threat, distance))
        })
    });
    engine.register_fn("stop_walking", |id: EntityId| {
        write(|world| order(world, id, |world| movement::follow(world, id, Vec::new())))
    });
    engine.register_fn("use_built_in_mind", |id: EntityId| {
        write(|world| order(world, id, |world| _ = monsters::think(world, id)))
    });
}
