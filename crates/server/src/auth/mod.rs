//! Who gets in: guests, passwords and JWTs, and the limits on each address. It keeps only throttles
//! and keys in memory, so any node can take any request.

mod address;
mod connections;
mod expiry;
mod jwks;
mod jwt;
mod jwt_crypto;
mod login_queue;
mod logins;
mod passwords;
mod refusal;
mod socket_metrics;
mod throttle;
mod token;

pub(crate) use address::Address;
pub(crate) use connections::{ConnectionPermit, Connections};
pub(crate) use jwt::Verifier;
pub use jwt_crypto::sign_jwt;
pub(crate) use logins::Auth;
pub(crate) use refusal::Refusal;
pub(crate) use socket_metrics::SocketMetrics;
pub(crate) use token::SessionToken;
