//! The server's own tokens. The store has only their hashes.

use crate::server::random_bytes;
use truetick_store::accounts::TokenHash;

pub(in crate::server) struct SessionToken(pub String);

impl SessionToken {
    pub(in crate::server) fn new() -> anyhow::Result<Self> {
        Ok(Self(blake3::Hash::from_bytes(random_bytes()?).to_string()))
    }

    pub(in crate::server) fn hash(&self) -> TokenHash {
        blake3::derive_key("truetick session token", self.0.as_bytes())
    }

    /// Tells one of a player's tokens from the others.
    pub(in crate::server) fn mark(hash: &TokenHash) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|index| hash[index]))
    }
}
