//! Follows goods through the ledgers of all zones.

use crate::audit::each_transfer;
use crate::contract::Store;
use crate::error::{Error, Result};
use crate::replay::{History, histories};
use std::collections::BTreeSet;
use truetick_sim::{EntityId, Good, Place, StackId, Tick, Transfer, ZoneId};

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// One stack, through splits and merges.
    Stack(StackId),
    /// What one holder got and gave of one good.
    Holding(EntityId, Good),
    /// All of a good, by its name.
    Kind(String),
}

impl Subject {
    /// From `item-12`, `player-3` or `gem`. A holder's good is gold, unless `item` names another.
    pub fn parse(text: &str, item: Option<&str>) -> Result<Self> {
        match (text.parse(), item) {
            (Ok(holder), _) => {
                Ok(Self::Holding(holder, item.map_or(Good::Gold, |it| Good::Item(it.into()))))
            }
            (Err(_), Some(_)) => {
                Err(Error::Refused("--item goes with a character, such as player-3".into()))
            }
            (Err(_), None) => {
                Ok(text.parse().map_or_else(|_| Self::Kind(text.into()), Self::Stack))
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub zone: ZoneId,
    pub tick: Tick,
    pub transfer: Transfer,
}

/// Zones count their ticks apart. Entries come in an order in which they could have happened: that
/// of each zone, and of each character's journey.
pub fn trace(store: &mut impl Store, subject: &Subject) -> Result<Vec<Entry>> {
    let zones = &histories(store)?;
    match subject {
        Subject::Stack(stack) => lineage(store, zones, *stack),
        Subject::Holding(holder, good) => find(store, zones, |it| {
            it.good == *good && places(it).any(|place| place.holder == *holder)
        }),
        Subject::Kind(name) => find(store, zones, |it| it.good.to_string() == *name),
    }
}

fn places(transfer: &Transfer) -> impl Iterator<Item = Place> {
    transfer.from.into_iter().chain(transfer.to)
}

fn find(
    store: &mut impl Store,
    zones: &[History],
    is_wanted: impl Fn(&Transfer) -> bool,
) -> Result<Vec<Entry>> {
    let mut found = Vec::new();
    for zone in zones {
        let eras = store.eras(zone.number)?;
        each_transfer(store, zone.number, |tick, transfer| {
            if is_wanted(transfer) {
                let begun = &eras[..eras.partition_point(|(first, _)| *first <= tick)];
                let entry = Entry { zone: zone.id.clone(), tick, transfer: transfer.clone() };
                found.push((begun.last().map(|(_, era)| *era), entry));
            }
        })
        .map_err(|error| error.in_zone((zones.len() > 1).then_some(&zone.id)))?;
    }
    found.sort_by_key(|(era, _)| *era);
    Ok(found.into_iter().map(|(_, entry)| entry).collect())
}

/// Stacks split and merge, so this follows one back to where its items came from, and forward to
/// wherever they went.
fn lineage(store: &mut impl Store, zones: &[History], stack: StackId) -> Result<Vec<Entry>> {
    let own = find(store, zones, |it| places(it).any(|place| place.stack == Some(stack)))?;
    let Some(first) = own.first() else { return Ok(own) };
    let kind = find(store, zones, |it| it.good == first.transfer.good)?;

    let mut related = BTreeSet::new();
    let mut follow = |steps: &mut dyn Iterator<Item = (usize, Option<Place>, Option<Place>)>| {
        let mut stacks = BTreeSet::from([stack]);
        for (index, near, far) in steps {
            if near.and_then(|place| place.stack).is_some_and(|stack| stacks.contains(&stack)) {
                related.insert(index);
                stacks.extend(far.and_then(|place| place.stack));
            }
        }
    };
    let transfers = || kind.iter().map(|entry| &entry.transfer).enumerate();
    follow(&mut transfers().map(|(index, it)| (index, it.from, it.to)));
    follow(&mut transfers().rev().map(|(index, it)| (index, it.to, it.from)));
    Ok(related.into_iter().map(|index| kind[index].clone()).collect())
}
