//! Counts the objectives of quests, and completes them. A reward is promised in the step that marks
//! its quest completed, so it comes once.

use super::chronicle::{self, Deed};
use super::{holdings, hooks, levels};
use crate::content::Objective;
use crate::entity::Player;
use crate::hook_table::Hook;
use crate::ids::{CreatureId, EntityId, QuestId};
use crate::input::ItemRef;
use crate::ledger::Cause;
use crate::outcome::{Event, NewsKind};
use crate::value::Value;
use crate::world::{NewsDraft, World};

pub(super) fn active(world: &World, id: EntityId) -> Vec<QuestId> {
    let states = world.player(id).into_iter().flat_map(|player| &player.quests);
    states.filter(|(_, state)| !state.completed).map(|(quest, _)| quest.clone()).collect()
}

/// Sets each objective of each active quest to what `measure` makes of it and its count so far.
pub(super) fn advance(
    world: &mut World,
    id: EntityId,
    measure: impl Fn(&World, &Objective, u32) -> u32,
) {
    for quest in active(world, id) {
        let content = world.content.clone();
        let objectives = content.quests.get(&quest).into_iter().flat_map(|it| &it.objectives);
        for (index, objective) in objectives.enumerate() {
            let Ok(player) = world.player(id) else { return };
            let (before, target) = (progress(player, &quest, index), objective.target());
            let current = measure(world, objective, before).min(target);
            if current != before
                && let Some(state) = world.player_mut(id).and_then(|it| it.quests.get_mut(&quest))
            {
                state.progress.resize(state.progress.len().max(index + 1), 0);
                state.progress[index] = current;
                let (quest, objective) = (quest.clone(), index as u32);
                hooks::trigger(world, Hook::QuestStep, || {
                    let counts = [objective, current, target].map(|it| Value::Int(it.into()));
                    [Value::Entity(id), Value::text(&quest)].into_iter().chain(counts).collect()
                });
                world.emit(Event::QuestProgress { player: id, quest, objective, current, target });
            }
        }
    }
}

fn progress(player: &Player, quest: &QuestId, index: usize) -> u32 {
    player.quests.get(quest).and_then(|state| state.progress.get(index)).copied().unwrap_or(0)
}

/// Counts the bag again. True when that, or earlier progress, completed a quest.
pub(crate) fn note_bag(world: &mut World, id: EntityId) -> bool {
    advance(world, id, |world, objective, count| match (objective, world.player(id)) {
        (Objective::Gather { item, .. }, Ok(player)) => {
            u32::try_from(player.count(&ItemRef::Template(item.clone()))).unwrap_or(u32::MAX)
        }
        _ => count,
    });
    complete_one(world, id, None).is_some()
}

/// One at a time, since it may take items that another quest had counted. Returns its last words.
pub(super) fn complete_one(
    world: &mut World,
    id: EntityId,
    turn_in: Option<&CreatureId>,
) -> Option<String> {
    let content = world.content.clone();
    let player = world.player(id).ok()?;
    let (quest_id, quest) = active(world, id).into_iter().find_map(|quest_id| {
        let quest = content.quests.get(&quest_id).filter(|it| it.turn_in.as_ref() == turn_in)?;
        let mut objectives = quest.objectives.iter().enumerate();
        let is_met =
            objectives.all(|(index, it)| progress(player, &quest_id, index) >= it.target());
        is_met.then_some((quest_id, quest))
    })?;

    for objective in &quest.objectives {
        if let Objective::Gather { item, count } = objective {
            let item = ItemRef::Template(item.clone());
            holdings::destroy(world, id, (&item, *count), Cause::QuestHandIn);
        }
    }
    let player = world.player_mut(id)?;
    player.quests.get_mut(&quest_id)?.completed = true;
    player.owed.extend(quest.reward_items.iter().cloned());
    let text = format!("{} completed {}", player.name, quest.name);
    let first = format!("complete {}", quest.name);
    chronicle::record(world, id, Deed { key: format!("completed {quest_id}"), first, again: None });
    hooks::trigger(world, Hook::QuestComplete, || vec![Value::Entity(id), Value::text(&quest_id)]);
    world.emit(Event::QuestCompleted { player: id, quest: quest_id });
    levels::gain(world, id, quest.reward_experience.into());
    let (kind, position) = (NewsKind::QuestCompleted, world.position(id).ok()?);
    world.announce(NewsDraft { kind, significance: 600, position, private_to: Some(id), text });
    Some(quest.finish_text.clone())
}
