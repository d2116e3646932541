//! The slots and the purse of any [`Holder`], and what would fit into them.

use crate::content::Content;
use crate::entity::{Container, Detail, ItemData, Player, Stack};
use crate::ids::{Holder, ItemId};
use crate::input::ItemRef;
use crate::refusal::Refusal;
use crate::sorted::VecMap;
use crate::world::World;

const ROW_AND_MESSAGE_SLOTS: u16 = 64;

pub(crate) fn max_stack(content: &Content, item: &ItemId) -> u32 {
    content.items.get(item).map_or(1, |item| item.max_stack.max(1))
}

impl ItemRef {
    pub(crate) fn matches(&self, stack: &Stack) -> bool {
        match self {
            Self::Stack(id) => stack.id == *id,
            Self::Template(item) => stack.item == *item,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Storage<'a> {
    pub stacks: &'a VecMap<u16, Stack>,
    pub gold: u64,
    /// A container that a patch has shrunk keeps the stacks beyond them, until they are taken out.
    pub slots: u16,
}

impl<'a> Storage<'a> {
    pub(crate) fn of(world: &'a World, holder: &Holder) -> Result<Self, Refusal> {
        static EMPTY: Container = Container { gold: 0, stacks: VecMap::new() };
        let content = &world.content;
        let (container, slots) = match (world.detail(holder.entity), &holder.container) {
            (Some(Detail::Player(player)), None) => return Ok(Self::bag(content, player)),
            (Some(Detail::Player(player)), Some(id)) => {
                (player.containers.get(id), content.containers.get(id).map(|it| it.slots))
            }
            (Some(Detail::Object(object)), None) => (
                object.contents.as_deref(),
                content.objects.get(&object.template).map(|it| it.slots),
            ),
            (Some(other @ (Detail::Row(_) | Detail::Message(_))), None) => {
                (other.contents(), Some(ROW_AND_MESSAGE_SLOTS))
            }
            _ => return Err(Refusal::NotInWorld),
        };
        let Container { gold, stacks } = container.unwrap_or(&EMPTY);
        Ok(Self { stacks, gold: *gold, slots: slots.unwrap_or(0) })
    }

    pub(crate) fn bag(content: &Content, player: &'a Player) -> Self {
        Self { stacks: &player.bag, gold: player.gold, slots: content.player.bag_slots }
    }

    /// Whatever changes here goes into the ledger.
    pub(crate) fn edit(
        world: &'a mut World,
        holder: &Holder,
    ) -> Option<(&'a mut VecMap<u16, Stack>, &'a mut u64)> {
        let container = match (world.entities.edit_durably(holder.entity)?, &holder.container) {
            (Detail::Player(player), None) => return Some((&mut player.bag, &mut player.gold)),
            (Detail::Player(player), Some(id)) => player.containers.entry(id.clone()).or_default(),
            (other, None) => other.contents_mut()?,
            _ => return None,
        };
        Some((&mut container.stacks, &mut container.gold))
    }

    pub(crate) fn count(self, item: &ItemRef) -> u64 {
        count(self.stacks, item)
    }

    pub(crate) fn find(self, item: &ItemRef) -> Result<(u16, &'a Stack), Refusal> {
        find(self.stacks, item)
    }

    pub(crate) fn free_slots(self) -> impl Iterator<Item = u16> {
        (0..self.slots).filter(|slot| !self.stacks.contains_key(slot))
    }
}

fn count(stacks: &VecMap<u16, Stack>, item: &ItemRef) -> u64 {
    stacks.values().filter(|it| item.matches(it)).map(|it| u64::from(it.quantity)).sum()
}

fn find<'a>(stacks: &'a VecMap<u16, Stack>, item: &ItemRef) -> Result<(u16, &'a Stack), Refusal> {
    let found = stacks.iter().find(|(_, stack)| item.matches(stack));
    found.map(|(slot, stack)| (*slot, stack)).ok_or(Refusal::UnknownItem)
}

/// Of the bag.
impl Player {
    pub(crate) fn count(&self, item: &ItemRef) -> u64 {
        count(&self.bag, item)
    }

    pub(crate) fn find(&self, item: &ItemRef) -> Result<(u16, &Stack), Refusal> {
        find(&self.bag, item)
    }
}

/// Tries goods against slots and a purse without changing them, so that a deal is all or nothing.
pub(crate) struct Room<'a> {
    content: &'a Content,
    gold: u64,
    free_slots: u64,
    /// What the stacks of each sort could still take.
    spare: VecMap<(&'a ItemId, ItemData), u64>,
}

impl<'a> Room<'a> {
    pub(crate) fn of(world: &'a World, holder: impl Into<Holder>) -> Result<Self, Refusal> {
        Ok(Self::with(&world.content, Storage::of(world, &holder.into())?))
    }

    pub(crate) fn with(content: &'a Content, storage: Storage<'a>) -> Self {
        let mut spare = VecMap::new();
        for Stack { item, quantity, data, .. } in storage.stacks.values() {
            *spare.entry((item, data.clone())).or_default() +=
                u64::from(max_stack(content, item).saturating_sub(*quantity));
        }
        let gold = if storage.slots == 0 {
            0
        } else {
            content.rules.max_gold.saturating_sub(storage.gold)
        };
        Self { content, gold, free_slots: storage.free_slots().count() as u64, spare }
    }

    pub(crate) fn reserve(&mut self, item: &'a ItemId, quantity: u64) -> Result<(), Refusal> {
        self.reserve_with(item, &ItemData::default(), quantity)
    }

    pub(crate) fn reserve_with(
        &mut self,
        item: &'a ItemId,
        data: &ItemData,
        quantity: u64,
    ) -> Result<(), Refusal> {
        if *item == self.content.rules.currency {
            return self.reserve_gold(quantity);
        }
        let size = u64::from(max_stack(self.content, item));
        let spare = self.spare.entry((item, data.clone())).or_default();
        let slots = quantity.saturating_sub(*spare).div_ceil(size);
        self.free_slots = self.free_slots.checked_sub(slots).ok_or(Refusal::BagFull)?;
        *spare = *spare + slots * size - quantity;
        Ok(())
    }

    pub(crate) fn reserve_gold(&mut self, gold: u64) -> Result<(), Refusal> {
        self.gold = self.gold.checked_sub(gold).ok_or(Refusal::PurseFull)?;
        Ok(())
    }

    pub(crate) fn most(&self, item: &'a ItemId, data: &ItemData) -> u64 {
        if *item == self.content.rules.currency {
            return self.gold;
        }
        self.spare.get(&(item, data.clone())).unwrap_or(&0)
            + self.free_slots * u64::from(max_stack(self.content, item))
    }
}
