//! Bans, mutes, and the log of what moderators did.

use super::{Database, params};
use crate::error::Result;
use truetick_sim::EntityId;

/// Times are milliseconds since 1970, and one that has passed means nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standing {
    pub banned_until_ms: u64,
    pub ban_reason: String,
    pub muted_until_ms: u64,
}

impl Database {
    pub fn standing(&mut self, player: EntityId) -> Result<Standing> {
        let sql = "SELECT banned_until_ms, ban_reason, muted_until_ms FROM sanctions WHERE character = $1";
        let found = self.one(sql, params![player], |row| {
            Ok(Standing {
                banned_until_ms: row.get(0)?,
                ban_reason: row.get(1)?,
                muted_until_ms: row.get(2)?,
            })
        });
        found.map(Option::unwrap_or_default)
    }
}
