//! Logins, many to a transaction.

use crate::accounts::{Credential, LoggedIn, LoginRules, Now, TokenHash};
use crate::contract::BlockStore;
use crate::database::connection::Database;
use crate::database::value::{pair, params};
use crate::error::Result;
use truetick_sim::EntityId;

/// With its name.
type Character = (EntityId, String);

impl Database {
    /// `None` for a token that is not valid. Each guest's token is renewed.
    pub fn log_in(
        &mut self,
        credentials: &[Credential],
        now: Now,
        rules: LoginRules,
    ) -> Result<Vec<Option<LoggedIn>>> {
        self.write(|db| {
            if rules.has_unique_names {
                db.lock_names()?;
            }
            credentials.iter().map(|it| db.log_one_in(it, now, rules)).collect()
        })
    }

    fn log_one_in(
        &mut self,
        credential: &Credential,
        now: Now,
        rules: LoginRules,
    ) -> Result<Option<LoggedIn>> {
        let guests_until = now.running + rules.guest_seconds;
        let (found, is_guest) = match credential {
            Credential::NewGuest { token, name } => {
                let (player, name) = self.new_character(name, rules)?;
                let sql = "INSERT INTO tokens VALUES ($1, $2, $3, 1, 0)";
                self.run(sql, params![token, player, guests_until])?;
                (Some((player, name)), true)
            }
            Credential::Token(token) => match self.renew_guest(token, now, guests_until)? {
                Some(guest) => (Some(guest), true),
                None => (self.holder(token, now)?.map(|it| (it.player, it.name)), false),
            },
            Credential::Identity { issuer, subject, name } => {
                (self.identify(issuer, subject, name, rules)?, false)
            }
        };
        let Some((player, name)) = found else { return Ok(None) };
        let sql = "INSERT INTO last_seen VALUES ($1, $2, 1) ON CONFLICT (character)
                   DO UPDATE SET seconds = $2, logins = last_seen.logins + 1 RETURNING logins";
        let number = self.one(sql, params![player, now.running], |row| row.get(0))?.unwrap_or(0);
        let (standing, blocked) = match credential {
            Credential::NewGuest { .. } => Default::default(),
            _ => (self.standing(player)?, self.blocked_by(player)?),
        };
        let blocked = blocked.into_iter().map(|(other, _)| other).collect();
        Ok(Some(LoggedIn { player, number, name, is_guest, standing, blocked }))
    }

    /// `None` unless it is a guest's valid token.
    fn renew_guest(
        &mut self,
        token: &TokenHash,
        now: Now,
        until: u64,
    ) -> Result<Option<Character>> {
        let sql = "UPDATE tokens SET expires_at = $1
                   WHERE hash = $2 AND expires_at > $3 AND is_guest = 1 AND is_revoked = 0
                   RETURNING character, (SELECT name FROM characters WHERE id = tokens.character)";
        self.one(sql, params![until, token, now.running], pair)
    }

    /// Makes a character for one who comes for the first time.
    fn identify(
        &mut self,
        issuer: &str,
        subject: &str,
        name: &str,
        rules: LoginRules,
    ) -> Result<Option<Character>> {
        let look_up = |db: &mut Self| {
            let sql = "SELECT id, name FROM identities JOIN characters ON id = character
                       WHERE issuer = $1 AND subject = $2";
            db.one(sql, params![issuer, subject], pair)
        };
        if let Some(known) = look_up(self)? {
            return Ok(Some(known));
        }
        let (player, name) = self.new_character(name, rules)?;
        let sql = "INSERT INTO identities VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        if self.run(sql, params![issuer, subject, player])? == 1 {
            return Ok(Some((player, name)));
        }
        // Another node was quicker.
        self.delete_character(player)?;
        look_up(self)
    }

    /// A socket cannot be asked for another name, so one that is taken gets a number.
    fn new_character(&mut self, name: &str, rules: LoginRules) -> Result<Character> {
        let player = self.create_character(name)?;
        let name =
            if rules.has_unique_names { self.make_name_unique(player, name)? } else { name.into() };
        Ok((player, name))
    }

    pub(super) fn delete_character(&mut self, player: EntityId) -> Result<()> {
        self.run("DELETE FROM characters WHERE id = $1", params![player]).map(drop)
    }
}
