//! Stats, skills, health, effects, progress and travel, of players and creatures.

use super::arguments::{amount, defined, existing, fighter, open_place, place, player};
use crate::geometry::Pos;
use crate::ids::EntityId;
use crate::mechanics::damage::{self, Hit};
use crate::mechanics::enmity::ensure_enemy;
use crate::mechanics::{formulas, levels, portals, quests, settlement, teleport, vitals};
use crate::refusal::Refusal;
use crate::script::session::{ScriptResult, or_refuse, read, write};
use crate::value::Value;
use crate::world::World;
use rhai::{Dynamic, Engine};

pub(super) fn register_queries(engine: &mut Engine) {
    engine.register_fn("stat", |id: EntityId, name: &str| {
        read(|world| {
            let stat = formulas::stats_by_name(&fighter(world, id)?.stats).remove(name);
            // A new fighter has none of the world's own while `formula_stats` first runs.
            let stat =
                stat.or_else(|| Some(Value::Int(world.content.stats.get(name)?.base.into())));
            stat.map(|it| it.to_script()).ok_or_else(|| format!("there is no stat {name:?}"))
        })
    });
    engine.register_fn("has_effect", |id: EntityId, effect: &str| {
        read(|world| {
            defined(&world.content.effects, "effect", effect)?;
            let fighter = existing(world, id)?.detail.fighter();
            Ok(fighter.is_some_and(|it| it.effects.contains_key(effect)))
        })
    });
    engine.register_fn("has_skill", |id: EntityId, skill: &str| {
        read(|world| {
            let skill = defined(&world.content.skills, "skill", skill)?;
            Ok(player(world, id)?.known_skills(&world.content.player).any(|it| *it == skill))
        })
    });
    engine.register_fn("quest_status", |id: EntityId, quest: &str| {
        read(|world| {
            let state =
                player(world, id)?.quests.get(&defined(&world.content.quests, "quest", quest)?);
            Ok(state.map_or("none", |state| if state.completed { "completed" } else { "active" }))
        })
    });
}

pub(super) fn register_actions(engine: &mut Engine) {
    register_vitals(engine);
    for (name, is_known) in [("grant_skill", true), ("revoke_skill", false)] {
        engine.register_fn(name, move |id: EntityId, skill: &str| {
            write(|world| {
                let skill =
                    player(world, id).and(defined(&world.content.skills, "skill", skill))?;
                if let Some(player) = world.player_mut(id) {
                    player.skills.insert(skill, is_known);
                }
                Ok(())
            })
        });
    }
    engine.register_fn("give_experience", |id: EntityId, points: i64| {
        write(|world| {
            let points = player(world, id).and(amount(points))?;
            levels::gain(world, id, points.into());
            Ok(())
        })
    });
    engine.register_fn("start_quest", |id: EntityId, quest: &str| {
        write(|world| {
            let quest = player(world, id).and(defined(&world.content.quests, "quest", quest))?;
            let has_started = quests::start(world, id, &quest);
            quests::note_position(world, id);
            settlement::settle(world, id);
            Ok(has_started)
        })
    });
    engine.register_fn("teleport", |id: EntityId, x: Dynamic, y: Dynamic| {
        write(|world| {
            let to = fighter(world, id).and(open_place(world, &x, &y))?;
            teleport::teleport(world, id, to);
            Ok(())
        })
    });
    engine.register_fn("travel", |id: EntityId, zone: &str| {
        write(|world| travel(world, id, zone, None))
    });
    engine.register_fn("travel", |id: EntityId, zone: &str, x: Dynamic, y: Dynamic| {
        write(|world| travel(world, id, zone, Some(place(&x, &y)?)))
    });
}

fn register_vitals(engine: &mut Engine) {
    engine.register_fn("heal", |id: EntityId, points: i64| {
        write(|world| {
            fighter(world, id).and(amount(points)).map(|points| vitals::heal(world, id, id, points))
        })
    });
    engine.register_fn("hurt", |id: EntityId, points: i64, source: EntityId| {
        write(|world| {
            let amount = fighter(world, id).and(amount(points))?;
            // A monster that turned on another would give up at once, and so be healed.
            let is_fight = source != id
                && (source.is_player()
                    || id.is_player()
                    || ensure_enemy(world, source, id).is_ok());
            if is_fight && world.living(source).is_ok() && world.living(id).is_ok() {
                damage::provoke(world, source, id);
            }
            damage::hurt(world, source, id, Hit::direct(amount, "script"));
            Ok(())
        })
    });
    engine.register_fn("spend_mana", |id: EntityId, points: i64| {
        change_mana(id, points, u32::checked_sub)
    });
    engine.register_fn("restore_mana", |id: EntityId, points: i64| {
        change_mana(id, points, u32::checked_add)
    });
    engine.register_fn("apply_effect", |id: EntityId, effect: &str| {
        write(|world| {
            let effect =
                fighter(world, id).and(defined(&world.content.effects, "effect", effect))?;
            vitals::apply_effect(world, id, id, &effect);
            Ok(())
        })
    });
    engine.register_fn("remove_effect", |id: EntityId, effect: &str| {
        write(|world| {
            fighter(world, id).and(defined(&world.content.effects, "effect", effect))?;
            let had_it =
                world.fighter_mut(id).is_some_and(|it| it.effects.remove(effect).is_some());
            vitals::refresh(world, id);
            Ok(had_it)
        })
    });
}

fn change_mana(id: EntityId, points: i64, change: fn(u32, u32) -> Option<u32>) -> ScriptResult<()> {
    or_refuse(write(|world| {
        let Some(mana) = change(fighter(world, id)?.mana, amount(points)?) else {
            return Ok(Err(Refusal::NotEnoughMana));
        };
        world.fighter_mut(id).into_iter().for_each(|it| it.mana = mana.min(it.stats.max_mana));
        vitals::keep_pulsing(world, id);
        Ok(Ok(()))
    }))
}

fn travel(world: &mut World, id: EntityId, zone: &str, to: Option<Pos>) -> Result<(), String> {
    player(world, id)?;
    portals::send(world, id, &zone.into(), to).map_err(|refusal| {
        match (refusal, to.map(Pos::cell)) {
            (Refusal::UnknownZone, _) | (_, None) => format!("there is no zone {zone:?}"),
            (_, Some(cell)) => {
                format!("({}, {}) is blocked or off the map of {zone:?}", cell.x, cell.y)
            }
        }
    })
}
