//! Carries out what `truetick-node` decides, with sockets, threads and a database, and encodes the
//! Life stream. All that the server does in every tick is here or below, since the release profile
//! does not optimise the crates above. Internal to the server: not a stable API.

mod allocator;
mod bundles;
mod clock;
mod db_pool;
mod effects;
mod encryption;
mod handle;
pub mod life;
mod metrics;
mod scheduler;
mod socket;
pub mod system;
mod tasks;
mod transport;

pub use allocator::keep_returning_memory;
pub use bundles::Bundles;
pub use clock::Clock;
pub use db_pool::DbPool;
pub use effects::Services;
pub use encryption::Encryption;
pub use handle::NodeHandle;
pub use metrics::{Counted, Metrics};
pub use scheduler::Scheduler;
pub use socket::{Socket, SocketObserver, Upgraded};
pub use tasks::{SendToNodes, Subscriber};
