//! What only a character's own player is told.

use crate::describe::{amounts, per_second};
use crate::values;
use truetick_protocol::{self as wire, Own, PanelElement};
use truetick_sim::content::{Content, Visibility};
use truetick_sim::*;
use truetick_sim::{VecMap, VecSet};

fn quest(content: &Content, id: &QuestId, state: &QuestState) -> Option<wire::QuestEntry> {
    let progress = state.progress.iter().copied().chain(std::iter::repeat(0));
    let objectives = content.quests.get(id)?.objectives.iter().zip(progress);
    let objectives: Vec<_> = objectives
        .map(|(it, current)| wire::ObjectiveProgress {
            current: current.min(it.target()),
            target: it.target(),
        })
        .collect();
    let status = match objectives.iter().all(|it| it.current == it.target) {
        _ if state.completed => "completed",
        true => "ready",
        false => "active",
    };
    Some(wire::QuestEntry { quest_id: id.to_string(), status: status.into(), objectives })
}

fn offer(offer: &Offer) -> wire::TradeOffer {
    let offered = |Offered { stack, quantity }: &Offered| wire::OfferedStack {
        item_id: stack.id.to_string(),
        template_id: stack.item.to_string(),
        quantity: *quantity,
    };
    let items = offer.stacks.iter().map(offered).collect();
    wire::TradeOffer { items, gold: offer.gold, confirmed: offer.is_confirmed }
}

fn invitation(
    Invitation { from, name, expires_at }: &Invitation,
    clock: ZoneClock,
) -> wire::TradeInvitation {
    let (player_id, name) = (from.to_string(), name.clone());
    wire::TradeInvitation { player_id, name, expires_at: clock.tick_of(*expires_at).0 }
}

fn slots(stacks: &VecMap<u16, Stack>) -> Vec<wire::InventoryStack> {
    let slot = |(slot, stack): (&u16, &Stack)| wire::InventoryStack {
        slot: *slot,
        item_id: stack.id.to_string(),
        template_id: stack.item.to_string(),
        quantity: stack.quantity,
    };
    stacks.iter().map(slot).collect()
}

fn click(Click { intent, arguments }: &Click) -> wire::PanelClick {
    wire::PanelClick { intent: intent.clone(), arguments: values::object(arguments) }
}

fn element(element: &Element) -> PanelElement {
    match element.clone() {
        Element::Heading(text) => PanelElement::Heading { text },
        Element::Text(text) => PanelElement::Text { text },
        Element::List(lines) => PanelElement::List { lines },
        Element::Picture { sprite, label } => PanelElement::Picture { sprite, label },
        Element::Field { name, label, value } => {
            PanelElement::Field { name, label, value: values::json(&value) }
        }
        Element::Button { label, click: sent, is_enabled } => {
            PanelElement::Button { label, click: click(&sent), enabled: is_enabled }
        }
        Element::Slots { label, count, stacks, click: sent, .. } => PanelElement::Slots {
            label,
            count,
            stacks: slots(&stacks),
            click: sent.as_ref().map(click),
        },
    }
}

fn panel(Panel { name, title, rows, .. }: &Panel) -> wire::Panel {
    let mut panel = wire::Panel::default();
    (panel.name, panel.title) = (name.clone(), title.clone());
    panel.rows = rows.iter().map(|row| row.iter().map(element).collect()).collect();
    panel
}

/// What has come by message, and waits for room.
fn waiting(content: &Content, player: &Player) -> Vec<(ItemId, u64)> {
    let holdings = player.containers.get(Container::WAITING).map(Container::holdings);
    let named = |(good, quantity)| match good {
        Good::Gold => (content.rules.currency.clone(), quantity),
        Good::Item(item) => (item, quantity),
    };
    holdings.into_iter().flatten().map(named).collect()
}

/// Of every stack that the player is shown.
fn add_particulars(own: &mut Own, content: &Content, player: &Player) {
    let offered = player.trading.open.iter().flat_map(|it| &it.theirs.stacks).map(|it| &it.stack);
    let in_panel =
        player.panel.iter().flat_map(|it| it.slots()).flat_map(|(_, stacks)| stacks.values());
    let mut bound = VecSet::new();
    for stack in player.bag.values().chain(player.equipment.values()).chain(offered).chain(in_panel)
    {
        if !stack.data.values().is_empty() {
            own.item_data
                .get_or_insert_default()
                .insert(stack.id.to_string(), values::object(stack.data.values()));
        }
        bound.extend(stack.is_bound(content).then_some(stack.id));
    }
    own.bound_items = (!bound.is_empty()).then(|| bound.iter().map(StackId::to_string).collect());
}

pub fn own(content: &Content, player: &Player, clock: ZoneClock) -> Own {
    let mut own = Own::default();
    own.inventory = slots(&player.bag);
    let worn = |(slot, stack): (&EquipSlot, &Stack)| {
        (
            slot.to_string(),
            wire::WornItem { item_id: stack.id.to_string(), template_id: stack.item.to_string() },
        )
    };
    own.equipment = player.equipment.iter().map(worn).collect();
    (own.gold, own.experience) = (player.gold, player.experience);
    own.cooldowns = player
        .fighter
        .cooldowns
        .iter()
        .map(|(id, ready)| (id.to_string(), clock.tick_of(*ready).0))
        .collect();
    own.quests = player.quests.iter().filter_map(|(id, state)| quest(content, id, state)).collect();
    own.skills = player.known_skills(&content.player).map(SkillId::to_string).collect();
    let displaced = player.displaced.iter().map(|it| (&it.item, it.quantity));
    let owed = player.owed.iter().map(|it| (&it.item, it.quantity)).chain(displaced);
    let owed: Vec<_> = owed.map(|(item, quantity)| (item.clone(), quantity.into())).collect();
    own.owed = amounts(&[owed, waiting(content, player)].concat());
    own.fields = values::fields(content, &player.notes, Visibility::Private);
    let Trading { open, invitations, revision } = &player.trading;
    own.trade = open.as_ref().map(|trade| wire::OpenTrade {
        partner_id: trade.partner.to_string(),
        partner_name: trade.partner_name.clone(),
        revision: *revision,
        mine: offer(&trade.mine),
        theirs: offer(&trade.theirs),
        expires_at: clock.tick_of(trade.expires_at).0,
    });
    own.trade_invitations = (!invitations.is_empty())
        .then(|| invitations.iter().map(|it| invitation(it, clock)).collect());
    own.panel = player.panel.as_deref().map(panel);
    add_particulars(&mut own, content, player);
    let stats = &player.fighter.stats;
    own.custom_stats = (!stats.own.is_empty())
        .then(|| stats.own.iter().map(|(id, it)| (id.to_string(), *it)).collect());
    (own.stats.power, own.stats.armour) = (stats.power, stats.armour);
    (own.stats.crit_percent, own.stats.move_speed) = (stats.crit_percent, per_second(stats.speed));
    own
}
