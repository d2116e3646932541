//! Why an intent did nothing.

use serde::{Deserialize, Serialize};

macro_rules! refusals {
    ($($variant:ident => $code:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Refusal {
            OnCooldown { remaining_ticks: u32 },
            $($variant,)*
        }

        impl Refusal {
            /// Every code, for the documentation's sake.
            pub const CODES: &[&str] = &["on_cooldown", $($code,)*];

            /// Clients branch on these, so none ever changes.
            pub fn code(self) -> &'static str {
                match self {
                    Self::OnCooldown { .. } => "on_cooldown",
                    $(Self::$variant => $code,)*
                }
            }
        }
    };
}

refusals! {
    NotInWorld => "not_in_world",
    WrongZone => "wrong_zone",
    Dead => "dead",
    ImplausiblePosition => "implausible_position",
    OutOfBounds => "out_of_bounds",
    InvalidTarget => "invalid_target",
    OutOfRange => "out_of_range",
    NoLineOfSight => "no_line_of_sight",
    SafeArea => "safe_area",
    UnknownSkill => "unknown_skill",
    NotEnoughMana => "not_enough_mana",
    Depleted => "depleted",
    LootReserved => "loot_reserved",
    TooManyDrops => "too_many_drops",
    UnknownItem => "unknown_item",
    InvalidQuantity => "invalid_quantity",
    InvalidSlot => "invalid_slot",
    NotEquippable => "not_equippable",
    NotUsable => "not_usable",
    LevelTooLow => "level_too_low",
    BagFull => "bag_full",
    PurseFull => "purse_full",
    NotEnoughGold => "not_enough_gold",
    NotEnoughItems => "not_enough_items",
    NotTraded => "not_traded",
    OutOfStock => "out_of_stock",
    PriceChanged => "price_changed",
}
