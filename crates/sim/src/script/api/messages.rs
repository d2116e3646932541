//! What scripts send out of their zone: messages, webhooks, and the orders that open and close
//! instances.

use super::arguments::{checked_name, defined, existing, player};
use crate::entity::{Message, MessageKind, Notes};
use crate::ids::{EntityId, ZoneId};
use crate::mechanics::{instances, messages, waiting};
use crate::refusal::Refusal;
use crate::script::session::{ScriptResult, or_refuse, read, spend, write};
use crate::value::Value;
use crate::world::World;
use crate::zone_kind::{Address, MAX_INSTANCED_ID_BYTES};
use rhai::{Dynamic, Engine};

/// Each is a row that the store writes, reads and deletes.
const SEND_OPERATIONS: u32 = 100;
/// A zone costs more than a message by far.
const OPEN_OPERATIONS: u32 = 2_000;
const MAX_WEBHOOKS_PER_TICK: usize = 1_024;

pub(super) fn register_queries(engine: &mut Engine) {
    engine.register_fn("instance", || {
        read(|world| {
            let zone = Some(&world.head.zone).filter(|it| it.is_instance());
            Ok(zone.map_or(Dynamic::UNIT, |it| it.as_str().into()))
        })
    });
    let mut property = |name: &str, value: fn(&Message) -> Dynamic| {
        engine.register_get(name, move |id: &mut EntityId| {
            read(|world| {
                let message = existing(world, *id)?.detail.message();
                message.map(value).ok_or_else(|| format!("{id} is not a message"))
            })
        });
    };
    property("data", |it| it.data.to_script());
    // A script sees the addresses of one that came back as they were when it was sent.
    property("sender", |it| shown(if is_returned(it) { Some(&it.to) } else { it.from.as_ref() }));
    property("receiver", |it| shown(if is_returned(it) { it.from.as_ref() } else { Some(&it.to) }));
    property("reason", |it| match &it.kind {
        MessageKind::Returned { reason } => reason.into(),
        _ => Dynamic::UNIT,
    });
}

fn is_returned(message: &Message) -> bool {
    matches!(message.kind, MessageKind::Returned { .. })
}

fn shown(address: Option<&Address>) -> Dynamic {
    match address {
        Some(Address::Zone(zone)) => zone.as_str().into(),
        Some(Address::Character(id)) => Dynamic::from(*id),
        None => Dynamic::UNIT,
    }
}

pub(super) fn register_actions(engine: &mut Engine) {
    engine.register_fn("post", post);
    engine.register_fn("post", |from: EntityId, to: Dynamic, name: &str| {
        post(from, to, name, Dynamic::UNIT)
    });
    engine.register_fn("webhook", webhook);
    engine.register_fn("open_instance", open_instance);
    engine.register_fn("open_instance", |zone: &str| open_instance(zone, Dynamic::UNIT));
    engine.register_fn("close_instance", close_instance);
}

fn receiver(world: &World, given: &Dynamic) -> Result<Address, String> {
    let character = |id: EntityId| id.is_player().then_some(Address::Character(id));
    let given = Value::kept(given)?;
    let address = match given.clone() {
        Value::Entity(id) => character(id),
        Value::Text(text) if world.content.map_of(&text.as_str().into()).is_some() => {
            Some(Address::Zone(text.as_str().into()))
        }
        Value::Text(text) => text.parse().ok().and_then(character),
        _ => None,
    };
    address.ok_or_else(|| {
        format!("{given} is no player, zone, instance or service, such as \"@market\"")
    })
}

fn post(from: EntityId, to: Dynamic, name: &str, data: Dynamic) -> ScriptResult<EntityId> {
    spend(SEND_OPERATIONS);
    or_refuse(write(|world| {
        let sender = if from == Notes::world_id() {
            Address::Zone(world.head.zone.clone())
        } else {
            player(world, from).map(|_| Address::Character(from))?
        };
        if waiting::is_full(world, from) {
            return Ok(Err(Refusal::BagFull));
        }
        let (to, data) = (receiver(world, &to)?, Value::kept(&data)?);
        let message = Message::new(to, MessageKind::Posted, &checked_name(name)?, data);
        Ok(messages::post(world, Message { from: Some(sender), ..message }))
    }))
}

fn webhook(name: &str, data: Dynamic) -> ScriptResult<()> {
    spend(SEND_OPERATIONS);
    or_refuse(write(|world| {
        if !world.content.scripting.webhooks.contains(name) {
            return Err(format!("there is no webhook {name:?}: declare it with `[webhooks.ID]`"));
        }
        let sent = &mut world.outcome.ledger.exchange.webhooks;
        if sent.len() >= MAX_WEBHOOKS_PER_TICK {
            return Ok(Err(Refusal::TooManyMessages));
        }
        sent.push((name.into(), Value::kept(&data)?));
        Ok(Ok(()))
    }))
}

fn open_instance(zone: &str, data: Dynamic) -> ScriptResult<String> {
    spend(OPEN_OPERATIONS);
    or_refuse(write(|world| {
        defined(&world.content.maps, "zone", zone)?;
        if zone.len() > MAX_INSTANCED_ID_BYTES {
            return Err(format!(
                "a zone with instances has an id of up to {MAX_INSTANCED_ID_BYTES} bytes"
            ));
        }
        // The message is about to take this number, so no other instance ever gets it.
        let serial = world.head.counters.entities + 1;
        let id = ZoneId::instance(zone, format_args!("{}-{serial}", world.head.zone_number));
        let message =
            Message::new(Address::Zone(id.clone()), MessageKind::Open, "", Value::kept(&data)?);
        Ok(messages::post(world, message).map(|_| id.to_string()))
    }))
}

fn close_instance(id: &str) -> ScriptResult<()> {
    spend(SEND_OPERATIONS);
    or_refuse(write(|world| {
        let zone = ZoneId::from(id);
        if !zone.is_instance() {
            return Err(format!("{id:?} is not the id of an instance"));
        }
        if zone == world.head.zone {
            instances::close(world);
            return Ok(Ok(()));
        }
        let message = Message::new(Address::Zone(zone), MessageKind::Close, "", Value::Nothing);
        Ok(messages::post(world, message).map(drop))
    }))
}
