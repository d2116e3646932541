//! Trade between two players.
//!
//! Nothing is held in escrow, so there is nothing to give back: goods stay in their bags until the
//! swap, and a trade is held against the bags before each of its steps and at the end of each tick.

mod invitations;
mod offer;
mod swap;

pub use invitations::Invitation;
pub use offer::{Offer, Offered};

use crate::geometry::Distance;
use crate::ids::{EntityId, TICKS_PER_SECOND, Tick};
use crate::input::TradeStep;
use crate::outcome::Event;
use crate::refusal::Refusal;
use crate::world::World;
use serde::{Deserialize, Serialize};

const RANGE: Distance = Distance::units(8);
/// After the last change of an offer.
const IDLE_TICKS: u32 = 120 * TICKS_PER_SECOND;

/// One player's dealings with others.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trading {
    pub open: Option<Box<Trade>>,
    /// From others, the oldest first.
    pub invitations: Vec<Invitation>,
    /// Never comes again, not even in a later trade, so a late confirmation fits nothing.
    pub revision: u64,
}

/// Each of the two has a copy, from their own side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trade {
    pub partner: EntityId,
    pub partner_name: String,
    pub mine: Offer,
    pub theirs: Offer,
    pub expires_at: Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TradeEnd {
    Completed,
    Cancelled,
    Declined,
    OutOfRange,
    Dead,
    Disconnected,
    Portal,
    TimedOut,
}

impl TradeEnd {
    /// As clients know it.
    pub fn code(self) -> &'static str {
        match self {
            Self::Completed => "completed",
            Self::Cancelled => "cancelled",
            Self::Declined => "declined",
            Self::OutOfRange => "out_of_range",
            Self::Dead => "dead",
            Self::Disconnected => "disconnected",
            Self::Portal => "portal",
            Self::TimedOut => "timed_out",
        }
    }
}

impl Trading {
    pub(crate) fn is_idle(&self) -> bool {
        self.open.is_none() && self.invitations.is_empty()
    }
}

/// A refusal changes nothing, so it also takes back the review that came before it.
pub(crate) fn act(world: &mut World, id: EntityId, step: &TradeStep) -> Result<(), Refusal> {
    let savepoint = world.savepoint();
    review(world, id);
    let result = take_step(world, id, step);
    world.finish(savepoint, result.is_ok());
    result
}

fn take_step(world: &mut World, id: EntityId, step: &TradeStep) -> Result<(), Refusal> {
    match step {
        TradeStep::Invite { target } => invitations::invite(world, id, *target),
        TradeStep::Accept { inviter } => invitations::accept(world, id, *inviter),
        TradeStep::Decline { inviter } => invitations::decline(world, id, *inviter),
        TradeStep::Offer { items, gold } => {
            let trade = open(world, id)?.clone();
            let mine = Offer::of(world, id, items, *gold)?;
            if !mine.has_same_goods(&trade.mine) {
                revise(world, id, Trade { mine, ..trade });
            }
            Ok(())
        }
        TradeStep::Confirm { revision } => confirm(world, id, *revision),
        TradeStep::Cancel => {
            open(world, id)?;
            end(world, id, TradeEnd::Cancelled);
            Ok(())
        }
    }
}

fn open(world: &World, id: EntityId) -> Result<&Trade, Refusal> {
    world.player(id)?.trading.open.as_deref().ok_or(Refusal::NotTrading)
}

fn edit(world: &mut World, id: EntityId) -> Option<&mut Trading> {
    world.traders.insert(id);
    Some(&mut world.player_mut(id)?.trading)
}

/// Gives both their copies.
fn store(world: &mut World, id: EntityId, trade: Trade) {
    let Ok(partner_name) = world.player(id).map(|player| player.name.clone()) else { return };
    let (mine, theirs) = (trade.theirs.clone(), trade.mine.clone());
    let mirrored = Trade { partner: id, partner_name, mine, theirs, expires_at: trade.expires_at };
    for (owner, copy) in [(trade.partner, mirrored), (id, trade)] {
        if let Some(trading) = edit(world, owner) {
            trading.open = Some(Box::new(copy));
        }
    }
}

/// The one way in which offers change: under a new revision that nobody has confirmed.
fn revise(world: &mut World, id: EntityId, mut trade: Trade) {
    let both = [id, trade.partner];
    let seen = both.iter().filter_map(|&id| Some(world.player(id).ok()?.trading.revision));
    let revision = seen.max().unwrap_or_default() + 1;
    for id in both {
        if let Some(trading) = edit(world, id) {
            trading.revision = revision;
        }
    }
    (trade.mine.is_confirmed, trade.theirs.is_confirmed) = (false, false);
    trade.expires_at = world.tick().after(IDLE_TICKS);
    store(world, id, trade);
}

fn confirm(world: &mut World, id: EntityId, revision: u64) -> Result<(), Refusal> {
    let mut trade = open(world, id)?.clone();
    if revision != world.player(id)?.trading.revision {
        return Err(Refusal::TradeChanged);
    }
    swap::ensure_room(world, id, &trade)?;
    if trade.theirs.is_confirmed {
        end(world, id, TradeEnd::Completed);
        swap::apply(world, id, &trade);
    } else {
        trade.mine.is_confirmed = true;
        store(world, id, trade);
    }
    Ok(())
}

fn end(world: &mut World, id: EntityId, reason: TradeEnd) {
    let Ok(partner) = open(world, id).map(|trade| trade.partner) else { return };
    for (player, partner) in [(id, partner), (partner, id)] {
        if let Some(trading) = edit(world, player) {
            trading.open = None;
            world.emit(Event::TradeEnded { player, partner, reason });
        }
    }
}

/// Ends a player's trade, and drops the invitations that they had.
pub(crate) fn withdraw(world: &mut World, id: EntityId, reason: TradeEnd) {
    if world.player(id).is_ok_and(|player| !player.trading.is_idle()) {
        end(world, id, reason);
        edit(world, id).into_iter().for_each(|trading| trading.invitations.clear());
    }
}

/// What keeps two players from trading.
fn obstacle(world: &World, one: EntityId, other: EntityId) -> Option<TradeEnd> {
    for id in [one, other] {
        match world.player(id) {
            Ok(player) if player.fighter.is_dead() => return Some(TradeEnd::Dead),
            Ok(player) if player.away_since.is_none() => {}
            _ => return Some(TradeEnd::Disconnected),
        }
    }
    let is_near = world.position(one).ok()?.is_within(RANGE, world.position(other).ok()?);
    (!is_near).then_some(TradeEnd::OutOfRange)
}

fn review(world: &mut World, id: EntityId) {
    invitations::review(world, id);
    let Ok(trade) = open(world, id) else { return };
    let partner = trade.partner;
    let reason = obstacle(world, id, partner)
        .or((trade.expires_at <= world.tick()).then_some(TradeEnd::TimedOut));
    if let Some(reason) = reason {
        return end(world, id, reason);
    }
    let (mine, i_lost) = trade.mine.as_held_by(world, id);
    let (theirs, they_lost) = trade.theirs.as_held_by(world, partner);
    if i_lost || they_lost {
        revise(world, id, Trade { mine, theirs, ..trade.clone() });
    } else if (&mine, &theirs) != (&trade.mine, &trade.theirs) {
        store(world, id, Trade { mine, theirs, ..trade.clone() });
    }
}

/// At the end of a tick, so that no client is shown a trade that no longer holds.
pub(crate) fn review_all(world: &mut World) {
    world.traders.clone().into_iter().for_each(|id| review(world, id));
    let mut traders = std::mem::take(&mut world.traders);
    traders.retain(|&id| world.player(id).is_ok_and(|player| !player.trading.is_idle()));
    world.traders = traders;
}
