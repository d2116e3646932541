//! Who plays which character: guests, accounts with passwords, and other systems' players.
//! Times are seconds since 1970.

mod entry;
mod expiry;
mod tokens;

pub use entry::{Credential, Entrant};
pub use tokens::{Holder, MAX_TOKENS, NewToken, TokenHash};

use super::{Database, params};
use crate::error::{Error, Result};
use truetick_sim::EntityId;

#[derive(Clone)]
pub struct Account {
    pub player: EntityId,
    /// The character's.
    pub name: String,
    pub password_hash: String,
}

/// The character that a new account gets.
pub enum Registrant {
    New { name: String },
    Guest { token: TokenHash },
}

#[derive(Debug, PartialEq)]
pub enum Registered {
    As { player: EntityId, name: String },
    UsernameTaken,
    NotAGuest,
}

impl Database {
    pub fn account(&mut self, username: &str) -> Result<Option<Account>> {
        let sql = "SELECT character, name, password FROM accounts
                   JOIN characters ON id = character WHERE username = $1";
        self.one(sql, params![username], |row| {
            Ok(Account { player: row.get(0)?, name: row.get(1)?, password_hash: row.get(2)? })
        })
    }

    /// A guest's token is revoked.
    pub fn register(
        &mut self,
        who: &Registrant,
        username: &str,
        password_hash: &str,
        token: NewToken,
    ) -> Result<Registered> {
        self.write(|db| {
            let (player, name) = match who {
                Registrant::New { name } => (db.create_character(name)?, name.clone()),
                Registrant::Guest { token: guest } => match db.holder(guest, token.issued_at)? {
                    Some(Holder { player, name, username: None }) => (player, name),
                    _ => return Ok(Registered::NotAGuest),
                },
            };
            let sql = "INSERT INTO accounts VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
            if db.run(sql, params![username, player, password_hash])? == 0 {
                if let Registrant::New { .. } = who {
                    db.delete_character(player)?;
                }
                let is_taken = db.account(username)?.is_some();
                return Ok(if is_taken {
                    Registered::UsernameTaken
                } else {
                    Registered::NotAGuest
                });
            }
            db.replace_tokens(player, token)?;
            Ok(Registered::As { player, name })
        })
    }

    /// False if the password has changed since the account was read.
    pub fn open_session(&mut self, account: &Account, token: NewToken) -> Result<bool> {
        self.write(|db| {
            let sql = "SELECT 1 FROM accounts WHERE character = $1 AND password = $2 FOR UPDATE";
            let found = db.one(sql, params![account.player, &account.password_hash], |_| Ok(()))?;
            found.map(|()| db.issue_token(account.player, token)).transpose().map(|it| it.is_some())
        })
    }

    /// Revokes every earlier token. False if the password has changed since the account was read.
    pub fn change_password(
        &mut self,
        account: &Account,
        password_hash: &str,
        token: NewToken,
    ) -> Result<bool> {
        self.write(|db| {
            let sql = "UPDATE accounts SET password = $1 WHERE character = $2 AND password = $3";
            if db.run(sql, params![password_hash, account.player, &account.password_hash])? == 0 {
                return Ok(false);
            }
            db.replace_tokens(account.player, token).map(|()| true)
        })
    }

    pub(super) fn create_character(&mut self, name: &str) -> Result<EntityId> {
        let sql = "INSERT INTO characters (name) VALUES ($1) RETURNING id";
        self.one(sql, params![name], |row| row.get(0))?
            .ok_or_else(|| Error::Damaged("a new character got no id".into()))
    }

    fn delete_character(&mut self, player: EntityId) -> Result<()> {
        self.run("DELETE FROM characters WHERE id = $1", params![player]).map(drop)
    }
}
