//! A zone with its connections.

mod census;
mod notices;
mod round;
mod seating;
mod withholding;

pub use census::{Census, ConnectedPlayer, Marker};
pub use round::{Stepped, Zone};
pub use seating::{FULL, NOT_LOADED, OVERLOADED, REPLACED, home_zone};
pub use withholding::blocked_by_player;
