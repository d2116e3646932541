//! The town: people who live by their needs, the buildings they visit, and their councils.

pub(crate) mod council;
pub(crate) mod directory;
pub(crate) mod errands;
pub(crate) mod founding;
mod names;
mod needs;
mod person;
mod walking;

pub use council::Council;
pub use person::{Activity, Errand, Person};
