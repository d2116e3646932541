//! What a replayed tick did to one player, in words and names.

use super::names::{cause_code, good_name, item_name};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;
use truetick_sim::{
    Action, Aim, EntityId, Event, Handling, Interaction, ItemId, ItemRef, Outcome, Pos, SkillId,
    StackId, TradeStep, Transfer, UNIT, World,
};
use truetick_zone::Marker;

/// Something that happened to the player, or by the player's hand.
#[derive(Serialize, JsonSchema)]
pub(super) struct ReplayedEvent {
    /// `damage`, `hit`, `cast`, `heal`, `death`, `respawn`, `level_up`, `quest`, `trade`, `enter`, `leave`,
    /// `teleport` or `transfer`.
    r#type: &'static str,
    /// For people. Its wording may change.
    text: String,
}

pub(super) struct Narrator<'a> {
    pub player: EntityId,
    /// After the tick.
    pub world: &'a World,
    /// Before the tick, so with what it removed.
    pub shown: &'a BTreeMap<EntityId, Marker>,
    /// The stacks that the player has had.
    pub stacks: &'a BTreeMap<StackId, ItemId>,
}

fn place(at: Pos) -> String {
    let units = |it| f64::from(it) / f64::from(UNIT);
    format!("{:.1}, {:.1}", units(at.x), units(at.y))
}

impl Narrator<'_> {
    fn name(&self, id: EntityId) -> String {
        let now = || Marker::of(self.world, id, self.world.entity(id)?).map(|it| it.name);
        let before = self.shown.get(&id).map(|it| it.name.clone());
        before.or_else(now).unwrap_or_else(|| id.to_string())
    }

    fn item(&self, item: &ItemRef) -> String {
        let name = |item| item_name(self.world.content(), item);
        match item {
            ItemRef::Template(item) => name(item),
            ItemRef::Stack(stack) => self.stacks.get(stack).map_or_else(|| stack.to_string(), name),
        }
    }

    fn skill(&self, id: &SkillId) -> String {
        self.world.content().skills.get(id).map_or_else(|| id.to_string(), |it| it.name.clone())
    }

    pub(super) fn intent(&self, action: &Action) -> String {
        match action {
            Action::Move { target, .. } => format!("Walk to {}", place(*target)),
            Action::Attack { target, skill: None } => format!("Attack {}", self.name(*target)),
            Action::Attack { target, skill: Some(skill) }
            | Action::UseSkill { skill, aim: Aim::Entity(target) } => {
                format!("Use {} on {}", self.skill(skill), self.name(*target))
            }
            Action::UseSkill { skill, aim: Aim::Position(at) } => {
                format!("Use {} at {}", self.skill(skill), place(*at))
            }
            Action::UseSkill { skill, aim: Aim::Nowhere } => format!("Use {}", self.skill(skill)),
            Action::Interact { target, how } => self.interaction(&self.name(*target), how),
            Action::Inventory { item, how } => {
                let verb = match how {
                    Handling::Equip => "Equip".into(),
                    Handling::Unequip { .. } => "Take off".into(),
                    Handling::Move { .. } => "Move".into(),
                    Handling::Drop { quantity: None } => "Drop".into(),
                    Handling::Drop { quantity: Some(count) } => format!("Drop {count}"),
                    Handling::Use => "Use".into(),
                };
                format!("{verb} {}", self.item(item))
            }
            Action::Custom { name, .. } => format!("Do {name}"),
            Action::Trade(step) => self.trade_step(step),
            Action::ClosePanel => "Close the panel".into(),
        }
    }

    fn interaction(&self, target: &str, how: &Interaction) -> String {
        match how {
            Interaction::Talk => format!("Talk to {target}"),
            Interaction::Use => format!("Use {target}"),
            Interaction::Gather => format!("Gather from {target}"),
            Interaction::Pickup => format!("Pick up {target}"),
            Interaction::Browse => format!("Open the shop of {target}"),
            Interaction::Choose { index } => {
                format!("Give {target} answer {}", index.saturating_add(1))
            }
            Interaction::Buy { item, quantity, .. } => {
                format!("Buy {quantity} {} from {target}", item_name(self.world.content(), item))
            }
            Interaction::Sell { item, quantity, .. } => {
                format!("Sell {quantity} {} to {target}", self.item(item))
            }
        }
    }

    fn trade_step(&self, step: &TradeStep) -> String {
        match step {
            TradeStep::Invite { target } => format!("Ask {} to trade", self.name(*target)),
            TradeStep::Accept { inviter } => format!("Agree to trade with {}", self.name(*inviter)),
            TradeStep::Decline { inviter } => {
                format!("Decline to trade with {}", self.name(*inviter))
            }
            TradeStep::Offer { items, gold } => {
                let currency = ItemRef::Template(self.world.content().rules.currency.clone());
                let goods =
                    items.iter().map(|(item, count)| (item, count)).chain([(&currency, gold)]);
                let goods = goods.filter(|(_, count)| **count != 0);
                let goods: Vec<_> =
                    goods.map(|(item, count)| format!("{count} {}", self.item(item))).collect();
                format!(
                    "Offer {}",
                    if goods.is_empty() { "nothing".into() } else { goods.join(", ") }
                )
            }
            TradeStep::Confirm { .. } => "Confirm the trade".into(),
            TradeStep::Cancel => "Cancel the trade".into(),
        }
    }

    pub(super) fn events(&self, outcome: &Outcome) -> Vec<ReplayedEvent> {
        let ledger = &outcome.ledger;
        let entered =
            ledger.arrivals.contains(&self.player).then(|| ("enter", "Entered the zone".into()));
        let mut told: Vec<_> = entered
            .into_iter()
            .chain(outcome.events.iter().filter_map(|it| self.event(it)))
            .collect();
        let is_explained = told.iter().any(|(kind, _)| matches!(*kind, "enter" | "respawn"));
        let jump = outcome
            .changes
            .iter()
            .find(|it| it.id == self.player && it.teleported && !is_explained);
        let landed = jump.and_then(|it| it.body).map(|it| place(it.position));
        told.extend(landed.map(|at| ("teleport", format!("Teleported to {at}"))));
        told.extend(
            ledger.transfers.iter().filter_map(|it| Some(("transfer", self.transfer(it)?))),
        );
        for character in ledger.departures.iter().filter(|it| it.id == self.player) {
            let content = self.world.content();
            let map = content.map_of(&character.zone).and_then(|it| content.maps.get(it));
            let elsewhere = map.filter(|_| character.zone != self.world.head().zone);
            told.push((
                "leave",
                elsewhere.map_or("Logged out".into(), |it| format!("Left for {}", it.name)),
            ));
        }
        told.into_iter().map(|(r#type, text)| ReplayedEvent { r#type, text }).collect()
    }

    fn event(&self, event: &Event) -> Option<(&'static str, String)> {
        let is_player = |id: &EntityId| *id == self.player;
        let quest = |id| self.world.content().quests.get(id).map(|it| &it.name);
        Some(match event {
            Event::Damage { source, target, amount, .. } if is_player(target) => {
                ("damage", format!("Took {amount} damage from {}", self.name(*source)))
            }
            Event::Damage { source, target, amount, .. } if is_player(source) => {
                ("damage", format!("Did {amount} damage to {}", self.name(*target)))
            }
            Event::HitAsSeen { source, target, skill, seen_at, stood_at, lag_ms, .. }
                if is_player(source) || is_player(target) =>
            {
                let [source, target] = [source, target].map(|it| self.name(*it));
                let (skill, seen_at, stood_at) =
                    (self.skill(skill), place(*seen_at), place(*stood_at));
                (
                    "hit",
                    format!(
                        "{skill} of {source} hit {target} at {seen_at}, as seen {lag_ms} ms late. By then {target} was at {stood_at}"
                    ),
                )
            }
            Event::CastInterrupted { source, skill, reason } if is_player(source) => (
                "cast",
                format!(
                    "{} was interrupted: {}",
                    self.skill(skill),
                    reason.code().replace('_', " ")
                ),
            ),
            Event::Heal { source, target, amount } if is_player(target) => {
                ("heal", format!("Healed for {amount} by {}", self.name(*source)))
            }
            Event::Death { victim, killer } if is_player(victim) => {
                ("death", format!("Killed by {}", self.name(*killer)))
            }
            Event::Death { victim, killer } if is_player(killer) => {
                ("death", format!("Killed {}", self.name(*victim)))
            }
            Event::Respawn { player, position } if is_player(player) => {
                ("respawn", format!("Rose again at {}", place(*position)))
            }
            Event::LevelUp { player, level } if is_player(player) => {
                ("level_up", format!("Reached level {level}"))
            }
            Event::QuestStarted { player, quest: id } if is_player(player) => {
                ("quest", format!("Began the quest {}", quest(id)?))
            }
            Event::QuestCompleted { player, quest: id } if is_player(player) => {
                ("quest", format!("Completed the quest {}", quest(id)?))
            }
            Event::TradeEnded { player, partner, reason } if is_player(player) => {
                let reason = reason.code().replace('_', " ");
                ("trade", format!("Trade with {} ended: {reason}", self.name(*partner)))
            }
            _ => return None,
        })
    }

    fn transfer(&self, Transfer { good, quantity, from, to, cause }: &Transfer) -> Option<String> {
        let [from, to] = [from, to].map(|place| place.map(|it| it.holder));
        let (verb, preposition, other) = match [from, to].map(|it| it == Some(self.player)) {
            [true, false] => ("Gave up", "to", to),
            [false, true] => ("Got", "from", from),
            _ => return None,
        };
        let other =
            other.filter(|it| it.is_player()).map(|it| format!(" {preposition} {}", self.name(it)));
        let (good, cause) =
            (good_name(self.world.content(), good), cause_code(*cause).replace('_', " "));
        Some(format!("{verb} {quantity} {good}{} ({cause})", other.unwrap_or_default()))
    }
}
