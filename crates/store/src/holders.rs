//! Who has the subject of a trace now. It is counted in the stored state, since the ledger's
//! beginning may have been pruned.

use crate::audit::each_parcel;
use crate::characters::{Found, each_whereabouts, find};
use crate::contract::Store;
use crate::error::Result;
use crate::format::decode_character;
use crate::recovery::{by_ledger, from_newest_sound};
use crate::rows::Whereabouts;
use crate::trace::{Entry, Subject};
use std::collections::{BTreeMap, BTreeSet};
use truetick_sim::{
    Cell, Character, Detail, EntityId, Good, ObjectId, ShopId, StackId, ZoneId, sort_by_key,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Holding {
    pub holder: EntityId,
    /// For goods in transit, their receiver.
    pub zone: ZoneId,
    /// Only where the subject is a stack.
    pub stack: Option<StackId>,
    pub good: Good,
    pub quantity: u64,
}

#[derive(Default)]
pub struct Holders {
    /// The largest first.
    pub holdings: Vec<Holding>,
    /// What each shop of each zone is, by which to name it.
    pub shops: BTreeMap<(ZoneId, EntityId), ShopId>,
    /// Likewise for the objects that have held anything, with where they stand.
    pub objects: BTreeMap<(ZoneId, EntityId), (ObjectId, Cell)>,
}

/// For a stack, these are the stacks that it has been split or merged into in `entries`.
pub fn holders(store: &mut dyn Store, subject: &Subject, entries: &[Entry]) -> Result<Holders> {
    let mut stacks = BTreeSet::new();
    if let Subject::Stack(stack) = subject {
        stacks.insert(*stack);
        for transfer in entries.iter().map(|entry| &entry.transfer) {
            if transfer.from.and_then(|it| it.stack).is_some_and(|it| stacks.contains(&it)) {
                stacks.extend(transfer.to.and_then(|it| it.stack));
            }
        }
    }
    let held = |zone: &ZoneId, holder, detail: &Detail| {
        let holding =
            |stack, good, quantity| Holding { holder, zone: zone.clone(), stack, good, quantity };
        let summed = |is_wanted: &dyn Fn(&Good) -> bool| {
            let goods = detail.holdings().into_iter().filter(|(good, _)| is_wanted(good));
            let sum = goods.reduce(|(good, sum), (_, more)| (good, sum + more));
            Vec::from_iter(sum.filter(|it| it.1 > 0).map(|(good, sum)| holding(None, good, sum)))
        };
        match subject {
            Subject::Stack(_) => (detail.stacks().filter(|it| stacks.contains(&it.id)))
                .map(|it| holding(Some(it.id), Good::Item(it.item.clone()), it.quantity.into()))
                .collect(),
            Subject::Holding(id, good) => summed(&|it| holder == *id && it == good),
            Subject::Kind(name) => summed(&|it| it.to_string() == *name),
        }
    };
    let held_offline = |it: Character| held(&it.zone, it.id, &Detail::Player(it.player.into()));

    let mut found = Holders::default();
    for zone in store.zones()? {
        let saved = from_newest_sound(store, zone.number, by_ledger)?;
        for (id, entity) in saved.iter().flat_map(|it| &it.entities) {
            found.holdings.extend(held(&zone.id, *id, &entity.detail));
            if let Detail::Shop(shop) = &*entity.detail {
                found.shops.insert((zone.id.clone(), *id), shop.template.clone());
            }
            if let Some(object) = entity.detail.object().filter(|it| it.contents.is_some()) {
                found.objects.insert(
                    (zone.id.clone(), *id),
                    (object.template.clone(), entity.body.position.cell()),
                );
            }
        }
    }
    each_parcel(store, |message| {
        let receiver = message.to.to_string().as_str().into();
        found.holdings.extend(held(&receiver, EntityId::TRANSIT, &Detail::Message(message.into())));
    })?;
    match subject {
        Subject::Holding(id, _) if !id.is_player() || store.names(&[*id])?.is_empty() => {}
        Subject::Holding(id, _) => {
            if let Found::Offline(character) = find(store, *id)? {
                found.holdings.extend(held_offline(*character));
            }
        }
        Subject::Stack(_) | Subject::Kind(_) => each_whereabouts(store, |id, whereabouts| {
            if let Whereabouts::Offline(bytes) = whereabouts {
                found.holdings.extend(held_offline(decode_character(id, bytes)?));
            }
            Ok(())
        })?,
    }
    sort_by_key(&mut found.holdings, |it| std::cmp::Reverse(it.quantity));
    Ok(found)
}
