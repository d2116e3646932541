//! What scripts tell players: refusals, events, dialogue and panels.

use super::arguments::{checked_name, existing, player};
use super::entities;
use crate::content::Handled;
use crate::ids::EntityId;
use crate::outcome::Event;
use crate::refusal::{Reason, Refusal};
use crate::script::convert::Destination;
use crate::script::panels;
use crate::script::session::{ScriptResult, or_refuse, read, write};
use crate::value::Value;
use rhai::{Array, Dynamic, Engine};

const MAX_CHOICES: usize = 8;
const MAX_TEXT_BYTES: usize = 2_000;

pub(super) fn register(engine: &mut Engine) {
    engine.register_fn("refuse", |reason: &str| {
        const RULE: &str = "a reason has 1 to 32 lower-case letters, digits and `_`";
        or_refuse::<()>(read(|_| Ok(Err(Refusal::Scripted(Reason::new(reason).ok_or(RULE)?)))))
    });
    engine
        .register_fn("send", |id: EntityId, name: &str, data: Dynamic| send(id, name, &data, true));
    engine.register_fn("broadcast", |id: EntityId, name: &str, data: Dynamic| {
        send(id, name, &data, false)
    });
    engine.register_fn("ask", ask);
    engine.register_fn("say", |speaker: EntityId, to: EntityId, text: &str| {
        ask(speaker, to, text, Array::new())
    });
    engine.register_fn("open_panel", open_panel);
    engine
        .register_fn("open_panel", |id: EntityId, name: &str| open_panel(id, name, Dynamic::UNIT));
    engine.register_fn("close_panel", |id: EntityId| {
        write(|world| player(world, id).map(drop).map(|()| panels::close(world, id)))
    });
}

fn open_panel(id: EntityId, name: &str, subject: Dynamic) -> ScriptResult<()> {
    write(|world| {
        player(world, id)?;
        if world.scripts.defining(&Handled::Panel.function(name)).is_none() {
            return Err(format!(
                "there is no panel {name:?}: write `{}`",
                Handled::Panel.heading(name)
            ));
        }
        panels::open(world, id, name, Value::from_script(&subject, Destination::Server)?);
        Ok(())
    })
}

fn send(subject: EntityId, name: &str, data: &Dynamic, is_private: bool) -> ScriptResult<()> {
    write(|world| {
        existing(world, subject)?;
        if is_private {
            player(world, subject)?;
        }
        let (name, data) = (checked_name(name)?, Value::kept(data)?);
        world.emit(Event::Custom { subject, is_private, name, data });
        Ok(())
    })
}

fn ask(speaker: EntityId, to: EntityId, text: &str, choices: Array) -> ScriptResult<()> {
    write(|world| {
        let name = player(world, to).and_then(|_| entities::name(world, speaker))?;
        let choices: Result<Vec<_>, _> = choices.into_iter().map(Dynamic::into_string).collect();
        let choices = choices.map_err(|_| "each choice is a text")?;
        if choices.len() > MAX_CHOICES
            || text.len() + choices.iter().map(String::len).sum::<usize>() > MAX_TEXT_BYTES
        {
            return Err(format!(
                "a dialogue has at most {MAX_CHOICES} choices and {MAX_TEXT_BYTES} bytes"
            ));
        }
        if let Some(player) = world.player_mut(to) {
            player.choices = (!choices.is_empty()).then(|| (speaker, choices.clone()));
        }
        world.emit(Event::Dialogue { player: to, speaker, name, text: text.to_owned(), choices });
        Ok(())
    })
}
