//! What a bot wishes next. It goes by its view alone, and names nothing of the world's content.

use crate::dice::Dice;
use truetick_client::View;
use truetick_protocol::*;

/// Within the reach of both a blow and a deal.
const NEAR_UNITS: f64 = 2.5;
const LONGEST_ERRAND_TURNS: u64 = 25;

#[derive(Default)]
pub(crate) struct Errands {
    target: String,
    turns_left: u64,
    /// What the last shop had for sale.
    pub wares: Vec<String>,
}

impl Errands {
    pub(crate) fn next(&mut self, view: &View, me: &Entity, dice: &mut Dice) -> Option<Action> {
        if dice.one_in(10) {
            return rummage(view.own(), dice);
        }
        if let Some(step) = haggle(view.own(), dice) {
            return Some(Action::Trade(step));
        }
        let target =
            view.entity(&self.target).filter(|it| self.turns_left > 0 && is_worthwhile(it));
        let Some(target) = target else {
            // By kind first, or the many piles would crowd out the one shop.
            let kind = dice.pick([
                "monster",
                "monster",
                "loot",
                "loot",
                "townsfolk",
                "townsfolk",
                "resource",
                "player",
                "player",
                "portal",
            ])?;
            let choices = view.entities().filter(|it| it.traits.kind == kind && it.id != me.id);
            self.target = dice.pick(choices).map(|it| it.id.clone()).unwrap_or_default();
            self.turns_left = dice.within(5..LONGEST_ERRAND_TURNS);
            let mut anywhere = || dice.within(4..24) as f64;
            return Some(walk(Position::from_units(anywhere(), anywhere())));
        };
        self.turns_left -= 1;
        let (from, to) = (me.position, target.position);
        if (from.x.units() - to.x.units()).hypot(from.y.units() - to.y.units()) > NEAR_UNITS
            || target.traits.kind == "portal"
        {
            return Some(walk(to));
        }
        if target.traits.kind == "player" && dice.one_in(3) {
            let (sub_action, target_id) = (TradeStep::Invite, Some(self.target.clone()));
            return Some(Action::Trade(Trade { sub_action, target_id, ..Trade::default() }));
        }
        match dice.pick(target.traits.interactions.iter().flatten()) {
            Some(interaction) => self.interact(interaction, view.own(), dice),
            None => Some(self.fight(view.own(), dice)),
        }
    }

    fn fight(&self, own: &Own, dice: &mut Dice) -> Action {
        let target_id = self.target.clone();
        match own.skills.last().filter(|_| dice.one_in(5)).cloned() {
            Some(skill_id) => Action::UseSkill(UseSkill {
                skill_id,
                target_id: Some(target_id),
                ..UseSkill::default()
            }),
            None => Action::Attack(Attack { target_id, ..Attack::default() }),
        }
    }

    fn interact(&mut self, interaction: &str, own: &Own, dice: &mut Dice) -> Option<Action> {
        let interaction_type = serde_json::from_value(interaction.into()).ok()?;
        let mut wish =
            Interact { target_id: self.target.clone(), interaction_type, ..Interact::default() };
        let quantity = Some(dice.within(1..3) as i64);
        let deal =
            |item_id: &String| Deal { item_id: item_id.clone(), quantity, ..Deal::default() };
        match interaction_type {
            InteractionType::Trade if dice.one_in(2) => wish.buy = dice.pick(&self.wares).map(deal),
            InteractionType::Trade => {
                wish.sell = dice.pick(&own.inventory).map(|it| deal(&it.item_id))
            }
            InteractionType::Talk => self.turns_left /= 2,
            _ => {}
        }
        Some(Action::Interact(wish))
    }
}

fn is_worthwhile(entity: &Entity) -> bool {
    !matches!(entity.traits.state.as_deref(), Some("dead" | "depleted"))
}

fn walk(position: Position) -> Action {
    Action::Move(Move { position, ..Move::default() })
}

fn rummage(own: &Own, dice: &mut Dice) -> Option<Action> {
    use SubAction::{Drop, Equip, Move, Unequip, Use};
    let sub_action = dice.pick([Equip, Unequip, Move, Move, Drop, Drop, Use])?;
    let item_id = match sub_action {
        Unequip => dice.pick(own.equipment.values())?.item_id.clone(),
        Drop if dice.one_in(3) => "gold".into(),
        _ => dice.pick(&own.inventory)?.item_id.clone(),
    };
    let (target_slot, quantity) = (Some(dice.within(0..6) as i64), Some(dice.within(1..3) as i64));
    Some(Action::Inventory(Inventory { sub_action, item_id, target_slot, quantity, from: None }))
}

fn haggle(own: &Own, dice: &mut Dice) -> Option<Trade> {
    let step = |sub_action| Trade { sub_action, ..Trade::default() };
    let Some(trade) = &own.trade else {
        let target_id = Some(own.trade_invitations.as_ref()?.first()?.player_id.clone());
        let answer = if dice.one_in(3) { TradeStep::Decline } else { TradeStep::Accept };
        return Some(Trade { target_id, ..step(answer) });
    };
    Some(if dice.one_in(12) {
        step(TradeStep::Cancel)
    } else if trade.mine.items.is_empty() && dice.one_in(2) || dice.one_in(12) {
        let line =
            |it: &InventoryStack| TradeLine { item_id: it.item_id.clone(), quantity: Some(1) };
        let items = Some(dice.pick(&own.inventory).map(line).into_iter().collect());
        Trade { items, gold: Some(dice.within(0..4) as i64), ..step(TradeStep::Offer) }
    } else {
        Trade { revision: Some(trade.revision), ..step(TradeStep::Confirm) }
    })
}
