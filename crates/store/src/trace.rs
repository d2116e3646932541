//! Follows goods through the ledgers of all zones.

use crate::audit::each_transfer;
use crate::contract::Store;
use crate::error::{Error, Result};
use crate::history::{ZoneHistory, all_histories};
use std::collections::{BTreeSet, VecDeque};
use truetick_sim::{EntityId, Good, Place, StackId, Tick, Transfer, ZoneId, sort_by_key};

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
pub fn trace(store: &mut dyn Store, subject: &Subject) -> Result<Vec<Entry>> {
    trace_newest(store, subject, usize::MAX).map(|(entries, _)| entries)
}

/// The end of a [`trace`], and how many entries all of it has.
pub fn trace_newest(
    store: &mut dyn Store,
    subject: &Subject,
    limit: usize,
) -> Result<(Vec<Entry>, usize)> {
    let zones = &all_histories(store)?;
    let (mut entries, total) = match subject {
        Subject::Stack(stack) => lineage(store, zones, *stack).map(|all| {
            let total = all.len();
            (all, total)
        }),
        Subject::Holding(holder, good) => find(store, zones, limit, |it| {
            it.good == *good && places(it).any(|place| place.holder == *holder)
        }),
        Subject::Kind(name) => find(store, zones, limit, |it| it.good.to_string() == *name),
    }?;
    entries.drain(..entries.len().saturating_sub(limit));
    Ok((entries, total))
}

fn places(transfer: &Transfer) -> impl Iterator<Item = Place> {
    transfer.from.into_iter().chain(transfer.to)
}

/// The newest `limit` of each zone, and how many there are in all.
fn find(
    store: &mut dyn Store,
    zones: &[ZoneHistory],
    limit: usize,
    is_wanted: impl Fn(&Transfer) -> bool,
) -> Result<(Vec<Entry>, usize)> {
    let (mut found, mut total) = (Vec::new(), 0);
    for zone in zones {
        let (eras, mut newest) = (store.eras(zone.number)?, VecDeque::new());
        each_transfer(store, zone.number, |tick, transfer| {
            if is_wanted(transfer) {
                let begun = &eras[..eras.partition_point(|(first, _)| *first <= tick)];
                let entry = Entry { zone: zone.id.clone(), tick, transfer: transfer.clone() };
                newest.push_back((begun.last().map(|(_, era)| *era), entry));
                newest.drain(..newest.len().saturating_sub(limit));
                total += 1;
            }
        })
        .map_err(|error| error.in_zone((zones.len() > 1).then_some(&zone.id)))?;
        found.extend(newest);
    }
    sort_by_key(&mut found, |(era, _)| *era);
    Ok((found.into_iter().map(|(_, entry)| entry).collect(), total))
}

/// Stacks split and merge, so this follows one back to where its items came from, and forward to
/// wherever they went.
fn lineage(store: &mut dyn Store, zones: &[ZoneHistory], stack: StackId) -> Result<Vec<Entry>> {
    let (own, _) = find(store, zones, 1, |it| places(it).any(|place| place.stack == Some(stack)))?;
    let Some(any) = own.first() else { return Ok(own) };
    let (kind, _) = find(store, zones, usize::MAX, |it| it.good == any.transfer.good)?;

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
