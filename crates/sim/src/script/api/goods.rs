//! Items and gold, in bags, in containers and on the ground.

use super::arguments::{amount, defined, existing, open_place, player, stack};
use crate::entity::{Detail, Goods, ItemData, Stack};
use crate::ids::{EntityId, HeldStack, Holder, ItemId};
use crate::input::ItemRef;
use crate::ledger::Cause;
use crate::mechanics::holdings::{self, Delivery};
use crate::mechanics::storage::{Room, Storage, max_stack};
use crate::mechanics::{formulas, inventory, loot, settlement, vitals, waiting};
use crate::refusal::Refusal;
use crate::script::session::{self, ScriptResult, or_refuse, read, write};
use crate::value::Value;
use crate::world::World;
use rhai::{Array, Dynamic, Engine, Map};

/// Loot lies for minutes, so it counts as this many operations.
const LOOT_OPERATIONS: u32 = 1_000;
/// What moving a stack counts as.
const STACK_OPERATIONS: u32 = 10;

fn item(world: &World, id: &str) -> Result<ItemId, String> {
    defined(&world.content.items, "item", id)
}

fn holder(given: &Dynamic) -> Result<Holder, String> {
    let entity = given.read_lock::<EntityId>().map(|id| Holder::from(*id));
    entity.or_else(|| given.read_lock::<Holder>().map(|it| it.clone())).ok_or_else(|| {
        format!(
            "{given:?} cannot hold goods: a player, a container, an object, a row or a message can"
        )
    })
}

fn storage<'a>(world: &'a World, holder: &Holder) -> Result<Storage<'a>, String> {
    existing(world, holder.entity)?;
    Storage::of(world, holder).map_err(|_| format!("{} cannot hold goods", holder.entity))
}

/// `None` for one that is worn, or lies on the ground.
fn holder_of(world: &World, HeldStack { holder, id }: HeldStack) -> Option<Holder> {
    let containers =
        world.player(holder).into_iter().flat_map(|it| it.containers.keys().cloned().map(Some));
    let mut all =
        [None].into_iter().chain(containers).map(|container| Holder { entity: holder, container });
    all.find(|it| Storage::of(world, it).is_ok_and(|it| it.find(&ItemRef::Stack(id)).is_ok()))
}

fn data(given: &Dynamic) -> Result<ItemData, String> {
    match Value::kept(given)? {
        Value::Nothing => Ok(ItemData::default()),
        Value::Map(values) => formulas::item_data(values, false),
        other => Err(format!("an item's data is a map, and this is {}", other.kind())),
    }
}

fn held(world: &World, holder: &Holder, item: &ItemId) -> Result<u64, String> {
    let storage = storage(world, holder)?;
    Ok(if *item == world.content.rules.currency {
        storage.gold
    } else {
        storage.count(&ItemRef::Template(item.clone()))
    })
}

fn handle(holder: EntityId, stack: &Stack) -> Dynamic {
    Dynamic::from(HeldStack { holder, id: stack.id })
}

fn settle(world: &mut World, holder: EntityId) {
    if holder.is_player() {
        settlement::settle(world, holder);
    }
}

pub(super) fn register_queries(engine: &mut Engine) {
    engine.register_type_with_name::<Holder>("Container");
    engine
        .register_fn("==", |a: Holder, b: Holder| a == b)
        .register_fn("!=", |a: Holder, b: Holder| a != b);
    engine.register_fn("container", |id: EntityId, name: &str| {
        read(|world| {
            player(world, id)?;
            let container = defined(&world.content.containers, "container", name)?;
            Ok(Holder { entity: id, container: Some(container) })
        })
    });
    engine.register_fn("count", |of: Dynamic, what: &str| {
        read(|world| Ok(held(world, &holder(&of)?, &item(world, what)?)?.cast_signed()))
    });
    engine.register_fn("has_room", has_room);
    engine.register_fn("has_room", |of: Dynamic, what: &str, quantity: i64| {
        has_room(of, what, quantity, Dynamic::UNIT)
    });
    engine.register_fn("bag", |of: Dynamic| {
        read(|world| {
            let holder = holder(&of)?;
            let handle = |stack| handle(holder.entity, stack);
            let stacks: Array = match &*existing(world, holder.entity)?.detail {
                Detail::Loot(loot) => loot.stacks.iter().map(handle).collect(),
                _ => storage(world, &holder)?.stacks.values().map(handle).collect(),
            };
            session::spend(stacks.len() as u32);
            Ok(stacks)
        })
    });
    engine.register_fn("worn", |id: EntityId| {
        read(|world| {
            let worn = player(world, id)?.equipment.iter();
            Ok(worn.map(|(slot, it)| (slot.as_str().into(), handle(id, it))).collect::<Map>())
        })
    });
    engine.register_fn("worn", |id: EntityId, slot: &str| {
        read(|world| {
            Ok(player(world, id)?.equipment.get(slot).map_or(Dynamic::UNIT, |it| handle(id, it)))
        })
    });
    register_properties(engine);
}

fn register_properties(engine: &mut Engine) {
    engine.register_type_with_name::<HeldStack>("Item");
    engine
        .register_fn("==", |a: HeldStack, b: HeldStack| a.id == b.id)
        .register_fn("!=", |a: HeldStack, b: HeldStack| a.id != b.id);
    for name in ["to_string", "to_debug"] {
        engine.register_fn(name, |held: &mut HeldStack| held.id.to_string());
    }
    engine.register_get("id", |held: &mut HeldStack| held.id.to_string());
    engine.register_get("holder", |held: &mut HeldStack| {
        read(|world| {
            let container = holder_of(world, *held).filter(|it| it.container.is_some());
            Ok(container.map_or(Dynamic::from(held.holder), Dynamic::from))
        })
    });
    engine.register_get("exists", |held: &mut HeldStack| {
        read(|world| Ok(stack(world, *held).is_ok()))
    });
    let mut property = |name: &str, value: fn(&World, HeldStack, &Stack) -> Dynamic| {
        engine.register_get(name, move |held: &mut HeldStack| {
            read(|world| Ok(value(world, *held, stack(world, *held)?)))
        });
    };
    property("template", |_, _, it| it.item.as_str().into());
    property("name", |world, _, it| {
        world.content.items.get(&it.item).map_or(it.item.as_str(), |it| &it.name).into()
    });
    property("quantity", |_, _, it| i64::from(it.quantity).into());
    property("is_bound", |world, _, it| it.is_bound(&world.content).into());
    property("is_worn", |world, held, _| is_worn(world, held).into());
}

fn is_worn(world: &World, held: HeldStack) -> bool {
    world.player(held.holder).is_ok_and(|it| it.equipment.values().any(|it| it.id == held.id))
}

pub(super) fn register_actions(engine: &mut Engine) {
    engine.register_fn("give", give);
    engine.register_fn("give", |to: Dynamic, what: &str, quantity: i64| {
        give(to, what, quantity, Dynamic::UNIT)
    });
    engine.register_fn("take", take).register_fn("take", take_of_stack);
    engine.register_fn("drop_loot", drop_loot);
    engine.register_fn("drop_loot", |what: &str, quantity: i64, x: Dynamic, y: Dynamic| {
        drop_loot(what, quantity, x, y, Dynamic::UNIT)
    });
    engine.register_fn("transfer", |from: Dynamic, to: Dynamic, what: &str, quantity: i64| {
        transfer(&to, quantity, |world| Ok((holder(&from)?, ItemRef::Template(item(world, what)?))))
    });
    engine.register_fn("transfer", |held: HeldStack, to: Dynamic, quantity: i64| {
        transfer(&to, quantity, |world| {
            let from = stack(world, held).map(|_| holder_of(world, held))?;
            Ok((
                from.ok_or_else(|| format!("{} is worn, or lies on the ground", held.id))?,
                ItemRef::Stack(held.id),
            ))
        })
    });
    engine.register_fn("transfer", transfer_all).register_fn("deliver", deliver);
    engine.register_fn("equip", |held: HeldStack| {
        or_refuse(write(|world| {
            stack(world, held)?;
            let equipped = inventory::equip(world, held.holder, &ItemRef::Stack(held.id));
            settle(world, held.holder);
            Ok(equipped)
        }))
    });
    engine.register_fn("bind", |held: HeldStack| {
        write(|world| {
            let bound = ItemData::new(stack(world, held)?.data.values().clone(), true);
            let stack =
                world.entities.edit_durably(held.holder).and_then(|it| it.stack_mut(held.id));
            stack.into_iter().for_each(|stack| stack.data = bound.clone());
            Ok(())
        })
    });
}

fn fits(world: &World, to: &Holder, goods: &Goods) -> Result<bool, String> {
    let mut room = Room::with(&world.content, storage(world, to)?);
    Ok(room.reserve_with(&goods.item, &goods.data, goods.quantity.into()).is_ok())
}

fn goods(world: &World, what: &str, quantity: i64, with: &Dynamic) -> Result<Goods, String> {
    Ok(Goods { item: item(world, what)?, quantity: amount(quantity)?, data: data(with)? })
}

fn has_room(of: Dynamic, what: &str, quantity: i64, with: Dynamic) -> ScriptResult<bool> {
    read(|world| fits(world, &holder(&of)?, &goods(world, what, quantity, &with)?))
}

/// Gives the last stack that it added to, or `()` for gold.
fn give(to: Dynamic, what: &str, quantity: i64, with: Dynamic) -> ScriptResult<Dynamic> {
    write(|world| {
        let (to, goods) = (holder(&to)?, goods(world, what, quantity, &with)?);
        if !fits(world, &to, &goods)? {
            return Err(format!(
                "{} has no room for {quantity} {what}: ask `has_room` first",
                to.entity
            ));
        }
        let transfers_before = world.outcome.ledger.transfers.len();
        let delivery = Delivery::new(&goods.item, goods.data, goods.quantity.into());
        holdings::deliver(world, &to, delivery, Cause::Scripted);
        let last =
            world.outcome.ledger.transfers[transfers_before..].last().and_then(|it| it.to?.stack);
        settle(world, to.entity);
        Ok(last.map_or(Dynamic::UNIT, |id| Dynamic::from(HeldStack { holder: to.entity, id })))
    })
}

fn take(from: Dynamic, what: &str, quantity: i64) -> ScriptResult<()> {
    write(|world| {
        let (from, item, quantity) = (holder(&from)?, item(world, what)?, amount(quantity)?);
        if held(world, &from, &item)? < quantity.into() {
            return Err(format!(
                "{} does not have {quantity} {item}: ask `count` first",
                from.entity
            ));
        }
        if item == world.content.rules.currency {
            holdings::take_gold(world, from.clone(), quantity.into(), None, Cause::Scripted);
        } else {
            let item = ItemRef::Template(item);
            holdings::destroy(world, from.clone(), (&item, quantity), Cause::Scripted);
        }
        settle(world, from.entity);
        Ok(())
    })
}

fn take_of_stack(held: HeldStack, quantity: i64) -> ScriptResult<()> {
    write(|world| {
        let (stack, quantity) = (stack(world, held)?.clone(), amount(quantity)?);
        if quantity > stack.quantity {
            return Err(format!("{} has only {}", stack.id, stack.quantity));
        }
        match holder_of(world, held) {
            Some(from) => holdings::destroy(
                world,
                from,
                (&ItemRef::Stack(held.id), quantity),
                Cause::Scripted,
            ),
            None if is_worn(world, held) => {
                holdings::destroy_worn(world, held.holder, &stack, quantity, Cause::Scripted);
                vitals::refresh(world, held.holder);
            }
            None => return Err(format!("{} lies on the ground", stack.id)),
        }
        settle(world, held.holder);
        Ok(())
    })
}

fn transfer(
    to: &Dynamic,
    quantity: i64,
    source: impl FnOnce(&World) -> Result<(Holder, ItemRef), String>,
) -> ScriptResult<()> {
    or_refuse(write(|world| {
        let ((from, item), to, quantity) = (source(world)?, holder(to)?, amount(quantity)?);
        storage(world, &from).and(storage(world, &to))?;
        let moved = holdings::transfer(world, (&from, &to), &item, quantity);
        [from, to].into_iter().for_each(|it| settle(world, it.entity));
        Ok(moved)
    }))
}

/// A refusal ends the hook, which undoes what has moved by then.
fn transfer_all(from: Dynamic, to: Dynamic) -> ScriptResult<()> {
    or_refuse(write(|world| {
        let (from, to) = (holder(&from)?, holder(&to)?);
        let Storage { stacks, gold, .. } = storage(world, &to).and(storage(world, &from))?;
        let stacks: Vec<_> =
            stacks.values().map(|it| (ItemRef::Stack(it.id), it.quantity)).collect();
        session::spend(stacks.len() as u32 * STACK_OPERATIONS);
        let moved = Room::of(world, to.clone())
            .and_then(|mut room| room.reserve_gold(gold))
            .and_then(|()| {
                holdings::move_gold(world, (&from, &to), gold);
                stacks.iter().try_for_each(|(item, quantity)| {
                    holdings::transfer(world, (&from, &to), item, *quantity)
                })
            });
        [from, to].into_iter().for_each(|it| settle(world, it.entity));
        Ok(moved)
    }))
}

fn deliver(from: Dynamic, to: EntityId) -> ScriptResult<()> {
    or_refuse(write(|world| {
        let from = player(world, to).and(holder(&from))?;
        if from.entity.is_player() {
            return Err("this takes from a message, a row or an object: use `transfer`".into());
        }
        session::spend(storage(world, &from)?.stacks.len() as u32 * STACK_OPERATIONS);
        if waiting::is_full(world, to) {
            return Ok(Err(Refusal::BagFull));
        }
        waiting::hand_over(world, &from, to);
        settle(world, to);
        Ok(Ok(()))
    }))
}

fn drop_loot(
    what: &str,
    quantity: i64,
    x: Dynamic,
    y: Dynamic,
    with: Dynamic,
) -> ScriptResult<Dynamic> {
    session::spend(LOOT_OPERATIONS);
    write(|world| {
        let (goods, at) = (goods(world, what, quantity, &with)?, open_place(world, &x, &y)?);
        if goods.item != world.content.rules.currency
            && goods.quantity > max_stack(&world.content, &goods.item)
        {
            return Err(format!("{quantity} is more than a stack of {what}"));
        }
        let pile = loot::create(world, vec![goods], at, Vec::new(), Cause::Scripted);
        Ok(pile.map_or(Dynamic::UNIT, Dynamic::from))
    })
}
