//! Experience and levels.

use super::chronicle::{self, Deed};
use super::vitals;
use crate::content::PlayerTemplate;
use crate::ids::{EntityId, SkillId};
use crate::outcome::Event;
use crate::world::World;

impl PlayerTemplate {
    /// The basic attack comes first.
    pub fn skills_at(&self, level: u32) -> impl Iterator<Item = &SkillId> {
        let learnt =
            self.skills.iter().filter(move |(id, from)| *from <= level && *id != self.basic_attack);
        std::iter::once(&self.basic_attack).chain(learnt.map(|(id, _)| id))
    }
}

pub(crate) fn gain(world: &mut World, id: EntityId, experience: u64) {
    if experience == 0 {
        return;
    }
    let content = world.content.clone();
    let Some(player) = world.player_mut(id) else { return };
    player.experience = player.experience.saturating_add(experience);
    let passed = content.player.level_experience.partition_point(|&at| at <= player.experience);
    let level = passed as u32 + 1;
    if level > player.level {
        player.level = level;
        vitals::refresh(world, id);
        if world.living(id).is_ok() {
            vitals::restore(world, id);
        }
        world.emit(Event::LevelUp { player: id, level });
        let deed = Deed {
            key: format!("level {level}"),
            first: format!("reach level {level}"),
            again: None,
        };
        chronicle::record(world, id, deed);
    }
}
