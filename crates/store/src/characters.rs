//! Finds characters wherever they are, without running a tick.

use crate::contract::Store;
use crate::error::{Error, Result};
use crate::format::decode_character;
use crate::history::each_row;
use crate::recovery::{by_ledger, from_newest_sound};
use crate::rows::{Whereabouts, ZoneNumber};
use std::collections::{BTreeMap, BTreeSet};
use truetick_sim::{Character, Entity, EntityId, Player, Tick, VecMap, ZoneId, ZoneKind};

const ROWS_AT_A_TIME: usize = 1_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Found {
    /// It has never been in the world.
    New,
    /// Logged out, or on its way through a portal to the zone that it names.
    Offline(Box<Character>),
    InZone(ZoneId),
}

pub fn find(store: &mut dyn Store, id: EntityId) -> Result<Found> {
    match store.characters(id, 1)?.pop().filter(|(found, _)| *found == id) {
        Some((_, Whereabouts::New)) => Ok(Found::New),
        Some((_, Whereabouts::InZone(zone))) => match store.zone(zone)? {
            Some(row) => Ok(Found::InZone(row.id)),
            None => Err(Error::Damaged(format!("{id} is in zone {zone}, which is not stored"))),
        },
        Some((_, Whereabouts::Offline(bytes))) => {
            let mut character = Box::new(decode_character(id, &bytes)?);
            if has_lost_its_instance(store, &character)? {
                character.leave_instance();
            }
            Ok(Found::Offline(character))
        }
        None => Err(Error::NotOffline(id)),
    }
}

/// Once this is so it stays so, and thus only one zone may ever take the character in.
fn has_lost_its_instance(store: &mut dyn Store, character: &Character) -> Result<bool> {
    match (character.zone_number, character.zone.kind()) {
        (Some(number), _) if character.zone.is_instance() => Ok(store.zone(number)?.is_none()),
        (None, Some(ZoneKind::Opened)) => Ok(store.zone_with_id(&character.zone)?.is_none()),
        _ => Ok(false),
    }
}

pub(crate) fn each_whereabouts(
    store: &mut dyn Store,
    mut visit: impl FnMut(EntityId, &Whereabouts) -> Result<()>,
) -> Result<()> {
    let mut next = EntityId::player(1);
    while let rows @ [.., (last, _)] = &store.characters(next, ROWS_AT_A_TIME)?[..] {
        rows.iter().try_for_each(|(id, whereabouts)| visit(*id, whereabouts))?;
        next = EntityId::player(last.number() + 1);
    }
    Ok(())
}

/// How far each zone's ledger has been read.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    ticks: VecMap<ZoneNumber, Tick>,
    /// The serial of the next instance to retire, or an earlier one.
    next_retired: u64,
}

fn visit_offline(
    id: EntityId,
    whereabouts: &Whereabouts,
    visit: &mut impl FnMut(EntityId, &Player),
) -> Result<()> {
    let Whereabouts::Offline(bytes) = whereabouts else { return Ok(()) };
    match decode_character(id, bytes) {
        Ok(character) => visit(id, &character.player),
        // It cannot log in either, and must not block every patch for good.
        Err(error @ Error::Damaged(_)) => tracing::error!("{id} is unchecked: {error}"),
        Err(error) => return Err(error),
    }
    Ok(())
}

fn visit_players(
    entities: impl IntoIterator<Item = (EntityId, Entity)>,
    visit: &mut impl FnMut(EntityId, &Player),
) {
    for (id, entity) in entities {
        entity.detail.player().into_iter().for_each(|player| visit(id, player));
    }
}

/// Every character's possessions and progress as they are stored. While zones run, one that moves
/// may be visited twice or not at all: [`each_character_since`] then finds it.
pub fn each_character(
    store: &mut dyn Store,
    mut visit: impl FnMut(EntityId, &Player),
) -> Result<Marks> {
    let next_retired = store.retired_count()?;
    let mut marks = Marks { next_retired, ..Marks::default() };
    // The zones come first, so that whoever logs in meanwhile does so after the marks.
    for zone in store.zones()? {
        if let Some(saved) = from_newest_sound(store, zone.number, by_ledger)? {
            marks.ticks.insert(zone.number, saved.head.tick);
            visit_players(saved.entities, &mut visit);
        }
    }
    each_whereabouts(store, |id, whereabouts| visit_offline(id, whereabouts, &mut visit))?;
    Ok(marks)
}

/// At least the characters whose possessions or quests have changed since, as they are now.
pub fn each_character_since(
    store: &mut dyn Store,
    marks: &Marks,
    mut visit: impl FnMut(EntityId, &Player),
) -> Result<()> {
    let mut maybe_offline = BTreeSet::new();
    let retired = store.retired_zones(marks.next_retired, usize::MAX)?;
    // One that has been pruned since may have given anything to anyone.
    if marks.next_retired + (retired.len() as u64) < store.retired_count()? {
        return each_character(store, visit).map(drop);
    }
    for zone in
        store.zones()?.into_iter().map(|row| row.number).chain(retired.iter().map(|it| it.number))
    {
        let ticks = marks.ticks.get(&zone).unwrap_or(&Tick(0)).after(1)..=store.last_tick(zone)?;
        let mut present = BTreeMap::new();
        let read = each_row(store, zone, ticks, |row| {
            // One that came and went within a tick has no image.
            for transfer in row.decode_transfers()? {
                maybe_offline.extend(transfer.to.map(|place| place.holder));
            }
            let (_, images) = row.decode_images()?;
            let imaged = images.changed.into_iter().chain(images.added);
            present.extend(imaged.filter(|(id, _)| id.is_player()));
            for id in images.removed {
                present.remove(&id);
                maybe_offline.insert(id);
            }
            Ok(())
        });
        match read {
            // Those ticks may have been pruned. If it is real damage, this fails too.
            Err(Error::Damaged(_)) => return each_character(store, visit).map(drop),
            read => read?,
        }
        maybe_offline.retain(|id| id.is_player() && !present.contains_key(id));
        visit_players(present, &mut visit);
    }
    for id in maybe_offline {
        for (id, whereabouts) in store.characters(id, 1)? {
            visit_offline(id, &whereabouts, &mut visit)?;
        }
    }
    Ok(())
}
