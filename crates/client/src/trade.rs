//! Trade with another player. Each call sends one intent and returns its id, like [`Client::send`].

use crate::client::Client;
use crate::error::Error;
use truetick_protocol::{Action, OpenTrade, Trade, TradeInvitation, TradeLine, TradeStep};

impl Client {
    /// The open trade, as of the last snapshot.
    pub fn trade(&self) -> Option<&OpenTrade> {
        self.view().own().trade.as_ref()
    }

    /// Who would like to trade, the oldest first.
    pub fn trade_invitations(&self) -> &[TradeInvitation] {
        self.view().own().trade_invitations.as_deref().unwrap_or_default()
    }

    /// Asks a player nearby to trade.
    pub fn invite_to_trade(&mut self, player_id: &str) -> Result<String, Error> {
        self.address(TradeStep::Invite, player_id)
    }

    /// Opens the trade that a player asked for.
    pub fn accept_trade(&mut self, player_id: &str) -> Result<String, Error> {
        self.address(TradeStep::Accept, player_id)
    }

    /// Turns a player's invitation down.
    pub fn decline_trade(&mut self, player_id: &str) -> Result<String, Error> {
        self.address(TradeStep::Decline, player_id)
    }

    /// Replaces the whole offer. Each item is a stack's id or a template's, with a quantity.
    pub fn offer_in_trade(&mut self, items: &[(&str, u32)], gold: u64) -> Result<String, Error> {
        let line = |&(item, quantity): &(&str, u32)| TradeLine {
            item_id: item.into(),
            quantity: Some(quantity.into()),
        };
        let gold = i64::try_from(gold)
            .map_err(|_| Error::Invalid(format!("no purse holds {gold} gold")))?;
        let (items, gold) = (Some(items.iter().map(line).collect()), Some(gold));
        self.send(Action::Trade(Trade { items, gold, ..step(TradeStep::Offer) }))
    }

    /// Agrees to the offers of one [`OpenTrade::revision`]. Give the one that was looked at, not the
    /// newest: the server then refuses if anything has changed since.
    pub fn confirm_trade(&mut self, revision: u64) -> Result<String, Error> {
        self.send(Action::Trade(Trade { revision: Some(revision), ..step(TradeStep::Confirm) }))
    }

    /// Ends the open trade.
    pub fn cancel_trade(&mut self) -> Result<String, Error> {
        self.send(Action::Trade(step(TradeStep::Cancel)))
    }

    fn address(&mut self, what: TradeStep, player_id: &str) -> Result<String, Error> {
        self.send(Action::Trade(Trade { target_id: Some(player_id.into()), ..step(what) }))
    }
}

fn step(sub_action: TradeStep) -> Trade {
    Trade { sub_action, ..Trade::default() }
}
