//! Items and gold are conserved: a count of every bag, pile and shelf gives what was created, less
//! what was destroyed. The count is the simulator's own, and the store's audit must agree with it.

use super::{Books, Witness};
use crate::disk::Disk;
use crate::report::{Checked, check};
use std::collections::{BTreeMap, BTreeSet};
use truetick_sim::{Detail, Entity, EntityId, Good, Player, Stack, Tick, Transfer};

/// What comes to 0 is left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Supply(BTreeMap<Good, i64>);

impl Supply {
    fn add(&mut self, good: Good, amount: i64) {
        let sum = self.0.entry(good.clone()).or_default();
        *sum += amount;
        if *sum == 0 {
            self.0.remove(&good);
        }
    }

    pub(super) fn enter(&mut self, Transfer { good, quantity, from, to, .. }: &Transfer) {
        let sign = i64::from(from.is_none()) - i64::from(to.is_none());
        self.add(good.clone(), sign * quantity.cast_signed());
    }
}

impl Books {
    pub(super) fn check_goods<'a>(
        &'a self,
        tick: Tick,
        entities: impl IntoIterator<Item = &'a (EntityId, Entity)>,
    ) -> Checked {
        let mut counted = Supply::default();
        let mut players: Vec<&Player> = self.offline.values().map(|it| &it.player).collect();
        let mut stacks = Vec::<&Stack>::new();
        for (_, entity) in entities {
            match &*entity.detail {
                Detail::Player(player) => players.push(player),
                Detail::Loot(pile) => {
                    counted.add(Good::Gold, pile.gold.cast_signed());
                    stacks.extend(&pile.stacks);
                }
                other => other
                    .holdings()
                    .into_iter()
                    .for_each(|(good, count)| counted.add(good, count.cast_signed())),
            }
        }
        for player in players {
            counted.add(Good::Gold, player.gold.cast_signed());
            stacks.extend(player.bag.values().chain(player.equipment.values()));
        }
        let mut ids = BTreeSet::new();
        for Stack { id, item, quantity } in stacks {
            check!(GoodsAreConserved, ids.insert(*id), "there are two of {id} in tick {tick}");
            counted.add(Good::Item(item.clone()), (*quantity).into());
        }
        let supply = &self.supply;
        check!(
            GoodsAreConserved,
            counted == *supply,
            "tick {tick} has {counted:?}, not {supply:?}"
        );
        Ok(())
    }

    pub(super) fn check_audit(&self, audit: &truetick_store::Audit) -> Checked {
        check!(GoodsAreConserved, audit.is_clean(), "{audit:?}");
        let (mut held, supply) = (Supply::default(), &self.supply);
        audit.totals.iter().for_each(|(good, total)| held.add(good.clone(), total.held));
        check!(GoodsAreConserved, held == *supply, "the audit finds {held:?}, not {supply:?}");
        Ok(())
    }
}

impl Witness {
    pub(crate) fn check_audit(&mut self, disk: &mut Disk) -> Checked {
        let audit = truetick_store::audit(disk)?;
        let moment = audit.zones.first().and_then(|zone| self.moments.get(zone.kept.end()));
        moment.map_or(&Books::default(), |it| &it.books).check_audit(&audit)?;
        self.tally.note("checked: audit");
        Ok(())
    }
}
