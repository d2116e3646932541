//! Keeps each open panel as its script describes it now.

use super::panel_reading;
use crate::content::Handled;
use crate::entity::{Detail, Notes, Panel};
use crate::geometry::Distance;
use crate::ids::EntityId;
use crate::value::Value;
use crate::world::World;
use std::sync::Arc;

/// How far beyond reach of its subject a player walks before a panel closes.
const LEEWAY: Distance = Distance::units(3);

/// It is described when the tick ends.
pub(super) fn open(world: &mut World, id: EntityId, name: &str, subject: Value) {
    let panel = Panel { name: name.into(), subject, title: String::new(), rows: Vec::new() };
    set(world, id, Some(panel));
    world.panel_viewers.insert(id);
}

pub(crate) fn close(world: &mut World, id: EntityId) {
    set(world, id, None);
}

fn set(world: &mut World, id: EntityId, panel: Option<Panel>) {
    if let Some(Detail::Player(player)) = world.entities.edit(id) {
        player.panel = panel.map(Arc::new);
    }
}

fn panel_of(world: &World, id: EntityId) -> Option<&Arc<Panel>> {
    world.player(id).ok()?.panel.as_ref()
}

/// At the end of a tick. All are found first, so that one's new panel does not count as a change
/// for another.
pub(crate) fn review_all(world: &mut World) {
    let mut viewers = std::mem::take(&mut world.panel_viewers);
    viewers.retain(|&id| panel_of(world, id).is_some());
    let open = viewers.iter().filter_map(|&id| Some((id, panel_of(world, id)?.clone())));
    let outdated: Vec<_> = open
        .filter(|(id, it)| !is_at_hand(world, *id, it) || has_changed(world, *id, it))
        .collect();
    for (id, old) in outdated {
        let new = is_at_hand(world, id, &old).then(|| describe(world, id, &old)).flatten();
        if new.as_ref() != Some(&old) {
            set(world, id, new);
        }
    }
    world.panel_viewers = viewers;
}

fn subject_entity(panel: &Panel) -> Option<EntityId> {
    if let Value::Entity(id) = panel.subject { Some(id).filter(|it| it.is_visible()) } else { None }
}

fn is_at_hand(world: &World, viewer: EntityId, panel: &Panel) -> bool {
    subject_entity(panel).is_none_or(|subject| {
        let reach = world.content.rules.interact_range + LEEWAY;
        let places = (world.position(viewer), world.position(subject));
        matches!(places, (Ok(here), Ok(there)) if there.is_within(reach, here))
    })
}

fn has_changed(world: &World, viewer: EntityId, panel: &Panel) -> bool {
    let holders = panel.slots().map(|(holder, _)| holder.entity);
    let mut watched =
        [viewer, Notes::world_id()].into_iter().chain(subject_entity(panel)).chain(holders);
    watched.any(|id| world.entities.has_changed(id))
}

/// `None` closes it.
fn describe(world: &mut World, id: EntityId, Panel { name, subject, .. }: &Panel) -> Option<Panel> {
    let entry = world.scripts.defining(&Handled::Panel.function(name))?;
    let given =
        (world.consult)(world, &entry, Some(id), &[Value::Entity(id), subject.clone()]).ok()?;
    match panel_reading::read(world, given) {
        Ok(read) => read.map(|(title, rows)| Panel {
            name: name.clone(),
            subject: subject.clone(),
            title,
            rows,
        }),
        Err(cause) => {
            let text = format!("{}: {} is not shown: {cause}", entry.script.path, entry.function);
            world.log_script(true, &text);
            None
        }
    }
}
