//! What a test's players do, and what is done to them. Each gives the reason if it was refused.

use crate::scene::Scene;
use serde_json::{Map, Value as Json, json};
use std::sync::Arc;
use truetick_node::{Answer, Event, Query, Target};
use truetick_protocol::{Panel, PanelElement, Position};
use truetick_sim::{Address, Command, EntityId, Pos, Tenths, Value};
use truetick_store::MAX_WEBHOOKS_WAITING;
use truetick_zone::{CommandResult, own_view};

/// `Some` is the world's reason for refusing. An error fails the test.
pub(crate) type Attempted = Result<Option<String>, String>;

impl Scene {
    /// For what gets an answer.
    pub(crate) fn ask(&mut self, player: EntityId, kind: &str, payload: Json) -> Attempted {
        let message = json!({ "type": kind, "clientIntentId": self.node.now_ms.to_string(), "payload": payload });
        self.client(player)?.send(&message)?;
        self.followed = Some(player);
        self.tick_until(|scene| scene.clients.get_mut(&player)?.answer.take())
    }

    pub(crate) fn intend(&mut self, player: EntityId, action: &str, data: Json) -> Attempted {
        self.ask(player, "intent", json!({ "action": action, "data": data }))
    }

    pub(crate) fn act(
        &mut self,
        player: EntityId,
        name: &str,
        arguments: Map<String, Json>,
    ) -> Attempted {
        self.intend(player, "custom", json!({ "name": name, "arguments": arguments }))
    }

    pub(crate) fn chat(&mut self, player: EntityId, message: &str, channel: Json) -> Attempted {
        self.client(player)?.send(
            &json!({ "type": "chat", "payload": { "message": message, "channel": channel } }),
        )?;
        // Only a refusal is answered, and for a far channel a tick later.
        self.pass_ms(2 * Tenths::MS)?;
        Ok(self.client(player)?.answer.take().flatten())
    }

    /// Until the player arrives, goes through a portal, or gets no further.
    pub(crate) fn walk(&mut self, player: EntityId, goal: Pos) -> Attempted {
        let place = |scene: &Self| {
            let world = scene.world_of(player)?;
            Some((world.head().zone.clone(), world.entity(player)?.body.position))
        };
        let (start, position) = (place(self), Position::from_hundredths(goal.x, goal.y));
        if let refused @ Some(_) = self.intend(player, "move", json!({ "position": position }))? {
            return Ok(refused);
        }
        let (mut last, mut moved_at_ms) = (place(self), self.node.now_ms);
        self.tick_until(|scene| {
            if std::mem::replace(&mut last, place(scene)) != last {
                moved_at_ms = scene.node.now_ms;
            }
            (scene.node.now_ms >= moved_at_ms + Tenths::MS).then_some(())
        })?;
        let is_short =
            start.zip(last).is_some_and(|((first, _), (zone, at))| zone == first && at != goal);
        Ok(self.client(player)?.stopped.take().or(is_short.then(|| "blocked".into())))
    }

    pub(crate) fn panel(&self, player: EntityId) -> Option<Panel> {
        let world = self.world_of(player)?;
        own_view(world.content(), world.player(player).ok()?, world.clock()).panel
    }

    /// On the first button with this label, with these values typed into the fields.
    pub(crate) fn click(
        &mut self,
        player: EntityId,
        wanted: &str,
        typed: Map<String, Json>,
    ) -> Attempted {
        let panel = self.panel(player).ok_or_else(|| format!("{player} has no panel open"))?;
        let (mut fields, mut buttons) = (Map::new(), Vec::new());
        for element in panel.rows.into_iter().flatten() {
            match element {
                PanelElement::Field { name, value, .. } => _ = fields.insert(name, value),
                PanelElement::Button { label, click, enabled } => {
                    buttons.push((label, click, enabled))
                }
                _ => {}
            }
        }
        if let Some(name) = typed.keys().find(|name| !fields.contains_key(*name)) {
            return Err(format!("the panel has no field {name:?}"));
        }
        let labels: Vec<_> = buttons.iter().map(|(label, ..)| label.clone()).collect();
        match buttons.into_iter().find(|(label, ..)| label == wanted) {
            Some((_, click, true)) => {
                fields.extend(typed.into_iter().chain(click.arguments));
                self.act(player, &click.intent, fields)
            }
            Some(_) => Ok(Some("disabled".into())),
            None => Err(format!("the panel has no button {wanted:?}, only {labels:?}")),
        }
    }

    /// As a moderator would. These set a test up, so a refusal fails it.
    pub(crate) fn command(&mut self, player: EntityId, command: Command) -> Result<(), String> {
        self.client(player)?;
        self.followed = Some(player);
        match self.request(|reply| {
            Event::Ask(Target::Character(player), Query::Command { player, command }, reply)
        })? {
            Ok((_, Answer::Command(CommandResult::Done(_)))) => Ok(()),
            Ok((_, Answer::Command(CommandResult::Refused(reason)))) => {
                Err(format!("it was refused with {reason}"))
            }
            _ => Err("the zone did not answer".into()),
        }
    }

    /// As the game's backend would. Gives the script's result, or else the reason why it did nothing.
    pub(crate) fn backend_call(
        &mut self,
        to: Address,
        name: &str,
        data: Value,
    ) -> Result<Value, String> {
        data.ensure_keepable()?;
        self.calls_made += 1;
        let number = self.calls_made;
        self.node.store.call(number, to.clone(), name, data).map_err(|it| it.to_string())?;
        self.node.handle(Event::Posted(to.clone()));
        if let Address::Character(player) = to {
            self.client(player)?;
            let query = Query::Command { player, command: Command::Stay };
            drop(self.request(|reply| Event::Ask(Target::Character(player), query, reply))?);
        }
        let answer =
            self.tick_until(|scene| scene.node.store.answer_to_call(number).transpose())?;
        Ok(answer.map_err(|it| it.to_string())?.unwrap_or_else(Value::Text))
    }

    /// The data of those that were sent since the last time.
    pub(crate) fn take_webhooks(&mut self, name: &str) -> truetick_store::Result<Value> {
        let taken = self.node.store.take_webhooks(name, MAX_WEBHOOKS_WAITING, 0)?;
        self.node
            .store
            .settle_webhooks(&Vec::from_iter(taken.iter().map(|it| (it.number, None))))?;
        taken.into_iter().map(|it| it.data).collect::<Result<_, _>>().map(Value::List)
    }

    /// Without `old`, `new` is the whole file.
    pub(crate) fn edit(&mut self, path: &str, old: Option<&str>, new: &str) -> Result<(), String> {
        let text = match (old, self.edits.get(path)) {
            (None, _) => String::new(),
            (_, Some(edited)) => String::from_utf8_lossy(edited).into_owned(),
            (_, None) => {
                truetick_content::read_text(&self.folder, path).map_err(|it| it.to_string())?
            }
        };
        let old = old.unwrap_or_default();
        if !text.contains(old) {
            return Err(format!("{path} has no {old:?}"));
        }
        self.edits.insert(path.into(), text.replace(old, new).into_bytes());
        Ok(())
    }

    pub(crate) fn patch(&mut self) -> Attempted {
        let pack = truetick_content::load_edited(&self.folder, self.edits.clone());
        let pack = Arc::new(
            pack.map_err(|problems| format!("the edited folder does not load:\n{problems}"))?,
        );
        let patched = self.request(|reply| Event::Patch(pack, reply))?;
        Ok(patched.err().map(|refusal| refusal.to_string()))
    }
}
