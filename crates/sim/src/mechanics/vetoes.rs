//! Scripts that may refuse something before it happens. One that fails refuses too.

use crate::geometry::Pos;
use crate::hook_table::Hook;
use crate::ids::{EntityId, HeldStack, SkillId};
use crate::input::{Action, Aim, Handling, Interaction, ItemRef, TradeStep};
use crate::refusal::Refusal;
use crate::sorted::VecMap;
use crate::value::Value;
use crate::world::World;

/// Costs nothing in a world whose scripts do not have the hook.
pub(crate) fn ask(
    world: &mut World,
    hook: Hook,
    actor: Option<EntityId>,
    arguments: impl FnOnce(&World) -> Vec<Value>,
) -> Result<(), Refusal> {
    if !world.scripts.is_heard(hook) {
        return Ok(());
    }
    let (arguments, payer) = (arguments(world), actor.filter(|it| it.is_player()));
    (0..world.scripts.listeners(hook).len()).try_for_each(|index| {
        let entry = world.scripts.listeners(hook)[index].clone();
        (world.consult)(world, &entry, payer, &arguments).map(drop)
    })
}

/// Any entity or stack in it is one that the actor may name.
pub(crate) fn before_action(
    world: &mut World,
    actor: EntityId,
    action: &Action,
) -> Result<(), Refusal> {
    ask(world, Hook::BeforeAction, Some(actor), |world| {
        let mut described = Described { world, actor, members: VecMap::new() };
        let kind = described.action(action);
        described.add("type", Value::text(kind));
        vec![Value::Entity(actor), Value::Map(described.members)]
    })
}

/// The members of `action`, for `check` to know.
pub(crate) const ACTION_MEMBERS: [&str; 10] =
    ["type", "target", "x", "y", "skill", "item", "stack", "quantity", "name", "arguments"];

/// What `action.type` can be.
pub const ACTION_TYPES: [&str; 19] = [
    "move",
    "skill",
    "talk",
    "gather",
    "pickup",
    "use",
    "choose",
    "browse",
    "buy",
    "sell",
    "equip",
    "unequip",
    "rearrange",
    "drop",
    "consume",
    "trade",
    "cancel_trade",
    "custom",
    "close_panel",
];

struct Described<'a> {
    world: &'a World,
    actor: EntityId,
    members: VecMap<String, Value>,
}

impl Described<'_> {
    fn add(&mut self, key: &str, value: Value) {
        self.members.insert(key.into(), value);
    }

    fn place(&mut self, at: Pos) {
        self.add("x", Value::Int(at.cell().x.into()));
        self.add("y", Value::Int(at.cell().y.into()));
    }

    fn target(&mut self, id: EntityId) {
        self.add("target", Value::Entity(super::reach::as_seen_by(self.world, self.actor, id)));
    }

    fn item(&mut self, item: &ItemRef) {
        let carried =
            self.world.detail(self.actor).and_then(|it| it.stacks().find(|it| item.matches(it)));
        if let Some(stack) = carried {
            self.add("item", Value::text(&stack.item));
            self.add("stack", Value::Stack(HeldStack { holder: self.actor, id: stack.id }));
        } else if let ItemRef::Template(item) = item {
            self.add("item", Value::text(item));
        }
    }

    fn skill(&mut self, skill: &SkillId, aim: Aim) -> &'static str {
        self.add("skill", Value::text(skill));
        match aim {
            Aim::Entity(target) => self.target(target),
            Aim::Position(at) => self.place(at),
            Aim::Nowhere => {}
        }
        "skill"
    }

    fn action(&mut self, action: &Action) -> &'static str {
        match action {
            Action::Move { target, .. } => {
                self.place(*target);
                "move"
            }
            Action::Attack { target, skill } => {
                let basic = &self.world.content.player.basic_attack;
                self.skill(skill.as_ref().unwrap_or(basic), Aim::Entity(*target))
            }
            Action::UseSkill { skill, aim } => self.skill(skill, *aim),
            Action::Interact { target, how } => {
                self.target(*target);
                self.interaction(how)
            }
            Action::Inventory { item, how } => {
                self.item(item);
                match how {
                    Handling::Equip => "equip",
                    Handling::Unequip { .. } => "unequip",
                    Handling::Move { .. } => "rearrange",
                    Handling::Drop { .. } => "drop",
                    Handling::Use => "consume",
                }
            }
            Action::Custom { name, arguments } => {
                self.add("name", Value::text(name));
                self.add("arguments", Value::Map(arguments.clone()));
                "custom"
            }
            Action::Trade(step) => {
                if let TradeStep::Invite { target } | TradeStep::Accept { inviter: target } = step {
                    self.target(*target);
                }
                if matches!(step, TradeStep::Cancel | TradeStep::Decline { .. }) {
                    "cancel_trade"
                } else {
                    "trade"
                }
            }
            Action::ClosePanel => "close_panel",
        }
    }

    fn interaction(&mut self, how: &Interaction) -> &'static str {
        let (kind, item, quantity) = match how {
            Interaction::Buy { item, quantity, .. } => {
                ("buy", ItemRef::Template(item.clone()), quantity)
            }
            Interaction::Sell { item, quantity, .. } => ("sell", item.clone(), quantity),
            Interaction::Browse => return "browse",
            _ => return how.kind(),
        };
        self.item(&item);
        self.add("quantity", Value::Int(*quantity));
        kind
    }
}
