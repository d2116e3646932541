//! The contracts, as the test in `contracts.rs` has written them.

pub(super) const OPENAPI: &[u8] = include_bytes!("../../contracts/openapi.json");
pub(super) const ASYNCAPI: &[u8] = include_bytes!("../../contracts/asyncapi.json");
