//! Deletes guests whom nobody can play any more, and tokens that have run out.

use crate::contract::MessageStore;
use crate::database::connection::Database;
use crate::database::value::{pair, params};
use crate::error::{Error, Result};
use crate::format::decode_character;

use truetick_sim::{Address, EntityId};

/// Few, since a tick's commit may be waiting for this transaction.
const GUESTS_AT_A_TIME: usize = 64;
const TOKENS_AT_A_TIME: usize = 512;

impl Database {
    /// Whoever is in a zone has not stayed away, however long ago the login was. The times are by
    /// the running clock.
    pub fn note_who_is_online(&mut self, now: u64, guests_until: u64) -> Result<()> {
        const ONLINE: &str = "character IN (SELECT id FROM characters WHERE zone IS NOT NULL)";
        let sql = format!(
            "UPDATE tokens SET expires_at = $1 WHERE is_guest = 1 AND is_revoked = 0 AND {ONLINE}"
        );
        self.run(&sql, params![guests_until])?;
        self.run(&format!("UPDATE last_seen SET seconds = $1 WHERE {ONLINE}"), params![now])
            .map(drop)
    }

    /// Deletes some accounts' tokens that expired before that time, and returns how many.
    pub fn forget_tokens(&mut self, expired_before: u64) -> Result<u64> {
        let sql = "DELETE FROM tokens WHERE hash IN
                   (SELECT hash FROM tokens WHERE is_guest = 0 AND expires_at < $1 LIMIT $2)";
        self.run(sql, params![expired_before, TOKENS_AT_A_TIME])
    }

    /// Deletes some offline guests whose tokens expired before that time of the running clock, and
    /// returns how many. What they held counts as destroyed, and their messages go back.
    pub fn expire_guests(&mut self, expired_before: u64) -> Result<u64> {
        self.write(|db| {
            db.lock_balances()?;
            let sql = "SELECT id, state FROM tokens JOIN characters ON id = character
                       WHERE is_guest = 1 AND expires_at < $1 AND zone IS NULL LIMIT $2 FOR UPDATE";
            let guests: Vec<(EntityId, Option<Vec<u8>>)> =
                db.all(sql, params![expired_before, GUESTS_AT_A_TIME], pair)?;
            let count = guests.len() as u64;
            for (id, state) in guests {
                match state.map(|bytes| decode_character(id, &bytes)).transpose() {
                    Ok(character) => {
                        db.write_off(
                            id,
                            character.map(|it| it.player.holdings()).unwrap_or_default(),
                        )?;
                        db.delete_character(id)?;
                        db.turn_back(&Address::Character(id), true)?;
                    }
                    Err(error @ Error::Damaged(_)) => {
                        tracing::error!("{id} has expired, and its row is kept: {error}");
                        db.run("DELETE FROM tokens WHERE character = $1", params![id])?;
                    }
                    Err(error) => return Err(error),
                }
            }
            Ok(count)
        })
    }
}
