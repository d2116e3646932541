//! The sim's events as messages, and who may see each.

use crate::describe::{amounts, per_second, stack_with_data};
use crate::intents::position;
use truetick_protocol::{self as wire, ServerMessage};
use truetick_sim::{EntityId, Event, Quote};

#[derive(Clone, Copy)]
pub(crate) enum Audience {
    /// Whoever sees either of these.
    Seeing([EntityId; 2]),
    /// Whoever else sees this player.
    OthersSeeing(EntityId),
    /// Relay clients that see this player.
    RelaySeeing(EntityId),
    Only(EntityId),
    Everyone,
}

impl Audience {
    pub(crate) fn seeing(id: EntityId) -> Self {
        Self::Seeing([id, EntityId::NOBODY])
    }

    /// Whoever sees one of these is told.
    pub(crate) fn subjects(self) -> [EntityId; 2] {
        match self {
            Self::Seeing(subjects) => subjects,
            Self::OthersSeeing(id) | Self::RelaySeeing(id) => [id, EntityId::NOBODY],
            Self::Only(_) | Self::Everyone => [EntityId::NOBODY; 2],
        }
    }
}

/// Of a chat message.
pub(crate) fn speaker(event: &wire::Event) -> Option<EntityId> {
    if let wire::Event::Chat { player_id, .. } = event { player_id.parse().ok() } else { None }
}

fn offer(quote: &Quote) -> wire::ShopOffer {
    let Quote { price, sell_price, stock, .. } = *quote;
    wire::ShopOffer { item_id: quote.item.to_string(), price, sell_price, stock }
}

/// `None` for what no client is told.
pub(crate) fn for_event(tick_id: u64, event: &Event) -> Option<(Audience, ServerMessage)> {
    use wire::Event as Wire;
    let (audience, payload) = match event.clone() {
        Event::Joined { player, name, position: at } => {
            let payload =
                wire::PlayerJoin { player_id: player.to_string(), name, position: position(at) };
            return Some((
                Audience::OthersSeeing(player),
                ServerMessage::PlayerJoin { tick_id, payload },
            ));
        }
        Event::Left { player } | Event::TookPortal { player } => {
            let reason =
                if matches!(event, Event::Left { .. }) { "disconnected" } else { "portal" };
            let payload =
                wire::PlayerLeave { player_id: player.to_string(), reason: reason.into() };
            return Some((
                Audience::OthersSeeing(player),
                ServerMessage::PlayerLeave { tick_id, payload },
            ));
        }
        Event::Damage { source, target, amount, critical, kind } => (
            Audience::Seeing([source, target]),
            Wire::Damage {
                source_id: source.to_string(),
                target_id: target.to_string(),
                damage: amount,
                is_crit: critical,
                damage_type: kind,
            },
        ),
        Event::Heal { source, target, amount } => (
            Audience::seeing(target),
            Wire::Heal { source_id: source.to_string(), target_id: target.to_string(), amount },
        ),
        Event::Death { victim, killer } => (
            Audience::Seeing([victim, killer]),
            Wire::Death { target_id: victim.to_string(), killer_id: killer.to_string() },
        ),
        Event::Respawn { player, position: at } => (
            Audience::seeing(player),
            Wire::Respawn { player_id: player.to_string(), position: position(at) },
        ),
        Event::LevelUp { player, level } => {
            (Audience::seeing(player), Wire::LevelUp { player_id: player.to_string(), level })
        }
        Event::LootDrop { loot, items, position: at } => (
            Audience::seeing(loot),
            Wire::LootDrop {
                loot_id: loot.to_string(),
                items: amounts(&items),
                position: position(at),
            },
        ),
        Event::Received { player, item, quantity } => (
            Audience::Only(player),
            Wire::ItemReceived(wire::ItemAmount { id: item.to_string(), quantity }),
        ),
        Event::Dialogue { player, speaker, name, text, choices } => (
            Audience::Only(player),
            Wire::Dialogue { npc_id: speaker.to_string(), name, text, choices },
        ),
        Event::Custom { subject, is_private, name, data } => (
            if is_private { Audience::Only(subject) } else { Audience::seeing(subject) },
            Wire::Custom { entity_id: subject.to_string(), name, data: crate::values::json(&data) },
        ),
        Event::Offers { player, keeper, name, offers } => (
            Audience::Only(player),
            Wire::Shop {
                npc_id: keeper.to_string(),
                name,
                offers: offers.iter().map(offer).collect(),
            },
        ),
        Event::Secondhand { player, keeper, offers } => {
            let offer =
                |(stack, price)| wire::SecondhandOffer { stack: stack_with_data(&stack), price };
            let offers = offers.into_iter().map(offer).collect();
            (Audience::Only(player), Wire::Secondhand { npc_id: keeper.to_string(), offers })
        }
        Event::Stopped { player, reason } => {
            (Audience::Only(player), Wire::Stopped { reason: reason.code().into() })
        }
        Event::TradeEnded { player, partner, reason } => (
            Audience::Only(player),
            Wire::TradeEnded { partner_id: partner.to_string(), reason: reason.code().into() },
        ),
        Event::QuestStarted { player, quest } => {
            (Audience::Only(player), Wire::QuestStarted { quest_id: quest.to_string() })
        }
        Event::QuestProgress { player, quest, objective, current, target } => (
            Audience::Only(player),
            Wire::QuestProgress {
                quest_id: quest.to_string(),
                objective_index: objective,
                current,
                target,
            },
        ),
        Event::QuestCompleted { player, quest } => {
            (Audience::Only(player), Wire::QuestCompleted { quest_id: quest.to_string() })
        }
        Event::SkillReleased { source, skill, from, toward } => (
            Audience::seeing(source),
            Wire::SkillReleased {
                source_id: source.to_string(),
                skill_id: skill.to_string(),
                from: position(from),
                target: position(toward),
            },
        ),
        Event::CastInterrupted { source, skill, reason } => (
            Audience::seeing(source),
            Wire::CastInterrupted {
                source_id: source.to_string(),
                skill_id: skill.to_string(),
                reason: reason.code().into(),
            },
        ),
        Event::ProjectileLaunched { id, source, skill, from, to } => {
            let mut launch = wire::Launch::default();
            (launch.projectile_id, launch.source_id) = (id.to_string(), source.to_string());
            (launch.skill_id, launch.from, launch.to) =
                (skill.to_string(), position(from), position(to));
            (Audience::seeing(source), Wire::ProjectileLaunched(launch))
        }
        Event::ProjectileEnded { id, source, position: at, target } => (
            Audience::Seeing([source, target.unwrap_or(EntityId::NOBODY)]),
            Wire::ProjectileEnded {
                projectile_id: id.to_string(),
                position: position(at),
                target_id: target.map(|it| it.to_string()),
            },
        ),
        Event::Shoved { id, order } => (
            Audience::seeing(id),
            Wire::Shoved {
                entity_id: id.to_string(),
                target: position(order.target),
                speed: per_second(order.speed),
            },
        ),
        Event::HitAsSeen { .. } => return None,
    };
    Some((audience, ServerMessage::Event { tick_id, payload }))
}
