//! Resource nodes, which deplete and regrow.

use super::holdings;
use super::storage::Room;
use super::{levels, movement, reach, settlement, vitals};
use crate::entity::Detail;
use crate::ids::EntityId;
use crate::keys::Purpose;
use crate::ledger::Cause;
use crate::outcome::NewsKind;
use crate::refusal::Refusal;
use crate::world::{NewsDraft, World};

pub(crate) fn gather(world: &mut World, actor: EntityId, id: EntityId) -> Result<(), Refusal> {
    let content = world.content.clone();
    let Some(Detail::Node(node)) = world.detail(id) else { return Err(Refusal::InvalidTarget) };
    let (kind, resource) =
        content.resources.get_key_value(&node.resource).ok_or(Refusal::InvalidTarget)?;
    vitals::ensure_ready(world, actor, kind.as_str())?;
    reach::ensure_in_interact_range(world, actor, id)?;
    let charges = node.charges.checked_sub(1).ok_or(Refusal::Depleted)?;
    // Room for the most that it could give, or a refusal would tell what the roll was.
    Room::of(world, actor)?.reserve(&resource.item, resource.quantity.max.into())?;
    let position = world.position(id)?;

    let regrow_at = world.time().after(resource.regrow_time);
    if let Some(Detail::Node(node)) = world.entities.edit_durably(id) {
        (node.charges, node.regrow_at) = (charges, Some(regrow_at));
    }
    world.entities.wake_by(id, regrow_at);
    if charges == 0 {
        let (kind, text) = (NewsKind::ResourceDepleted, format!("{} was used up", resource.name));
        world.announce(NewsDraft { kind, significance: 300, position, private_to: None, text });
    }
    let quantity = world.rng(actor, Purpose::Gathering, id).span(resource.quantity);
    holdings::give(world, actor, &resource.item, quantity.into(), None, Cause::Gathered);
    vitals::start_cooldown(world, actor, kind.as_str(), resource.cooldown);
    movement::face(world, actor, position);
    levels::gain(world, actor, resource.experience.into());
    settlement::settle(world, actor);
    Ok(())
}

pub(crate) fn wake(world: &mut World, id: EntityId) {
    let Some(Detail::Node(node)) = world.detail(id) else { return };
    let full = world.content.resources.get(&node.resource).map_or(0, |resource| resource.charges);
    if world.has_come(id, node.regrow_at)
        && let Some(Detail::Node(node)) = world.entities.edit(id)
    {
        (node.charges, node.regrow_at) = (full, None);
    }
}
