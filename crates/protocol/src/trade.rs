//! Trade between two players.

use crate::values::Position;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The most lines in an offer's `items`.
pub const MAX_TRADE_LINES: usize = 32;

/// A step of a trade with another player.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Trade {
    /// What to do.
    pub sub_action: TradeStep,
    /// The other player: needed by `invite`, `accept` and `decline`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target_id: Option<String>,
    /// With `offer`: at most 32 lines. Without it, no items.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub items: Option<Vec<TradeLine>>,
    /// With `offer`. Without it, no gold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gold: Option<i64>,
    /// The `self.trade.revision` that the player looked at: needed by `confirm`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision: Option<u64>,
    /// Where the client thinks that it stands.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<Position>,
}

/// The steps of a trade.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum TradeStep {
    /// Ask a player nearby.
    Invite,
    /// Open the trade that a player asked for.
    Accept,
    /// Turn an invitation down.
    Decline,
    /// Replace one's whole offer.
    Offer,
    /// Agree to both offers as they stand. The second to confirm makes the swap.
    Confirm,
    /// End the open trade.
    #[default]
    Cancel,
}

/// Something to offer from the bag.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TradeLine {
    /// A stack's id or a template's.
    pub item_id: String,
    /// Without it, 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quantity: Option<i64>,
}

/// A trade as one of its two players sees it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OpenTrade {
    /// The other player.
    pub partner_id: String,
    /// The other player's name.
    pub partner_name: String,
    /// Rises with every change of either offer.
    pub revision: u64,
    /// What the viewer gives.
    pub mine: TradeOffer,
    /// What the viewer gets.
    pub theirs: TradeOffer,
    /// The tick at which it ends, unless an offer changes before.
    pub expires_at: u64,
}

/// One side of a trade.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TradeOffer {
    /// One for each stack.
    pub items: Vec<OfferedStack>,
    /// From the purse.
    pub gold: u64,
    /// Its player has confirmed this revision.
    pub confirmed: bool,
}

/// A stack on offer, or a part of one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OfferedStack {
    /// The stack's own id.
    pub item_id: String,
    /// What it is a stack of.
    pub template_id: String,
    /// How many of it are offered.
    pub quantity: u32,
}

/// Another player's wish to trade.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TradeInvitation {
    /// Who asks.
    pub player_id: String,
    /// That player's name.
    pub name: String,
    /// The tick at which it lapses.
    pub expires_at: u64,
}
