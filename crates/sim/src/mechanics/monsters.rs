//! The built-in mind of creatures: wander, chase, fight and go home.

use super::activation::{IDLE_THINK_TENTHS, has_player_near, set_mind};
use super::enmity::ensure_enemy;
use super::{movement, reach, skills, vetoes, vitals};
use crate::content::{CreatureTemplate, Role, Skill, Targeting};
use crate::entity::{Gait, Mind};
use crate::geometry::{Area, Distance, Pos};
use crate::hook_table::Hook;
use crate::ids::{EntityId, SkillId};
use crate::input::{Action, Aim};
use crate::keys::Purpose;
use crate::path::Search;
use crate::time::{Lag, Period};
use crate::world::World;

const BUSY_THINK_TIME: Period = Period::tenths(2);
/// An idle creature sets off on one thought in this many.
const WANDER_ODDS: u32 = 5;
const SEARCH_INTERVAL: Period = Period::SECOND;
const MAX_FAILED_SEARCHES: u8 = 3;
const RETURN_TIME: Period = Period::seconds(20);

/// One thought. Returns the time until the next, or `None` to sleep.
pub(crate) fn think(world: &mut World, id: EntityId) -> Option<Period> {
    let content = world.content.clone();
    let (creature, at) = (world.creature(id).ok()?, world.position(id).ok()?);
    let template = content.creatures.get(&creature.template)?;
    if creature.fighter.cast.is_some() || movement::is_shoved(world, id) {
        return Some(BUSY_THINK_TIME);
    }
    let ai = CreatureAi { id, at, home: creature.home, template };
    match creature.mind {
        Mind::Idle => ai.idle(world),
        Mind::Chasing { target, failed_searches } => Some(ai.chase(world, target, failed_searches)),
        Mind::Returning { give_up_at } => Some(ai.go_home(world, world.time() >= give_up_at)),
    }
}

/// The living enemies in sight within a radius, in no order, each with its distance squared.
pub(crate) fn enemies_in_sight(
    world: &World,
    id: EntityId,
    radius: Distance,
) -> impl Iterator<Item = (u64, EntityId)> {
    let (all, at) = (&world.entities, world.position(id).unwrap_or_default());
    let (area, has_team) =
        (Area::around(at, radius), world.fighter(id).is_ok_and(|it| it.team.is_some()));
    // A creature without a team fights other creatures only in answer.
    let creatures = (has_team || id.is_player()).then(|| all.creatures.near(area));
    all.players.near(area).chain(creatures.into_iter().flatten()).filter_map(move |other| {
        let there = world.position(other).ok()?;
        reach::ensure_point(world, at, there, radius).ok()?;
        ensure_enemy(world, id, other).ok()?;
        Some((at.distance_squared(there), other))
    })
}

/// Each method returns the time until the next thought.
struct CreatureAi<'a> {
    id: EntityId,
    at: Pos,
    home: Pos,
    template: &'a CreatureTemplate,
}

enum Progress {
    Underway,
    /// It found a way where it had none.
    Found,
    Stuck,
}

impl CreatureAi<'_> {
    fn idle(&self, world: &mut World) -> Option<Period> {
        let body = world.entity(self.id)?.body;
        if !has_player_near(world, self.at) {
            if body.gait == Gait::Free {
                movement::halt(world, self.id);
            }
            return None;
        }
        if let Some(target) = self.nearest_prey(world) {
            set_mind(world, self.id, Mind::Chasing { target, failed_searches: 0 });
            return Some(world.rate().period());
        }
        if self.template.wander_radius > Distance(0) && !body.walking {
            let mut rng = world.rng(self.id, Purpose::Wandering, ());
            let Area { min, max } = Area::around(self.home, self.template.wander_radius);
            let spot = Pos { x: rng.between(min.x, max.x), y: rng.between(min.y, max.y) };
            let trespasses = self.template.role == Role::Monster && world.map.is_safe(spot);
            let is_near = spot.is_within(self.template.wander_radius, self.home);
            if rng.chance(1, WANDER_ODDS)
                && is_near
                && !trespasses
                && world.walls.is_clear(self.at, spot)
            {
                self.walk(world, spot);
            }
        }
        Some(Period::tenths(IDLE_THINK_TENTHS))
    }

    fn nearest_prey(&self, world: &World) -> Option<EntityId> {
        let radius = self.template.aggro_radius;
        if self.template.role != Role::Monster || radius == Distance(0) {
            return None;
        }
        enemies_in_sight(world, self.id, radius).min().map(|(_, id)| id)
    }

    fn chase(&self, world: &mut World, target: EntityId, failed_searches: u8) -> Period {
        let on_leash = self.at.is_within(self.template.leash_radius, self.home);
        let is_enemy = |id: &EntityId| ensure_enemy(world, self.id, *id).is_ok();
        let attackers = world.creature(self.id).into_iter().flat_map(|it| &it.attackers);
        let target = std::iter::once(target).chain(attackers.map(|(id, _)| *id)).find(is_enemy);
        let Some(target) = target.filter(|_| on_leash && failed_searches < MAX_FAILED_SEARCHES)
        else {
            return self.give_up(world);
        };
        self.use_a_skill(world, target);
        if world.fighter(self.id).is_ok_and(|it| it.cast.is_some())
            || movement::is_shoved(world, self.id)
        {
            return BUSY_THINK_TIME;
        }
        let known = self.template.skills.iter().filter_map(|id| world.content.skills.get(id));
        let ranges = known.map(|skill| self.blast_range(skill).unwrap_or(skill.range));
        let range = ranges.filter(|range| *range > Distance(0)).min().unwrap_or(Distance::units(1));
        let failed_searches = if reach::ensure_entity(world, self.id, target, range).is_ok() {
            movement::halt(world, self.id);
            0
        } else {
            match self.approach(world, world.position(target).unwrap_or(self.at)) {
                Progress::Underway => failed_searches,
                Progress::Found => 0,
                Progress::Stuck => failed_searches + 1,
            }
        };
        if let Some(creature) = world.thoughts_mut(self.id) {
            creature.mind = Mind::Chasing { target, failed_searches };
        }
        BUSY_THINK_TIME
    }

    /// The first that is ready and in range.
    fn use_a_skill(&self, world: &mut World, target: EntityId) {
        for id in &self.template.skills {
            // A blast around the caster is never refused for its range: it would just hit nobody.
            let skill = world.content.skills.get(id);
            let blast = skill.and_then(|skill| self.blast_range(skill));
            let is_for_ally = skill.is_some_and(|skill| skill.targeting == Targeting::Ally);
            let aim = if is_for_ally { Aim::Nowhere } else { Aim::Entity(target) };
            if blast.is_none_or(|range| reach::ensure_entity(world, self.id, target, range).is_ok())
                && self.may_use(world, id, aim)
                && skills::cast(world, self.id, id, aim, Lag(0)).is_ok()
            {
                return;
            }
        }
    }

    /// Scripts are asked only about a skill that is ready.
    fn may_use(&self, world: &mut World, skill: &SkillId, aim: Aim) -> bool {
        let action = || Action::UseSkill { skill: skill.clone(), aim };
        !world.scripts.is_heard(Hook::BeforeAction)
            || vitals::ensure_ready(world, self.id, skill.as_str()).is_ok()
                && vetoes::before_action(world, self.id, &action()).is_ok()
    }

    /// How far a blast around the caster reaches beyond its hitbox.
    fn blast_range(&self, skill: &Skill) -> Option<Distance> {
        let Targeting::Area(radius) = skill.targeting else { return None };
        let beyond = Distance(radius.0.saturating_sub(self.template.radius.0));
        (skill.range == Distance(0)).then_some(beyond)
    }

    /// It heals at once, so that nobody wears it down from where it cannot reach.
    fn give_up(&self, world: &mut World) -> Period {
        set_mind(world, self.id, Mind::Returning { give_up_at: world.time().after(RETURN_TIME) });
        if let Some(creature) = world.creature_mut(self.id) {
            creature.attackers.clear();
            creature.fighter.effects.clear();
            creature.fighter.fighting_until = None;
        }
        vitals::refresh(world, self.id);
        vitals::restore(world, self.id);
        world.rate().period()
    }

    fn go_home(&self, world: &mut World, is_late: bool) -> Period {
        if is_late {
            world.entities.teleport(self.id, self.home);
        }
        if is_late || self.at == self.home {
            set_mind(world, self.id, Mind::Idle);
        } else {
            self.approach(world, self.home);
        }
        BUSY_THINK_TIME
    }

    /// Straight when the way is clear. Otherwise along a path, searched anew now and then.
    fn approach(&self, world: &mut World, goal: Pos) -> Progress {
        let now = world.time();
        let Ok(creature) = world.creature(self.id) else { return Progress::Stuck };
        if self.template.stats.speed == Distance(0) {
            return Progress::Stuck;
        }
        let (mut path, mut search_again_at) = (creature.path.clone(), creature.search_again_at);
        let mut progress = Progress::Underway;
        if world.walls.is_clear(self.at, goal) {
            path.clear();
            path.push(goal);
        } else if now >= search_again_at {
            let search = world.pathfinder.find(&world.walls, self.at, goal);
            if search != Search::Postponed {
                search_again_at = now.after(SEARCH_INTERVAL);
                (path, progress) = match search {
                    Search::Found(found) => (found, Progress::Found),
                    _ => (Vec::new(), Progress::Stuck),
                };
            }
        }
        while let [.., after, next] = path[..]
            && (next == self.at || world.walls.is_clear(self.at, after))
        {
            path.pop();
        }
        match path.last() {
            Some(&next) => self.walk(world, next),
            None => movement::halt(world, self.id),
        }
        if let Some(creature) = world.thoughts_mut(self.id) {
            (creature.path, creature.search_again_at) = (path, search_again_at);
        }
        progress
    }

    fn walk(&self, world: &mut World, to: Pos) {
        movement::face(world, self.id, to);
        movement::head_for(world, self.id, to);
    }
}
