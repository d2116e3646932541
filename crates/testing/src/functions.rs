//! The functions that a test has besides those with which any script asks.

use crate::actions::Attempted;
use crate::arguments::Arguments;
use crate::scene::Scene;
use serde_json::json;
use truetick_sim::{Address, Command, TENTHS_IN_SECOND, Tenths, TestHost, Value, World};
use truetick_zone::value_from_json;

/// A week of real time.
const MAX_ADVANCE_SECONDS: u64 = 7 * 24 * 3_600;

/// A hundred years.
const MAX_DOWNTIME_SECONDS: u64 = 100 * 365 * 24 * 3_600;

impl TestHost for Scene {
    const FUNCTIONS: &[(&str, usize, usize)] = &[
        ("join", 1, 1),
        ("leave", 1, 1),
        ("look_at", 1, 1),
        ("advance", 1, 1),
        ("advance_days", 1, 1),
        ("restart", 0, 1),
        ("backend_call", 2, 3),
        ("webhooks", 1, 1),
        ("edit", 2, 3),
        ("give", 3, 3),
        ("take", 3, 3),
        ("teleport", 3, 3),
        ("travel", 2, 2),
        ("panel", 1, 1),
        ("events", 2, 2),
        ("act", 2, 3),
        ("intent", 3, 3),
        ("interact", 3, 3),
        ("walk", 3, 3),
        ("click", 2, 3),
        ("chat", 2, 3),
        ("social", 2, 2),
        ("patch", 0, 0),
    ];

    fn call(&mut self, function: &str, values: Vec<Value>) -> Result<Value, String> {
        let it = Arguments { function, values: &values };
        let quantity = || it.hundredths(2).map(|count| count / 100);
        match function {
            "join" => return self.join(it.text(0)?).map(Value::Entity),
            "leave" => self.leave(it.entity(0)?),
            "look_at" if it.text(0).is_ok() => self.look_at(it.text(0)?),
            "look_at" => it.entity(0).map(|player| self.followed = Some(player)),
            "advance" => self.advance(it.hundredths(0)?, TENTHS_IN_SECOND),
            "advance_days" => {
                self.advance(it.hundredths(0)?, self.node.pack().content.clock.day_tenths)
            }
            "restart" if it.has(0) => {
                self.restart(it.hundredths(0)?.min(MAX_DOWNTIME_SECONDS * 100) * 10)
            }
            "restart" => self.restart(0),
            "backend_call" => {
                let receiver = it.entity(0).map(Address::Character).or_else(|_| {
                    it.text(0).map(|id| {
                        Address::Zone(format!("@{}", id.trim_start_matches('@')).as_str().into())
                    })
                })?;
                let data = values.get(2).cloned().unwrap_or(Value::map([]));
                return self.backend_call(receiver, it.text(1)?, data);
            }
            "webhooks" => return self.take_webhooks(it.text(0)?).map_err(|it| it.to_string()),
            "edit" if it.has(2) => self.edit(it.text(0)?, Some(it.text(1)?), it.text(2)?),
            "edit" => self.edit(it.text(0)?, None, it.text(1)?),
            "give" => self.command(
                it.entity(0)?,
                Command::Give { item: it.text(1)?.into(), quantity: quantity()? },
            ),
            "take" => self.command(
                it.entity(0)?,
                Command::Take { item: it.text(1)?.into(), quantity: quantity()? },
            ),
            "teleport" => self.command(
                it.entity(0)?,
                Command::Teleport { zone: None, position: Some(it.place(1)?) },
            ),
            "travel" => self.command(
                it.entity(0)?,
                Command::Teleport { zone: Some(it.text(1)?.into()), position: None },
            ),
            "panel" => return value_from_json(json!(self.panel(it.entity(0)?))),
            "events" => return self.take_events(&it),
            _ => {
                let refusal = self.attempt(&it)?;
                if let Some(reason) = &refusal {
                    let shown: Vec<_> = values.iter().map(Value::to_string).collect();
                    self.note(format!("{function}({}) was refused: {reason}", shown.join(", ")));
                }
                return Ok(Value::Text(refusal.unwrap_or("ok".into())));
            }
        }
        .map(|()| Value::Nothing)
    }

    fn world(&mut self) -> Result<World, String> {
        self.copy_of_world()
    }

    fn print(&mut self, text: &str) {
        self.note(text.into());
    }
}

impl Scene {
    fn attempt(&mut self, it: &Arguments<'_>) -> Attempted {
        if it.function == "patch" {
            return self.patch();
        }
        let player = it.entity(0)?;
        match it.function {
            "act" => self.act(player, it.text(1)?, it.map(2)?),
            "intent" => self.intend(player, it.text(1)?, it.map(2)?.into()),
            "interact" => self.intend(
                player,
                "interact",
                json!({ "targetId": it.json(1), "interactionType": it.text(2)? }),
            ),
            "walk" => self.walk(player, it.place(1)?),
            "click" => self.click(player, it.text(1)?, it.map(2)?),
            "chat" => self.chat(player, it.text(1)?, it.json(2)),
            _ => self.ask(player, "social", it.map(1)?.into()),
        }
    }

    fn advance(&mut self, hundredths: u64, tenths_in_one: u32) -> Result<(), String> {
        let ms = hundredths.saturating_mul(u64::from(tenths_in_one) * Tenths::MS) / 100;
        if ms > MAX_ADVANCE_SECONDS * 1_000 {
            return Err(format!("one call advances by at most {MAX_ADVANCE_SECONDS} seconds"));
        }
        self.pass_ms(ms)
    }

    /// The data of those with this name: a script's own, or one of the protocol's.
    fn take_events(&mut self, it: &Arguments<'_>) -> Result<Value, String> {
        let (name, mut found) = (it.text(1)?, Vec::new());
        self.client(it.entity(0)?)?.events.retain(|event| {
            let mut event = json!(event);
            let is_own = event["eventType"] == "custom" && event["data"]["name"] == name;
            let is_wanted = is_own || event["eventType"] == name;
            found.extend(is_wanted.then(|| {
                value_from_json(if is_own {
                    event["data"]["data"].take()
                } else {
                    event["data"].take()
                })
            }));
            !is_wanted
        });
        found.into_iter().collect::<Result<_, _>>().map(Value::List)
    }
}
