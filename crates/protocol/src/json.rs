//! Reads a client's JSON, and says exactly what is wrong with it.

use crate::client_message::*;
use crate::fault::{ErrorCode, Fault};
use crate::society::{Block, GroupKind, Operation, Social};
use crate::trade::{MAX_TRADE_LINES, Trade, TradeStep};
use crate::whole_numbers::make_integers;
use crate::{MAX_CHAT_CHARS, MAX_ID_BYTES};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// A fault's message may quote the client, so it is cut short.
const MAX_FAULT_CHARS: usize = 200;
const MAX_ARGUMENTS: usize = 16;
/// Room for the longest name.
const MAX_PLAYER_BYTES: usize = 128;
const MAX_PING_BYTES: usize = 1024;

impl Fault {
    pub(crate) fn malformed(cause: impl std::fmt::Display) -> Self {
        Self::new(
            ErrorCode::Malformed,
            cause.to_string().chars().take(MAX_FAULT_CHARS).collect::<String>(),
        )
    }

    fn unknown(what: &str, name: &str) -> Self {
        Self {
            code: ErrorCode::UnknownType,
            ..Self::malformed(format_args!("unknown {what} {name:?}"))
        }
    }
}

impl ClientMessage {
    /// Unknown fields are ignored.
    pub fn from_json(text: &[u8]) -> Result<Self, Fault> {
        let mut message: Value = serde_json::from_slice(text)
            .map_err(|error| Fault::malformed(format_args!("not JSON: {error}")))?;
        if !message.is_object() {
            return Err(Fault::malformed("a message is a JSON object"));
        }
        let id = optional_id(&mut message, "clientIntentId")?;
        read(message, id.clone()).map_err(|fault| Fault { client_intent_id: id, ..fault })
    }

    /// As a text message.
    #[inline] // So that it is compiled only in clients.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("messages have only string keys")
    }
}

fn take(object: &mut Value, key: &str) -> Value {
    object.get_mut(key).map(Value::take).unwrap_or_default()
}

fn parse<T: DeserializeOwned>(mut value: Value, at: &str) -> Result<T, Fault> {
    // Serde would also take an array for a struct, by position.
    if !value.is_object() {
        return Err(Fault::malformed(format_args!("{at} must be an object")));
    }
    make_integers(&mut value);
    T::deserialize(&value).or_else(|_| {
        serde_path_to_error::deserialize(&value).map_err(|error| {
            let path = error.path().to_string();
            let place = if path == "." { at.to_owned() } else { format!("{at}.{path}") };
            Fault::malformed(format_args!("{place}: {}", error.inner()))
        })
    })
}

pub(crate) fn check_id(id: &str, name: &str) -> Result<(), Fault> {
    if id.len() > MAX_ID_BYTES {
        return Err(Fault::malformed(format_args!("{name} is longer than {MAX_ID_BYTES} bytes")));
    }
    Ok(())
}

/// Unity's serialiser, for one, writes a string that is not set as `""`.
fn given(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.is_empty())
}

fn optional_id(object: &mut Value, key: &str) -> Result<Option<String>, Fault> {
    match take(object, key) {
        Value::Null => Ok(None),
        Value::String(id) => check_id(&id, key).map(|()| given(Some(id))),
        _ => Err(Fault::malformed(format_args!("{key} must be a string"))),
    }
}

fn read(mut message: Value, client_intent_id: Option<String>) -> Result<ClientMessage, Fault> {
    let mut payload = take(&mut message, "payload");
    match take(&mut message, "type").as_str() {
        Some("intent") => {
            let mut data = take(&mut payload, "data");
            let mut zone_id = None;
            for holder in [&mut data, &mut payload, &mut message] {
                zone_id = optional_id(holder, "zoneId")?.or(zone_id);
            }
            let payload = action(&take(&mut payload, "action"), data)?;
            Ok(ClientMessage::Intent(Intent { client_intent_id, zone_id, payload }))
        }
        Some("chat") => {
            chat(parse(payload, "payload")?).map(|payload| ClientMessage::Chat { payload })
        }
        Some("social") => social(parse(payload, "payload")?)
            .map(|payload| ClientMessage::Social { client_intent_id, payload }),
        Some("block") => Ok(ClientMessage::Block { client_intent_id, payload: block(payload)? }),
        Some("unblock") => {
            Ok(ClientMessage::Unblock { client_intent_id, payload: block(payload)? })
        }
        Some("ping") if payload.to_string().len() > MAX_PING_BYTES => Err(Fault::malformed(
            format_args!("a ping's payload has at most {MAX_PING_BYTES} bytes"),
        )),
        Some("ping") => {
            Ok(ClientMessage::Ping { payload: Some(payload).filter(|it| !it.is_null()) })
        }
        Some("resume") => {
            let mut payload: Resume = parse(payload, "payload")?;
            payload.zone_id = given(payload.zone_id);
            Ok(ClientMessage::Resume { payload })
        }
        Some(other) => Err(Fault::unknown("message type", other)),
        None => Err(Fault::malformed("type must be a string")),
    }
}

fn chat(mut chat: Chat) -> Result<Chat, Fault> {
    (chat.channel, chat.to) = (given(chat.channel), given(chat.to));
    if chat.message.trim().is_empty() || chat.message.chars().count() > MAX_CHAT_CHARS {
        return Err(Fault::malformed(format_args!(
            "payload.message must have 1 to {MAX_CHAT_CHARS} characters"
        )));
    }
    match chat.channel.as_deref() {
        Some("whisper") => check_player(chat.to.as_deref(), "payload.to").map(|()| chat),
        // Words that were meant for one must not reach a crowd.
        _ if chat.to.is_some() => Err(Fault::malformed("payload.to needs the channel whisper")),
        None | Some("local" | "global" | "party" | "guild") => Ok(chat),
        Some(other) => Err(Fault::malformed(format_args!("unknown chat channel {other:?}"))),
    }
}

fn check_player(player: Option<&str>, at: &str) -> Result<(), Fault> {
    if player.is_none_or(|it| it.is_empty() || it.len() > MAX_PLAYER_BYTES) {
        return Err(Fault::malformed(format_args!(
            "{at} must name a player, in at most {MAX_PLAYER_BYTES} bytes"
        )));
    }
    Ok(())
}

fn social(Social { group, operation, player, name }: Social) -> Result<Social, Fault> {
    let bare = Social { group, operation, player: None, name: None };
    match operation {
        Operation::Create | Operation::Promote | Operation::Demote if group == GroupKind::Party => {
            Err(Fault::malformed("create, promote and demote are only for guilds"))
        }
        Operation::Create => Ok(Social { name, ..bare }),
        Operation::Leave | Operation::Disband => Ok(bare),
        _ => check_player(player.as_deref(), "payload.player").map(|()| Social { player, ..bare }),
    }
}

fn block(payload: Value) -> Result<Block, Fault> {
    let block: Block = parse(payload, "payload")?;
    check_player(Some(&block.player), "payload.player").map(|()| block)
}

fn trade(trade: Trade) -> Result<Trade, Fault> {
    let lines = trade.items.as_deref().unwrap_or_default();
    trade.target_id.iter().try_for_each(|id| check_id(id, "targetId"))?;
    lines.iter().try_for_each(|line| check_id(&line.item_id, "itemId"))?;
    match trade.sub_action {
        TradeStep::Invite | TradeStep::Accept | TradeStep::Decline if trade.target_id.is_none() => {
            Err(Fault::malformed("inviting, accepting and declining need targetId"))
        }
        TradeStep::Confirm if trade.revision.is_none() => {
            Err(Fault::malformed("confirming needs revision"))
        }
        _ if lines.len() > MAX_TRADE_LINES => {
            Err(Fault::malformed(format_args!("items has at most {MAX_TRADE_LINES} lines")))
        }
        _ => Ok(trade),
    }
}

fn action(name: &Value, mut data: Value) -> Result<Action, Fault> {
    const AT: &str = "payload.data";
    let check = |id: Option<&String>, name| id.map_or(Ok(()), |id| check_id(id, name));
    Ok(match name.as_str() {
        Some("move") => Action::Move(parse(data, AT)?),
        Some("attack") => {
            let mut attack: Attack = parse(data, AT)?;
            attack.skill_id = given(attack.skill_id);
            check_id(&attack.target_id, "targetId")?;
            check(attack.skill_id.as_ref(), "skillId")?;
            Action::Attack(attack)
        }
        Some("useSkill") => {
            let mut cast: UseSkill = parse(data, AT)?;
            cast.target_id = given(cast.target_id);
            check_id(&cast.skill_id, "skillId")?;
            check(cast.target_id.as_ref(), "targetId")?;
            Action::UseSkill(cast)
        }
        Some("aimSkill") => {
            let aim: AimSkill = parse(data, AT)?;
            check_id(&aim.skill_id, "skillId").map(|()| Action::AimSkill(aim))?
        }
        Some("interact") => {
            // A price limit that stands beside the deal must hold too, not be ignored as unknown.
            for (side, limit) in [("buy", "maxPrice"), ("sell", "minPrice")] {
                let price = take(&mut data, limit);
                if let Some(deal) = data.get_mut(side).and_then(Value::as_object_mut) {
                    deal.entry(limit).or_insert(price);
                }
            }
            let interact: Interact = parse(data, AT)?;
            check_id(&interact.target_id, "targetId")?;
            if interact.interaction_type == InteractionType::Choose && interact.choice.is_none() {
                return Err(Fault::malformed("choosing needs choice"));
            }
            if interact.buy.is_some() && interact.sell.is_some() {
                return Err(Fault::malformed("a trade has buy or sell, not both"));
            }
            check(
                interact.buy.as_ref().or(interact.sell.as_ref()).map(|deal| &deal.item_id),
                "itemId",
            )?;
            Action::Interact(interact)
        }
        Some("custom") => {
            let custom: Custom = parse(data, AT)?;
            check_id(&custom.name, "name")?;
            custom.arguments.keys().try_for_each(|key| check_id(key, "an argument's name"))?;
            let is_plain = |value: &Value| match value {
                Value::String(text) => text.chars().count() <= MAX_CHAT_CHARS,
                _ => value.is_null() || value.is_boolean() || value.is_i64(),
            };
            if custom.arguments.len() > MAX_ARGUMENTS || !custom.arguments.values().all(is_plain) {
                return Err(Fault::malformed(format_args!(
                    "arguments has at most {MAX_ARGUMENTS} booleans, whole numbers and texts of {MAX_CHAT_CHARS} characters"
                )));
            }
            Action::Custom(custom)
        }
        Some("inventory") => {
            let inventory: Inventory = parse(data, AT)?;
            check_id(&inventory.item_id, "itemId")?;
            if inventory.sub_action == SubAction::Move && inventory.target_slot.is_none() {
                return Err(Fault::malformed("moving an item needs targetSlot"));
            }
            Action::Inventory(inventory)
        }
        Some("trade") => Action::Trade(trade(parse(data, AT)?)?),
        Some("closePanel") => Action::ClosePanel(Default::default()),
        Some(other) => return Err(Fault::unknown("action", other)),
        None => return Err(Fault::malformed("payload.action must be a string")),
    })
}
