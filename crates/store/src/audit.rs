//! Holds the ledger against what the restored world and the offline characters really have.

use crate::contract::{Account, Balance, Store, Whereabouts, ZoneNumber};
use crate::error::{Error, Result};
use crate::format::decode_character;
use crate::recovery::recover;
use crate::replay::{each_row, kept_ticks};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use truetick_sim::{EntityId, Good, Tick, Transfer};

const CHARACTERS_AT_A_TIME: usize = 1_000;

/// Sums by account and good. What comes to 0 is left out.
#[derive(Default)]
pub(crate) struct Books(BTreeMap<(Account, Good), i64>);

impl Books {
    fn add(&mut self, account: Account, good: &Good, amount: i64) {
        let key = (account, good.clone());
        let sum = self.0.remove(&key).unwrap_or(0).wrapping_add(amount);
        self.0.extend((sum != 0).then_some((key, sum)));
    }

    pub(crate) fn enter(&mut self, Transfer { good, quantity, from, to, .. }: &Transfer) {
        let quantity = quantity.cast_signed();
        match from {
            Some(place) => self.add(Account::Holder(place.holder), good, -quantity),
            None => self.add(Account::Created, good, quantity),
        }
        self.add(
            to.map_or(Account::Destroyed, |place| Account::Holder(place.holder)),
            good,
            quantity,
        );
    }

    fn hold(&mut self, holder: EntityId, holdings: Vec<(Good, u64)>) {
        holdings
            .iter()
            .for_each(|(good, count)| self.add(Account::Holder(holder), good, count.cast_signed()));
    }

    pub(crate) fn into_balances(self) -> Vec<Balance> {
        self.0
            .into_iter()
            .map(|((account, good), amount)| Balance { account, good, amount })
            .collect()
    }
}

/// Every kept transfer, in order. Returns the tick before the first that is kept.
pub fn each_transfer(
    store: &mut impl Store,
    zone: ZoneNumber,
    mut visit: impl FnMut(Tick, &Transfer),
) -> Result<Tick> {
    let (oldest, last) = kept_ticks(store, zone)?.into_inner();
    each_row(store, zone, oldest.after(1)..=last, |_, row| {
        row.decode_transfers()?.iter().for_each(|transfer| visit(row.tick, transfer));
        Ok(())
    })?;
    Ok(oldest)
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Total {
    pub created: i64,
    pub destroyed: i64,
    /// Counted in the world and in offline characters, not taken from the ledger.
    pub held: i64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Discrepancy {
    Holding {
        holder: EntityId,
        good: Good,
        in_ledger: i64,
        held: i64,
    },
    /// A character is in the world while its row says otherwise, or the other way round.
    Misplaced {
        character: EntityId,
        is_in_world: bool,
    },
}

impl fmt::Display for Discrepancy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Holding { holder, good, in_ledger, held } => {
                write!(f, "{holder} holds {held} {good}, and the ledger says {in_ledger}")
            }
            Self::Misplaced { character, is_in_world: true } => {
                write!(f, "{character} is in the world, and is not stored as being there")
            }
            Self::Misplaced { character, .. } => {
                write!(f, "{character} is neither in the world nor offline")
            }
        }
    }
}

#[derive(Debug)]
pub struct Audit {
    pub tick: Tick,
    pub characters: u64,
    pub totals: BTreeMap<Good, Total>,
    /// Each holder is checked, so that one's excess cannot hide behind another's loss.
    pub discrepancies: Vec<Discrepancy>,
}

/// The store must not change meanwhile, or else be read in one transaction.
pub fn audit(store: &mut impl Store, zone: ZoneNumber) -> Result<Audit> {
    let saved =
        recover(store, zone)?.ok_or_else(|| Error::Damaged("it has no checkpoint".into()))?.saved;
    let mut ledger = Books::default();
    store.opening_balances(zone)?.iter().for_each(|it| ledger.add(it.account, &it.good, it.amount));
    each_transfer(store, zone, |_, transfer| ledger.enter(transfer))?;

    let mut held = Books::default();
    saved.entities.iter().for_each(|(id, entity)| held.hold(*id, entity.detail.holdings()));
    let mut in_world: BTreeSet<_> =
        saved.entities.iter().map(|(id, _)| *id).filter(|id| id.is_player()).collect();
    let mut audit = Audit {
        tick: saved.head.tick,
        characters: 0,
        totals: BTreeMap::new(),
        discrepancies: Vec::new(),
    };
    let mut next = EntityId::player(1);
    while let rows @ [_, ..] = &store.characters(next, CHARACTERS_AT_A_TIME)?[..] {
        for &(character, ref whereabouts) in rows {
            if let Whereabouts::Offline(bytes) = whereabouts {
                held.hold(character, decode_character(character, bytes)?.player.holdings());
            }
            let is_in_world = in_world.remove(&character);
            if is_in_world != (*whereabouts == Whereabouts::InZone(zone)) {
                audit.discrepancies.push(Discrepancy::Misplaced { character, is_in_world });
            }
            audit.characters += 1;
            next = EntityId::player(character.number() + 1);
        }
    }
    let rowless = in_world
        .into_iter()
        .map(|character| Discrepancy::Misplaced { character, is_in_world: true });
    audit.discrepancies.extend(rowless);
    audit.compare(&ledger, &held);
    Ok(audit)
}

impl Audit {
    fn compare(&mut self, ledger: &Books, really: &Books) {
        for key in ledger.0.keys().chain(really.0.keys()).collect::<BTreeSet<_>>() {
            let [in_ledger, held] =
                [ledger, really].map(|books| books.0.get(key).copied().unwrap_or(0));
            let (account, good) = key.clone();
            let total = self.totals.entry(good.clone()).or_default();
            match account {
                Account::Created => total.created = in_ledger,
                Account::Destroyed => total.destroyed = in_ledger,
                Account::Holder(holder) => {
                    total.held += held;
                    if held != in_ledger {
                        self.discrepancies.push(Discrepancy::Holding {
                            holder,
                            good,
                            in_ledger,
                            held,
                        });
                    }
                }
            }
        }
    }

    pub fn is_clean(&self) -> bool {
        self.discrepancies.is_empty()
            && self.totals.values().all(|it| it.created - it.destroyed == it.held)
    }
}
