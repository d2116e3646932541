//! Scripts in Rhai. A hook runs after whatever set it off, and applies whole or not at all.
//! A script has no state of its own: all that it keeps is in entities' [`Notes`].

mod actions;
mod compile;
mod engine;
mod entry;
pub(crate) mod hooks;
pub(crate) mod intents;
pub(crate) mod notes;
mod ordering;
mod queries;
mod session;
mod value;

pub use compile::{IdKind, ScriptOutline, ScriptProblem, check_script};
pub use engine::script_vocabulary;
pub use hooks::ScriptLine;
pub use notes::{Notes, Timer};
pub use value::Value;
