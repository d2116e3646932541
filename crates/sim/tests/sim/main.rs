//! The rules, through the crate's public API.

mod fighting;
mod gathering;
mod harness;
mod histories;
mod inventory;
mod loot;
mod monsters;
mod patches;
mod presence;
mod quests;
mod refusals;
mod remembering;
mod scripts;
mod shops;
mod sky;
mod town;
mod walking;
mod wishes;
