//! Parties, guilds and invitations in SQL.

use super::connection::Database;
use super::value::{containing, pair, params};
use crate::contract::GroupStore;
use crate::error::{Error, Result};
use crate::groups::{Group, GuildListing, Invitation, Kind, Member, Rank, Sent};
use crate::moderation::FOR_EVER_MS;
use std::collections::BTreeSet;
use truetick_sim::EntityId;
use truetick_text::Looks;

/// Longer than a client stays connected to a node that is cut off from the others.
const REMOVAL_NOTICE_MS: u64 = 3_600_000;
/// An invitation that would last longer was dated by a clock that was ahead.
const LONGEST_INVITATION_MS: u64 = 3_600_000;
const GONE_AFTER_SECONDS: u64 = 30 * 24 * 3600;
const LEADERS_AT_A_TIME: usize = 32;

/// The condition of [`GroupStore::gone_members`], for a row of `members` by that name. The
/// `+ 0` keeps SQLite from the index of all guests.
fn is_gone(member: &str) -> String {
    format!(
        "(EXISTS (SELECT 1 FROM sanctions
                  WHERE character = {member}.character AND banned_until_ms >= {FOR_EVER_MS})
          OR EXISTS (SELECT 1 FROM tokens WHERE character = {member}.character AND is_guest + 0 = 1
                     AND (is_revoked = 1 OR expires_at <= (SELECT seconds FROM running_clock)))
          OR EXISTS (SELECT 1 FROM last_seen WHERE character = {member}.character
                     AND seconds + {GONE_AFTER_SECONDS} < (SELECT seconds FROM running_clock)))"
    )
}

fn kind_of(is_guild: bool) -> Kind {
    if is_guild { Kind::Guild } else { Kind::Party }
}

impl Database {
    /// Whose names contain the text, in any letter case. The largest come first.
    pub fn guilds_named(&mut self, text: &str, limit: usize) -> Result<Vec<GuildListing>> {
        let sql = "SELECT id, name, count(*) FROM guilds JOIN members ON group_id = id
                   WHERE folded LIKE $1 ESCAPE '!' OR folded_look = $2
                   GROUP BY id, name ORDER BY count(*) DESC, id LIMIT $3";
        let (pattern, looks) = (containing(&text.to_lowercase()), Looks::of(text));
        self.all(sql, params![&pattern, &looks.folded, limit], |row| {
            Ok(GuildListing { id: row.get(0)?, name: row.get(1)?, member_count: row.get(2)? })
        })
    }

    /// Keeps other changes of groups out until the transaction ends.
    pub(super) fn lock_groups(&mut self, now_ms: u64) -> Result<()> {
        self.next_serial()?;
        let sql = "DELETE FROM invitations WHERE expires_at_ms <= $1 OR expires_at_ms > $2";
        self.run(sql, params![now_ms, now_ms + LONGEST_INVITATION_MS]).map(drop)
    }

    pub(super) fn record_removal(&mut self, player: EntityId, now_ms: u64) -> Result<()> {
        let sql = "INSERT INTO partings VALUES ($1, $2)
                   ON CONFLICT (character) DO UPDATE SET at_ms = excluded.at_ms";
        self.run(sql, params![player, now_ms]).map(drop)
    }
}

impl GroupStore for Database {
    fn next_serial(&mut self) -> Result<u64> {
        let sql = "INSERT INTO society VALUES (0, 1)
                   ON CONFLICT (id) DO UPDATE SET serial = society.serial + 1 RETURNING serial";
        let serial = self.one(sql, params![], |row| row.get(0))?;
        serial.ok_or_else(|| Error::Damaged("groups have no serial".into()))
    }

    fn group_id_of(&mut self, player: EntityId, kind: Kind) -> Result<Option<u64>> {
        let sql = "SELECT group_id FROM members WHERE character = $1 AND kind = $2";
        self.one(sql, params![player, kind as u32], |row| row.get(0))
    }

    fn group(&mut self, id: u64, kind: Kind) -> Result<Group> {
        let sql = "SELECT members.character, characters.name, members.rank, guilds.name,
                          characters.zone
                   FROM members JOIN characters ON characters.id = members.character
                   LEFT JOIN guilds ON guilds.id = members.group_id
                   WHERE members.group_id = $1 ORDER BY members.rank DESC, members.serial";
        let mut name = None;
        let mut members = self.all(sql, params![id], |row| {
            name = row.get(3)?;
            let rank = if row.get::<u32>(2)? == 0 { Rank::Member } else { Rank::Officer };
            let is_online = row.get::<Option<u64>>(4)?.is_some();
            Ok(Member { player: row.get(0)?, name: row.get(1)?, rank, is_online })
        })?;
        // So a leader that leaves, or whose character expires, is followed without a write.
        members.iter_mut().take(1).for_each(|first| first.rank = Rank::Leader);
        Ok(Group { id, kind, name, members })
    }

    fn group_of(&mut self, player: EntityId, kind: Kind) -> Result<Option<Group>> {
        self.group_id_of(player, kind)?.map(|id| self.group(id, kind)).transpose()
    }

    fn gone_members(&mut self, id: u64) -> Result<BTreeSet<EntityId>> {
        let sql =
            format!("SELECT character FROM members WHERE group_id = $1 AND {}", is_gone("members"));
        self.all(&sql, params![id], |row| row.get(0)).map(BTreeSet::from_iter)
    }

    fn gone_leaders(&mut self) -> Result<Vec<EntityId>> {
        let sql = format!(
            "SELECT character FROM members AS head WHERE {}
             AND NOT EXISTS (SELECT 1 FROM members WHERE group_id = head.group_id
                             AND (rank > head.rank OR rank = head.rank AND serial < head.serial))
             AND EXISTS (SELECT 1 FROM members WHERE group_id = head.group_id AND NOT {})
             LIMIT $1",
            is_gone("head"),
            is_gone("members"),
        );
        self.all(&sql, params![LEADERS_AT_A_TIME], |row| row.get(0))
    }

    fn name_guild(&mut self, id: u64, name: &str) -> Result<bool> {
        const ALIKE: &str = "(folded = $1 OR look = $2 OR folded_look = $3)";
        let (folded, looks) = (name.to_lowercase(), Looks::of(name));
        let keys = params![&folded, &looks.as_written, &looks.folded];
        // All of its members' characters may have expired.
        let sql = format!(
            "DELETE FROM guilds WHERE {ALIKE}
             AND NOT EXISTS (SELECT 1 FROM members WHERE group_id = guilds.id)"
        );
        self.run(&sql, keys.clone())?;
        let sql = format!(
            "INSERT INTO guilds (folded, look, folded_look, id, name) SELECT $1, $2, $3, $4, $5
             WHERE NOT EXISTS (SELECT 1 FROM guilds WHERE {ALIKE} AND id <> $4)
             ON CONFLICT (id) DO UPDATE SET folded = $1, look = $2, folded_look = $3, name = $5"
        );
        Ok(self.run(&sql, [keys, params![id, name]].concat())? == 1)
    }

    fn forget_guild(&mut self, id: u64) -> Result<()> {
        self.run("DELETE FROM guilds WHERE id = $1", params![id]).map(drop)
    }

    fn add_member(&mut self, id: u64, kind: Kind, player: EntityId, rank: Rank) -> Result<()> {
        let serial = self.next_serial()?;
        let sql = "INSERT INTO members VALUES ($1, $2, $3, $4, $5)";
        self.run(sql, params![player, kind as u32, id, rank as u32, serial]).map(drop)
    }

    fn set_rank(&mut self, kind: Kind, player: EntityId, rank: Rank) -> Result<()> {
        let sql = "UPDATE members SET rank = $1 WHERE character = $2 AND kind = $3";
        self.run(sql, params![rank as u32, player, kind as u32]).map(drop)
    }

    fn remove_member(&mut self, kind: Kind, player: EntityId, now_ms: u64) -> Result<()> {
        let sql = "DELETE FROM members WHERE character = $1 AND kind = $2";
        self.run(sql, params![player, kind as u32])?;
        self.record_removal(player, now_ms)
    }

    fn invitations(&mut self, invitee: EntityId, now_ms: u64) -> Result<Vec<Invitation>> {
        let sql = "SELECT it.kind, it.inviter, characters.name, guilds.name, it.expires_at_ms
                   FROM invitations AS it JOIN characters ON characters.id = it.inviter
                   LEFT JOIN members ON members.character = it.inviter AND members.kind = it.kind
                   LEFT JOIN guilds ON guilds.id = members.group_id
                   WHERE it.invitee = $1 AND it.is_open = 1 AND it.expires_at_ms > $2
                   ORDER BY it.expires_at_ms, it.inviter, it.kind";
        self.all(sql, params![invitee, now_ms], |row| {
            Ok(Invitation {
                kind: kind_of(row.get(0)?),
                inviter: row.get(1)?,
                inviter_name: row.get(2)?,
                guild_name: row.get(3)?,
                expires_at_ms: row.get(4)?,
            })
        })
    }

    fn invitations_sent(&mut self, inviter: EntityId) -> Result<Vec<Sent>> {
        let sql = "SELECT kind, invitee FROM invitations WHERE inviter = $1";
        self.all(sql, params![inviter], |row| {
            Ok(Sent { kind: kind_of(row.get(0)?), invitee: row.get(1)? })
        })
    }

    fn invite(&mut self, inviter: EntityId, sent: &Sent, expires_at_ms: u64) -> Result<()> {
        let sql = "INSERT INTO invitations VALUES ($1, $2, $3, 1, $4)";
        self.run(sql, params![sent.invitee, inviter, sent.kind as u32, expires_at_ms]).map(drop)
    }

    fn close_invitation(&mut self, inviter: EntityId, sent: &Sent, now_ms: u64) -> Result<bool> {
        let sql = "UPDATE invitations SET is_open = 0
                   WHERE invitee = $1 AND inviter = $2 AND kind = $3 AND is_open = 1";
        let was_open = self.run(sql, params![sent.invitee, inviter, sent.kind as u32])? == 1;
        if was_open {
            self.record_removal(sent.invitee, now_ms)?;
        }
        Ok(was_open)
    }

    fn forget_invitation(&mut self, inviter: EntityId, sent: &Sent) -> Result<()> {
        let sql = "DELETE FROM invitations WHERE invitee = $1 AND inviter = $2 AND kind = $3";
        self.run(sql, params![sent.invitee, inviter, sent.kind as u32]).map(drop)
    }

    fn with_ties(
        &mut self,
        players: &BTreeSet<EntityId>,
        now_ms: u64,
    ) -> Result<BTreeSet<EntityId>> {
        let sql = "SELECT character FROM members WHERE character = $1
                   UNION ALL SELECT invitee FROM invitations
                       WHERE invitee = $1 AND is_open = 1 AND expires_at_ms > $2
                   UNION ALL SELECT $1 WHERE EXISTS (SELECT 1 FROM blocks WHERE blocker = $1)
                   UNION ALL SELECT character FROM partings WHERE character = $1 AND at_ms > $3";
        let lately_ms = now_ms.saturating_sub(REMOVAL_NOTICE_MS);
        let each: Vec<_> = players.iter().map(|it| (sql, params![it, now_ms, lately_ms])).collect();
        self.read_batch(&each, |row| row.get(0)).map(BTreeSet::from_iter)
    }

    fn name_if_online(&mut self, player: EntityId) -> Result<Option<String>> {
        let sql = "SELECT name FROM characters WHERE id = $1 AND zone IS NOT NULL";
        self.one(sql, params![player], |row| row.get(0))
    }

    fn online_named(&mut self, name: &str) -> Result<Vec<(EntityId, String)>> {
        let sql = "SELECT id, name FROM name_keys JOIN characters ON id = character
                   WHERE (look = $1 OR folded_look = $2) AND zone IS NOT NULL LIMIT 2";
        let looks = Looks::of(name);
        self.all(sql, params![&looks.as_written, &looks.folded], pair)
    }
}
