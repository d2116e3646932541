//! How much of a tick scripts may take, in operations, so that nobody slows the zone for the rest.
//!
//! What a player's intents and steps cost is that player's debt, of which each tick pays some off.
//! Those who owe too much go on only while the zone has operations to spare.

use crate::entity::Notes;
use crate::hook_table::Hook;
use crate::ids::EntityId;
use crate::input::Action;
use crate::refusal::Refusal;
use crate::world::World;

const PLAYER_OPERATIONS_PER_TENTH: u32 = 1_000;
const PLAYER_CREDIT: u32 = 10 * PLAYER_OPERATIONS_PER_TENTH;
/// Shared by all who are past their credit. Its debt is kept under the world's id.
const SPARE_OPERATIONS_PER_TENTH: u32 = 25_000;
/// No debt takes longer than this to pay off.
const MAX_DEBT_TENTHS: u32 = 100;
/// What being turned away costs, so that a flood never comes back into credit.
const REFUSAL_OPERATIONS: u32 = 500;
/// For all scripts of a zone, in a tenth of a second.
const ZONE_OPERATIONS: u32 = 500_000;
const ZONE_OPERATIONS_PER_PLAYER: u32 = 250;

fn debt(world: &World, id: EntityId) -> u32 {
    world.head.script_debts.get(&id).copied().unwrap_or(0)
}

fn paid_each_tenth(id: EntityId) -> u32 {
    if id.is_player() { PLAYER_OPERATIONS_PER_TENTH } else { SPARE_OPERATIONS_PER_TENTH }
}

/// Returns what it was before.
fn add_debt(world: &mut World, id: EntityId, operations: u32) -> u32 {
    let debt = world.head.script_debts.entry(id).or_default();
    let raised = debt.saturating_add(operations).min(MAX_DEBT_TENTHS * paid_each_tenth(id));
    std::mem::replace(debt, raised)
}

fn has_spent(world: &World, per_tenth: u32) -> bool {
    world.outcome.script_operations >= world.rate().share_of_tenth(per_tenth).into()
}

pub(super) fn is_tick_spent(world: &World) -> bool {
    let players = world.entities.players.len() as u32;
    has_spent(world, ZONE_OPERATIONS + players * ZONE_OPERATIONS_PER_PLAYER)
}

/// Messages come first in a tick, so they leave half of it to players.
pub(super) fn has_room_for_message(world: &World) -> bool {
    !has_spent(world, ZONE_OPERATIONS / if world.has_players() { 2 } else { 1 })
}

/// The hooks that an action can set off again and again.
fn hooks_of(action: &Action) -> &'static [Hook] {
    match action {
        Action::Move { .. } => &[Hook::EnterRegion, Hook::BeforeEnterRegion, Hook::BeforePortal],
        Action::Attack { .. } | Action::UseSkill { .. } => &[Hook::SkillHit, Hook::BeforeDamage],
        Action::Interact { .. } => {
            &[Hook::Interact, Hook::Choice, Hook::QuestStep, Hook::BeforePickup]
        }
        Action::Inventory { .. } => &[Hook::ItemUse, Hook::QuestStep, Hook::Equip, Hook::Unequip],
        Action::Trade(_) => &[Hook::QuestStep],
        Action::Custom { .. } | Action::ClosePanel => &[],
    }
}

/// A tick that others have used up turns away only what is nothing but a script.
pub(crate) fn admit(world: &mut World, actor: EntityId, action: &Action) -> Result<(), Refusal> {
    let is_custom = matches!(action, Action::Custom { .. });
    let is_heard = |&hook: &Hook| world.scripts.is_heard(hook);
    if debt(world, Notes::world_id()) >= SPARE_OPERATIONS_PER_TENTH
        && debt(world, actor) > PLAYER_CREDIT
        && (is_custom || is_heard(&Hook::BeforeAction) || hooks_of(action).iter().any(is_heard))
    {
        add_debt(world, actor, REFUSAL_OPERATIONS);
        return Err(Refusal::ScriptBudget);
    }
    if is_custom && is_tick_spent(world) { Err(Refusal::ScriptBudget) } else { Ok(()) }
}

pub(super) fn charge(world: &mut World, payer: Option<EntityId>, operations: u32) {
    world.outcome.script_operations += u64::from(operations);
    let Some(payer) = payer else { return };
    if add_debt(world, payer, operations) > PLAYER_CREDIT {
        add_debt(world, Notes::world_id(), operations);
    }
}

/// At the end of each tick.
pub(crate) fn pay_debts(world: &mut World) {
    let rate = world.rate();
    // Few are left, so that is quicker than removing the others one by one.
    let left = std::mem::take(&mut world.head.script_debts)
        .into_iter()
        .map(|(id, debt)| (id, debt.saturating_sub(rate.share_of_tenth(paid_each_tenth(id)))));
    world.head.script_debts = left.filter(|(_, debt)| *debt > 0).collect();
}
