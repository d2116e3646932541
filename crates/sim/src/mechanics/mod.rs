//! One module for each mechanic.

pub(crate) mod chronicle;
pub(crate) mod commands;
pub(crate) mod damage;
pub(crate) mod death;
pub(crate) mod dialogue;
pub(crate) mod gathering;
pub(crate) mod holdings;
pub(crate) mod inventory;
pub(crate) mod levels;
pub(crate) mod loot;
pub(crate) mod monsters;
pub(crate) mod movement;
pub(crate) mod parties;
pub(crate) mod population;
pub(crate) mod portals;
pub(crate) mod presence;
pub(crate) mod quests;
pub(crate) mod reach;
pub(crate) mod replacements;
pub(crate) mod shops;
pub(crate) mod skills;
pub(crate) mod sky;
pub(crate) mod stock;
pub(crate) mod trade;
pub(crate) mod vitals;
