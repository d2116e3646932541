//! Talking to townsfolk.

use super::{movement, quests, reach};
use crate::content::{CreatureTemplate, Role};
use crate::entity::{Activity, Person};
use crate::ids::EntityId;
use crate::keys::Purpose;
use crate::outcome::Event;
use crate::refusal::Refusal;
use crate::world::World;

pub(crate) fn talk(world: &mut World, actor: EntityId, speaker: EntityId) -> Result<(), Refusal> {
    if let Some(person) = world.person(speaker).filter(|person| !person.is_dead()) {
        reach::ensure_in_interact_range(world, actor, speaker)?;
        let (name, text) =
            (person.full_name(&world.content, &world.map.town), small_talk(world, person));
        movement::face(world, actor, world.position(speaker)?);
        world.emit(Event::Dialogue { player: actor, speaker, name, text, choices: Vec::new() });
        return Ok(());
    }
    let content = world.content.clone();
    let found = content.creatures.get_key_value(&world.creature(speaker)?.template);
    let talks =
        |(_, it): &(_, &CreatureTemplate)| it.role == Role::Townsfolk || !it.dialogue.is_empty();
    let (id, template) = found.filter(talks).ok_or(Refusal::InvalidTarget)?;
    world.living(speaker)?;
    reach::ensure_in_interact_range(world, actor, speaker)?;

    movement::face(world, actor, world.position(speaker)?);
    let mut lines = quests::converse(world, actor, id);
    lines.retain(|line| !line.is_empty());
    if lines.is_empty() {
        let chosen = world.rng(speaker, Purpose::Dialogue, actor).pick(&template.dialogue);
        lines.push(chosen.map_or("…", |line| line).to_owned());
    }
    let (name, text) = (template.name.clone(), lines.join("\n"));
    world.emit(Event::Dialogue { player: actor, speaker, name, text, choices: Vec::new() });
    Ok(())
}

/// What a person has to say: how things are.
fn small_talk(world: &World, person: &Person) -> String {
    let content = &world.content;
    let worst = person
        .needs_at(content, world.tenths())
        .filter(|(need, amount)| *amount < need.threshold)
        .min_by_key(|(_, amount)| *amount);
    let errand = match person.activity {
        Activity::Going(errand) => content.building_on(&world.map.town, errand.lot),
        _ => None,
    };
    match (worst, errand) {
        (Some((need, _)), Some(building)) => {
            format!("{} is on my mind. I am off to the {}.", need.name, building.name)
        }
        (Some((need, _)), None) => format!("{} is on my mind.", need.name),
        (None, Some(building)) => format!("I am wanted at the {}.", building.name),
        (None, None) => format!(
            "{} years old, and I want for nothing today.",
            person.age_years(content, world.tenths())
        ),
    }
}
