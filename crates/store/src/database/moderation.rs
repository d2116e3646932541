//! Bans, mutes, and the log of what moderators did, in SQL.

use super::connection::Database;
use super::value::{Row, containing, pair, params};
use crate::accounts::TokenHash;
use crate::contract::PlayerStore;
use crate::error::{Error, Result};
use crate::moderation::{AuditEntry, Begun, LoginKind, Profile, Sanction, Standing};
use std::collections::BTreeMap;
use truetick_sim::EntityId;
use truetick_text::{Looks, folded};

const STANDING: &str = "
    SELECT banned_until_ms, ban_reason, muted_until_ms, reason, character
    FROM sanctions LEFT JOIN mute_reasons USING (character) WHERE character = $1";
const PROFILES: &str = "
    SELECT coalesce(banned_until_ms, 0), coalesce(ban_reason, ''), coalesce(muted_until_ms, 0),
           reason, characters.id, characters.name, zones.id
    FROM characters LEFT JOIN sanctions ON sanctions.character = characters.id
                    LEFT JOIN mute_reasons ON mute_reasons.character = characters.id
                    LEFT JOIN zones ON zones.number = characters.zone";
const ENTRIES: &str = "
    SELECT number, at_ms, action, character, name, details, reason, moderator, address, status,
           answer, idempotency_key
    FROM deeds";

fn standing(row: &Row<'_>) -> Result<Standing> {
    Ok(Standing {
        banned_until_ms: row.get(0)?,
        ban_reason: row.get(1)?,
        muted_until_ms: row.get(2)?,
        mute_reason: row.get::<Option<_>>(3)?.unwrap_or_default(),
    })
}

fn profile(row: &Row<'_>) -> Result<Profile> {
    Ok(Profile {
        player: row.get(4)?,
        name: row.get(5)?,
        zone: row.get(6)?,
        standing: standing(row)?,
    })
}

fn numbered_entry(row: &Row<'_>) -> Result<(u64, AuditEntry)> {
    let entry = AuditEntry {
        at_ms: row.get(1)?,
        action: row.get(2)?,
        player: row.get(3)?,
        name: row.get(4)?,
        details: row.get(5)?,
        reason: row.get(6)?,
        moderator: row.get(7)?,
        address: row.get(8)?,
        ending: Option::zip(row.get(9)?, row.get(10)?),
        idempotency_key: row.get(11)?,
    };
    Ok((row.get(0)?, entry))
}

impl Database {
    pub fn standing(&mut self, player: EntityId) -> Result<Standing> {
        self.one(STANDING, params![player], standing).map(Option::unwrap_or_default)
    }

    pub fn profile(&mut self, player: EntityId) -> Result<Option<Profile>> {
        self.one(&format!("{PROFILES} WHERE characters.id = $1"), params![player], profile)
    }

    /// Whose names contain the text, in any letter case, or whose username or JWT's subject it is.
    /// Whole matches come first, then those in the world, and then the newest.
    pub fn profiles_named(
        &mut self,
        text: &str,
        only_online: bool,
        limit: usize,
    ) -> Result<Vec<Profile>> {
        const LOGS_IN_SO: &str = "characters.id IN (
            SELECT character FROM accounts WHERE username = $2
            UNION SELECT character FROM identities WHERE subject = $5)";
        let online = if only_online { "AND characters.zone IS NOT NULL" } else { "" };
        let sql = format!(
            "{PROFILES} JOIN name_keys ON name_keys.character = characters.id
             WHERE (folded LIKE $1 ESCAPE '!' OR look = $3 OR folded_look = $4 OR {LOGS_IN_SO})
                   {online}
             ORDER BY NOT {LOGS_IN_SO}, folded <> $2, characters.zone IS NULL, characters.id DESC
             LIMIT $6"
        );
        let (looks, folded) = (Looks::of(text), folded(text));
        let pattern = containing(&folded);
        let keys = params![&pattern, &folded, &looks.as_written, &looks.folded, text, limit];
        self.all(&sql, keys, profile)
    }

    pub fn login_of(&mut self, player: EntityId) -> Result<LoginKind> {
        let sql = "SELECT username, issuer, subject FROM characters
                   LEFT JOIN accounts ON accounts.character = id
                   LEFT JOIN identities ON identities.character = id WHERE id = $1";
        let found = self.one(sql, params![player], |row| {
            Ok(match (row.get(0)?, Option::zip(row.get(1)?, row.get(2)?)) {
                (Some(username), _) => LoginKind::Account { username },
                (None, Some((issuer, subject))) => LoginKind::Jwt { issuer, subject },
                (None, None) => LoginKind::Guest,
            })
        })?;
        Ok(found.unwrap_or(LoginKind::Guest))
    }

    /// Stores all but its ending.
    pub fn begin_audit_entry(&mut self, entry: &AuditEntry) -> Result<Begun> {
        let AuditEntry { at_ms, action, player, name, details, reason, moderator, address, .. } =
            entry;
        let [name, reason, moderator, address, key] =
            [name, reason, moderator, address, &entry.idempotency_key].map(Option::as_ref);
        let earlier = |db: &mut Self| -> Result<_> {
            let sql = format!("{ENTRIES} WHERE idempotency_key = $1");
            let found = db.one(&sql, params![key], numbered_entry)?;
            Ok(found.map(|(number, entry)| Begun::Earlier(number, Box::new(entry))))
        };
        if let Some(earlier) = earlier(self)? {
            return Ok(earlier);
        }
        let sql = "INSERT INTO deeds (at_ms, action, character, name, details, reason, moderator,
                                      address, idempotency_key)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
                   ON CONFLICT DO NOTHING RETURNING number";
        let params = params![at_ms, action, player, name, details, reason, moderator, address, key];
        match self.write(|db| db.one(sql, params, |row| row.get(0)))? {
            Some(number) => Ok(Begun::New(number)),
            None => {
                earlier(self)?.ok_or_else(|| Error::Damaged("the audit log took no entry".into()))
            }
        }
    }

    /// Takes a failure's ending away, for another try. False if the entry has no such ending.
    pub fn reopen_audit_entry(&mut self, number: u64) -> Result<bool> {
        let sql =
            "UPDATE deeds SET status = NULL, answer = NULL WHERE number = $1 AND status <> 200";
        Ok(self.write(|db| db.run(sql, params![number]))? == 1)
    }

    /// The first success stands.
    pub fn end_audit_entry(&mut self, number: u64, status: u16, answer: &str) -> Result<()> {
        let sql = "UPDATE deeds SET status = $2, answer = $3
                   WHERE number = $1 AND coalesce(status, 0) <> 200";
        self.write(|db| db.run(sql, params![number, status, answer]).map(drop))
    }

    /// With their numbers, the newest first.
    pub fn audit_entries(
        &mut self,
        player: Option<EntityId>,
        before: Option<u64>,
        limit: usize,
    ) -> Result<Vec<(u64, AuditEntry)>> {
        let before = before.and_then(|number| i64::try_from(number).ok()).unwrap_or(i64::MAX);
        let (only, params) = match player {
            Some(player) => ("AND character = $3", params![before, limit, player]),
            None => ("", params![before, limit]),
        };
        let sql = format!("{ENTRIES} WHERE number < $1 {only} ORDER BY number DESC LIMIT $2");
        self.all(&sql, params, numbered_entry)
    }
}

impl PlayerStore for Database {
    fn last_login(&mut self, player: EntityId) -> Result<u64> {
        let sql = "SELECT logins FROM last_seen WHERE character = $1";
        Ok(self.one(sql, params![player], |row| row.get(0))?.unwrap_or(0))
    }

    fn standings(&mut self, players: &[EntityId]) -> Result<BTreeMap<EntityId, Standing>> {
        let found =
            self.read_for_each(STANDING, players, |row| Ok((row.get(4)?, standing(row)?)))?;
        Ok(found.into_iter().collect())
    }

    fn sanction(&mut self, player: EntityId, sanction: &Sanction) -> Result<()> {
        let writes = match sanction {
            Sanction::Ban { until_ms, reason } => vec![(
                "INSERT INTO sanctions VALUES ($1, $2, $3, 0)
                 ON CONFLICT (character) DO UPDATE SET banned_until_ms = $2, ban_reason = $3",
                params![player, until_ms, reason],
            )],
            Sanction::Mute { until_ms, reason } => vec![
                (
                    "INSERT INTO sanctions VALUES ($1, 0, '', $2)
                     ON CONFLICT (character) DO UPDATE SET muted_until_ms = $2",
                    params![player, until_ms],
                ),
                (
                    "INSERT INTO mute_reasons VALUES ($1, $2)
                     ON CONFLICT (character) DO UPDATE SET reason = $2",
                    params![player, reason],
                ),
            ],
        };
        self.write(|db| db.run_batch(&writes).map(drop))
    }

    fn names(&mut self, players: &[EntityId]) -> Result<Vec<(EntityId, String)>> {
        self.read_for_each("SELECT id, name FROM characters WHERE id = $1", players, pair)
    }

    fn account_names(&mut self, players: &[EntityId]) -> Result<Vec<(EntityId, String)>> {
        let sql = "SELECT character, username FROM accounts WHERE character = $1 UNION ALL
                   SELECT character, 'jwt:' || subject FROM identities WHERE character = $1";
        self.read_for_each(sql, players, pair)
    }

    fn revoked_tokens(&mut self, players: &[EntityId]) -> Result<Vec<(EntityId, TokenHash)>> {
        let sql = "SELECT character, hash FROM tokens WHERE character = $1 AND is_revoked = 1";
        self.read_for_each(sql, players, pair)
    }
}
