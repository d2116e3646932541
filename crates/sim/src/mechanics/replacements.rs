//! Brings what is held into line with content that has changed: everything in the zone at a patch,
//! and a character that was offline when it arrives.
//!
//! The server refuses content that leaves a character with anything [`orphans`] names. Should that
//! be here all the same, it stays as it is, and is inert.

use super::{new_limits, objects, storage};
use crate::content::{Amount, Content, Objective, Quest, QuestFate};
use crate::entity::{Container, Detail, Goods, Loot, Player, QuestState, Stack};
use crate::ids::{EntityId, ItemId, QuestId};
use crate::ledger::{Cause, Good, Place};
use crate::sorted::VecSet;
use crate::world::World;

/// Something of a character's that the content neither has nor replaces.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Orphan {
    Item(ItemId),
    /// Begun, and not completed.
    Quest(QuestId),
    /// One of this quest's objectives.
    QuestStep(QuestId),
}

pub fn is_orphan(item: &ItemId, content: &Content) -> bool {
    !content.items.contains_key(item) && successor(content, item).is_none()
}

/// What keeps `content` from taking over this player.
pub fn orphans(player: &Player, content: &Content) -> VecSet<Orphan> {
    let items = items_of(player).filter(|item| is_orphan(item, content)).cloned().map(Orphan::Item);
    let active = player.quests.iter().filter(|(_, state)| !state.completed);
    let quests = active.filter_map(|(id, state)| {
        match (content.quests.get(id), content.replacements.quests.get(id)) {
            (None, None | Some(QuestFate::Continue)) => Some(Orphan::Quest(id.clone())),
            (Some(quest), None) if carry_over(content, state, quest).lost_a_step => {
                Some(Orphan::QuestStep(id.clone()))
            }
            _ => None,
        }
    });
    items.chain(quests).collect()
}

fn items_of(player: &Player) -> impl Iterator<Item = &ItemId> {
    let waiting =
        player.owed.iter().map(|it| &it.item).chain(player.displaced.iter().map(|it| &it.item));
    player.stacks().map(|stack| &stack.item).chain(waiting)
}

enum Successor<'a> {
    Item(&'a ItemId),
    Gold,
    Nothing,
}

/// `None` for an item that stays what it is.
fn successor<'a>(content: &'a Content, item: &ItemId) -> Option<Successor<'a>> {
    match content.replacements.items.get(item).filter(|_| !content.items.contains_key(item))? {
        None => Some(Successor::Nothing),
        Some(new) if *new == content.rules.currency => Some(Successor::Gold),
        Some(new) => content.items.contains_key(new).then_some(Successor::Item(new)),
    }
}

/// What an amount comes to under this content.
fn renamed(content: &Content, item: &ItemId, quantity: u32) -> Option<Amount> {
    let item = match successor(content, item) {
        None => item,
        Some(Successor::Item(new)) => new,
        Some(Successor::Gold) => &content.rules.currency,
        Some(Successor::Nothing) => return None,
    };
    (quantity > 0).then(|| Amount { item: item.clone(), quantity })
}

/// The caller refreshes a player's stats and settles its bag afterwards.
pub(crate) fn apply(world: &mut World, id: EntityId) {
    match world.detail(id) {
        Some(Detail::Player(_)) => {
            replace_possessions(world, id);
            new_limits::apply(world, id);
            follow_quests(world, id);
        }
        Some(Detail::Loot(_)) => replace_in_pile(world, id),
        Some(Detail::Shop(_)) => replace_on_shelves(world, id),
        Some(Detail::Object(_)) => {
            replace_in_contents(world, id);
            objects::follow_content(world, id);
        }
        Some(Detail::Row(_) | Detail::Message(_)) => replace_in_contents(world, id),
        _ => {}
    }
}

fn record_start(world: &mut World, item: &ItemId, quantity: u32, place: Option<Place>) {
    world.record(Good::Item(item.clone()), quantity.into(), (None, place), Cause::ContentRemoved);
}

/// Turns a stack into as much of its successor as `room` allows where it lies, under the same id so
/// that a trace follows it, and displaces the rest. Returns whether anything is left in its place.
fn convert(
    world: &mut World,
    holder: EntityId,
    stack: &mut Stack,
    displaced: &mut Vec<Goods>,
    room: impl Fn(&ItemId) -> u32,
) -> bool {
    let content = world.content.clone();
    let Some(successor) = successor(&content, &stack.item) else { return true };
    world.record_destroyed(holder, stack, Cause::ContentRemoved);
    let staying = if let Successor::Item(new) = successor { room(new) } else { 0 };
    let staying = staying.min(stack.quantity);
    let rest = renamed(&content, &stack.item, stack.quantity - staying);
    displaced.extend(rest.map(|Amount { item, quantity }| Goods {
        item,
        quantity,
        data: stack.data.clone(),
    }));
    if let Successor::Item(new) = successor {
        (stack.item, stack.quantity) = (new.clone(), staying);
        record_start(world, new, staying, Place::stack(holder, stack.id));
    }
    staying > 0
}

fn replace_possessions(world: &mut World, id: EntityId) {
    let content = world.content.clone();
    let Ok(player) = world.player(id) else { return };
    if items_of(player).all(|item| successor(&content, item).is_none()) {
        return;
    }
    let owed =
        player.owed.iter().filter_map(|it| renamed(&content, &it.item, it.quantity)).collect();
    let rename = |it: &Goods| {
        Some(Goods { item: renamed(&content, &it.item, it.quantity)?.item, ..it.clone() })
    };
    let mut displaced = player.displaced.iter().filter_map(rename).collect();
    let (mut bag, mut equipment) = (player.bag.clone(), player.equipment.clone());
    let mut containers = player.containers.clone();
    let level = player.level;
    bag.retain(|_, stack| {
        convert(world, id, stack, &mut displaced, |new| storage::max_stack(&content, new))
    });
    equipment.retain(|slot, stack| {
        convert(world, id, stack, &mut displaced, |new| {
            new_limits::may_wear(&content, new, slot, level).into()
        })
    });
    containers.values_mut().for_each(|container| convert_stored(world, id, container));
    if let Some(player) = world.player_mut(id) {
        (player.bag, player.equipment, player.containers) = (bag, equipment, containers);
        (player.owed, player.displaced) = (owed, displaced);
    }
}

/// A stack stays whole, however large, and is split when it is taken out.
fn convert_stored(world: &mut World, holder: EntityId, container: &mut Container) {
    let mut coins = Vec::new();
    container.stacks.retain(|_, stack| convert(world, holder, stack, &mut coins, |_| u32::MAX));
    container.gold += mint(world, holder, &coins);
}

/// What became the currency.
fn mint(world: &mut World, holder: EntityId, coins: &[Goods]) -> u64 {
    let gold = coins.iter().map(|it| u64::from(it.quantity)).sum();
    world.record(Good::Gold, gold, (None, Place::loose(holder)), Cause::ContentRemoved);
    gold
}

/// What is gone without a word stays in it, and cannot be taken out.
fn replace_in_contents(world: &mut World, id: EntityId) {
    let content = world.content.clone();
    let is_gone = |stack: &Stack| !content.items.contains_key(&stack.item);
    let contents = world.detail(id).and_then(Detail::contents);
    let Some(mut contents) = contents.filter(|it| it.stacks.values().any(is_gone)).cloned() else {
        return;
    };
    convert_stored(world, id, &mut contents);
    for Stack { item, quantity, .. } in contents.stacks.values().filter(|it| is_gone(it)) {
        world.warn(format!("{id} holds {quantity} of the item `{item}`, which is gone: they wait there until it is back, or `[replaced.items]` names it"));
    }
    if let Some(stored) = world.entities.edit_durably(id).and_then(Detail::contents_mut) {
        *stored = contents;
    }
}

/// What is gone without a successor leaves the ground too, or whoever picked it up would hold an
/// orphan.
fn replace_in_pile(world: &mut World, id: EntityId) {
    let content = world.content.clone();
    let Some(Detail::Loot(pile)) = world.detail(id) else { return };
    if pile.stacks.iter().all(|stack| content.items.contains_key(&stack.item)) {
        return;
    }
    let (Loot { mut gold, mut stacks, .. }, mut coins) = (pile.clone(), Vec::new());
    stacks.retain_mut(|stack| {
        if !convert(world, id, stack, &mut coins, |_| u32::MAX) {
            return false;
        }
        let exists = content.items.contains_key(&stack.item);
        if !exists {
            world.record_destroyed(id, stack, Cause::ContentRemoved);
        }
        exists
    });
    gold += mint(world, id, &coins);
    if gold == 0 && stacks.is_empty() {
        world.entities.remove(id);
    } else if let Some(Detail::Loot(pile)) = world.entities.edit_durably(id) {
        (pile.gold, pile.stacks) = (gold, stacks);
    }
}

/// A shop has no purse, so stock that becomes the currency is only written off, like stock that
/// is gone without a successor and all of a shop that is gone.
fn replace_on_shelves(world: &mut World, id: EntityId) {
    let content = world.content.clone();
    let Some(Detail::Shop(shop)) = world.detail(id) else { return };
    let (template, stock) = (shop.template.clone(), shop.stock.clone());
    let (is_open, mut secondhand) =
        (content.shops.contains_key(&template), shop.secondhand.clone());
    if secondhand.iter().any(|it| !is_open || !content.items.contains_key(&it.item)) {
        secondhand.retain_mut(|stack| {
            let remains = convert(world, id, stack, &mut Vec::new(), |_| u32::MAX);
            let is_kept = is_open && content.items.contains_key(&stack.item);
            if remains && !is_kept {
                world.record_destroyed(id, stack, Cause::ContentRemoved);
            }
            remains && is_kept
        });
        if let Some(Detail::Shop(shop)) = world.entities.edit_durably(id) {
            shop.secondhand = secondhand;
        }
    }
    for (old, count) in stock {
        if is_open && content.items.contains_key(&old) {
            continue;
        }
        let successor = successor(&content, &old).filter(|_| is_open);
        let route = (Place::loose(id), None);
        world.record(Good::Item(old.clone()), count.into(), route, Cause::ContentRemoved);
        let Some(Detail::Shop(shop)) = world.entities.edit_durably(id) else { return };
        shop.stock.remove(&old);
        shop.announced_prices.remove(&old);
        if let Some(Successor::Item(new)) = successor {
            let held = shop.stock.entry(new.clone()).or_default();
            let added = count.min(u32::MAX - *held);
            *held += added;
            record_start(world, new, added, Place::loose(id));
        }
    }
    if !is_open {
        world.shops.remove(&template);
        world.entities.remove(id);
    }
}

/// Whether two objectives ask for the same thing, in whatever number.
fn is_same_step(content: &Content, old: &Objective, new: &Objective) -> bool {
    match (old, new) {
        (Objective::Kill { creature: old, .. }, Objective::Kill { creature: new, .. })
        | (Objective::Talk { creature: old }, Objective::Talk { creature: new }) => {
            content.replacements.creatures.get(old).and_then(Option::as_ref).unwrap_or(old) == new
        }
        (Objective::Gather { item: old, .. }, Objective::Gather { item: new, .. }) => {
            renamed(content, old, 1).is_some_and(|amount| amount.item == *new)
        }
        _ => old == new,
    }
}

struct CarriedOver {
    /// For each of the quest's objectives as they are now.
    progress: Vec<u32>,
    lost_a_step: bool,
}

fn carry_over(content: &Content, state: &QuestState, quest: &Quest) -> CarriedOver {
    let objectives = &quest.objectives;
    if state.completed {
        let progress = objectives.iter().map(Objective::target).collect();
        return CarriedOver { progress, lost_a_step: false };
    }
    // A state that was stored without its objectives can only be matched by position.
    let counted = if state.counted.is_empty() { objectives } else { &state.counted };
    let mut unclaimed: Vec<_> = counted.iter().zip(&state.progress).collect();
    let claim = |new| {
        let index = unclaimed.iter().position(|(old, _)| is_same_step(content, old, new));
        index.map_or(0, |index| *unclaimed.remove(index).1)
    };
    let progress = objectives.iter().map(claim).collect();
    let lost_a_step = !unclaimed.is_empty() || state.progress.len() > counted.len();
    CarriedOver { progress, lost_a_step }
}

fn follow_quests(world: &mut World, id: EntityId) {
    let content = world.content.clone();
    let Ok(player) = world.player(id) else { return };
    let mut quests = player.quests.clone();
    quests.retain(|quest_id, state| {
        let forgets = content.replacements.quests.get(quest_id) == Some(&QuestFate::Forget);
        let Some(quest) = content.quests.get(quest_id) else { return state.completed || !forgets };
        let CarriedOver { progress, lost_a_step } = carry_over(&content, state, quest);
        (state.progress, state.counted) = (progress, quest.objectives.clone());
        !(lost_a_step && forgets)
    });
    if quests != player.quests
        && let Some(player) = world.player_mut(id)
    {
        player.quests = quests;
    }
}
