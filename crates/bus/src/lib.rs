//! Carries messages between the nodes of a cluster. Internal to the server: not a stable API.

mod address;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod nats;
mod parts;

pub use nats::{Bus, Deliveries, Delivery};
