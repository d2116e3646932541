//! Logins, many to a transaction.

use super::TokenHash;
use crate::contract::Admission;
use crate::database::moderation::Standing;
use crate::database::rows::admit;
use crate::database::{Database, params};
use crate::error::Result;
use truetick_sim::EntityId;

pub enum Credential {
    NewGuest {
        token: TokenHash,
        name: String,
    },
    Token(TokenHash),
    /// The claims of a JWT that has been verified.
    Identity {
        issuer: String,
        subject: String,
        name: String,
    },
}

#[derive(Debug, PartialEq)]
pub struct Entrant {
    pub player: EntityId,
    pub name: String,
    pub is_guest: bool,
    pub standing: Standing,
}

impl Database {
    /// `None` for a token that is not valid. Each guest's token then lasts until `guests_until`.
    pub fn let_in(
        &mut self,
        credentials: &[Credential],
        now: u64,
        guests_until: u64,
    ) -> Result<Vec<Option<Entrant>>> {
        self.write(|db| credentials.iter().map(|it| db.let_one_in(it, now, guests_until)).collect())
    }

    fn let_one_in(
        &mut self,
        credential: &Credential,
        now: u64,
        guests_until: u64,
    ) -> Result<Option<Entrant>> {
        let (player, name, is_guest) = match credential {
            Credential::NewGuest { token, name } => {
                let guest = Admission::NewGuest { token_hash: *token, name: name.clone() };
                return Ok(admit(self, &guest, now, guests_until)?.map(|it| Entrant {
                    player: it.player,
                    name: it.name,
                    is_guest: true,
                    standing: Standing::default(),
                }));
            }
            &Credential::Token(token_hash) => {
                match admit(self, &Admission::Returning { token_hash }, now, guests_until)? {
                    Some(guest) => (guest.player, guest.name, true),
                    None => match self.holder(&token_hash, now)? {
                        Some(holder) => (holder.player, holder.name, false),
                        None => return Ok(None),
                    },
                }
            }
            Credential::Identity { issuer, subject, name } => {
                let Some((player, name)) = self.identify(issuer, subject, name)? else {
                    return Ok(None);
                };
                (player, name, false)
            }
        };
        Ok(Some(Entrant { player, name, is_guest, standing: self.standing(player)? }))
    }

    /// Makes a character for one who comes for the first time.
    fn identify(
        &mut self,
        issuer: &str,
        subject: &str,
        name: &str,
    ) -> Result<Option<(EntityId, String)>> {
        let look_up = |db: &mut Self| {
            let sql = "SELECT id, name FROM identities JOIN characters ON id = character
                       WHERE issuer = $1 AND subject = $2";
            db.one(sql, params![issuer, subject], |row| Ok((row.get(0)?, row.get(1)?)))
        };
        if let Some(known) = look_up(self)? {
            return Ok(Some(known));
        }
        let player = self.create_character(name)?;
        let sql = "INSERT INTO identities VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        if self.run(sql, params![issuer, subject, player])? == 1 {
            return Ok(Some((player, name.into())));
        }
        // Another node was quicker.
        self.delete_character(player)?;
        look_up(self)
    }
}
