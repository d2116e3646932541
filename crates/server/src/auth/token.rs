//! The server's own tokens. The store has only their hashes.

use truetick_host::system::random_bytes;
use truetick_store::accounts::TokenHash;

pub(crate) struct SessionToken(pub String);

impl SessionToken {
    pub(crate) fn new() -> anyhow::Result<Self> {
        Ok(Self(blake3::Hash::from_bytes(random_bytes()?).to_string()))
    }

    pub(crate) fn hash(&self) -> TokenHash {
        blake3::derive_key("truetick session token", self.0.as_bytes())
    }
}
