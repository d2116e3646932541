//! The rows of parties, guilds and invitations. Who may change them is the server's to say.

use super::{Database, params};
use crate::error::{Error, Result};
use std::collections::BTreeSet;
use truetick_sim::EntityId;

/// Longer than a client stays connected to a node that is cut off from the others.
const PARTING_NEWS_MS: u64 = 3_600_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Party,
    Guild,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Rank {
    Member,
    Officer,
    Leader,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub player: EntityId,
    pub name: String,
    pub rank: Rank,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub id: u64,
    pub kind: Kind,
    pub name: Option<String>,
    /// In the order of succession, the leader first.
    pub members: Vec<Member>,
}

impl Group {
    pub fn rank_of(&self, player: EntityId) -> Option<Rank> {
        self.members.iter().find(|it| it.player == player).map(|it| it.rank)
    }

    pub fn players(&self) -> impl Iterator<Item = EntityId> {
        self.members.iter().map(|it| it.player)
    }
}

#[derive(Clone, Debug)]
pub struct Invitation {
    pub kind: Kind,
    pub inviter: EntityId,
    pub inviter_name: String,
    pub guild_name: Option<String>,
    pub expires_at_ms: u64,
}

/// An invitation as its sender has it, open or not.
pub struct Sent {
    pub kind: Kind,
    pub invitee: EntityId,
}

fn kind_of(is_guild: bool) -> Kind {
    if is_guild { Kind::Guild } else { Kind::Party }
}

impl Database {
    /// One transaction, while no other server changes any party or guild. Whatever writes those
    /// belongs inside.
    pub fn regroup<T>(
        &mut self,
        now_ms: u64,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.write(|db| {
            db.next_serial()?;
            db.run("DELETE FROM invitations WHERE expires_at_ms <= $1", params![now_ms])?;
            work(db)
        })
    }

    /// Also serves as a new group's id.
    pub fn next_serial(&mut self) -> Result<u64> {
        let sql = "INSERT INTO society VALUES (0, 1)
                   ON CONFLICT (id) DO UPDATE SET serial = society.serial + 1 RETURNING serial";
        let serial = self.one(sql, params![], |row| row.get(0))?;
        serial.ok_or_else(|| Error::Damaged("the society has no serial".into()))
    }

    pub fn group_id_of(&mut self, player: EntityId, kind: Kind) -> Result<Option<u64>> {
        let sql = "SELECT group_id FROM members WHERE character = $1 AND kind = $2";
        self.one(sql, params![player, kind as u32], |row| row.get(0))
    }

    pub fn group(&mut self, id: u64, kind: Kind) -> Result<Group> {
        let sql = "SELECT members.character, characters.name, members.rank, guilds.name
                   FROM members JOIN characters ON characters.id = members.character
                   LEFT JOIN guilds ON guilds.id = members.group_id
                   WHERE members.group_id = $1 ORDER BY members.rank DESC, members.serial";
        let mut name = None;
        let mut members = self.all(sql, params![id], |row| {
            name = row.get(3)?;
            let rank = if row.get::<u32>(2)? == 0 { Rank::Member } else { Rank::Officer };
            Ok(Member { player: row.get(0)?, name: row.get(1)?, rank })
        })?;
        // So a leader that leaves, or whose character expires, is followed without a write.
        members.iter_mut().take(1).for_each(|first| first.rank = Rank::Leader);
        Ok(Group { id, kind, name, members })
    }

    pub fn group_of(&mut self, player: EntityId, kind: Kind) -> Result<Option<Group>> {
        self.group_id_of(player, kind)?.map(|id| self.group(id, kind)).transpose()
    }

    /// `false` if the name is taken.
    pub fn name_guild(&mut self, id: u64, name: &str) -> Result<bool> {
        let folded = name.to_lowercase();
        // All of its members' characters may have expired.
        let sql = "DELETE FROM guilds WHERE folded = $1
                   AND NOT EXISTS (SELECT 1 FROM members WHERE group_id = guilds.id)";
        self.run(sql, params![&folded])?;
        let sql = "INSERT INTO guilds VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        Ok(self.run(sql, params![id, name, &folded])? == 1)
    }

    pub fn forget_guild(&mut self, id: u64) -> Result<()> {
        self.run("DELETE FROM guilds WHERE id = $1", params![id]).map(drop)
    }

    pub fn add_member(&mut self, id: u64, kind: Kind, player: EntityId, rank: Rank) -> Result<()> {
        let serial = self.next_serial()?;
        let sql = "INSERT INTO members VALUES ($1, $2, $3, $4, $5)";
        self.run(sql, params![player, kind as u32, id, rank as u32, serial]).map(drop)
    }

    pub fn set_rank(&mut self, kind: Kind, player: EntityId, rank: Rank) -> Result<()> {
        let sql = "UPDATE members SET rank = $1 WHERE character = $2 AND kind = $3";
        self.run(sql, params![rank as u32, player, kind as u32]).map(drop)
    }

    pub fn remove_member(&mut self, kind: Kind, player: EntityId, now_ms: u64) -> Result<()> {
        let sql = "DELETE FROM members WHERE character = $1 AND kind = $2";
        self.run(sql, params![player, kind as u32])?;
        self.note_parting(player, now_ms)
    }

    fn note_parting(&mut self, player: EntityId, now_ms: u64) -> Result<()> {
        let sql = "INSERT INTO partings VALUES ($1, $2)
                   ON CONFLICT (character) DO UPDATE SET at_ms = excluded.at_ms";
        self.run(sql, params![player, now_ms]).map(drop)
    }

    /// Those that are open, the oldest first.
    pub fn invitations(&mut self, invitee: EntityId, now_ms: u64) -> Result<Vec<Invitation>> {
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

    pub fn invitations_sent(&mut self, inviter: EntityId) -> Result<Vec<Sent>> {
        let sql = "SELECT kind, invitee FROM invitations WHERE inviter = $1";
        self.all(sql, params![inviter], |row| {
            Ok(Sent { kind: kind_of(row.get(0)?), invitee: row.get(1)? })
        })
    }

    pub fn invite(&mut self, inviter: EntityId, sent: &Sent, expires_at_ms: u64) -> Result<()> {
        let sql = "INSERT INTO invitations VALUES ($1, $2, $3, 1, $4)";
        self.run(sql, params![sent.invitee, inviter, sent.kind as u32, expires_at_ms]).map(drop)
    }

    /// Whether it was open.
    pub fn close_invitation(
        &mut self,
        inviter: EntityId,
        sent: &Sent,
        now_ms: u64,
    ) -> Result<bool> {
        let sql = "UPDATE invitations SET is_open = 0
                   WHERE invitee = $1 AND inviter = $2 AND kind = $3 AND is_open = 1";
        let was_open = self.run(sql, params![sent.invitee, inviter, sent.kind as u32])? == 1;
        if was_open {
            self.note_parting(sent.invitee, now_ms)?;
        }
        Ok(was_open)
    }

    pub fn forget_invitation(&mut self, inviter: EntityId, sent: &Sent) -> Result<()> {
        let sql = "DELETE FROM invitations WHERE invitee = $1 AND inviter = $2 AND kind = $3";
        self.run(sql, params![sent.invitee, inviter, sent.kind as u32]).map(drop)
    }

    /// Those who have a party, a guild or an invitation, or lately had. One round trip.
    pub fn with_ties(
        &mut self,
        players: &BTreeSet<EntityId>,
        now_ms: u64,
    ) -> Result<BTreeSet<EntityId>> {
        let sql = "SELECT character FROM members WHERE character = $1
                   UNION ALL SELECT invitee FROM invitations
                       WHERE invitee = $1 AND is_open = 1 AND expires_at_ms > $2
                   UNION ALL SELECT character FROM partings WHERE character = $1 AND at_ms > $3";
        let lately_ms = now_ms.saturating_sub(PARTING_NEWS_MS);
        let each: Vec<_> = players.iter().map(|it| (sql, params![it, now_ms, lately_ms])).collect();
        let mut found = BTreeSet::new();
        self.batch(&each, |row| row.get(0).map(|player| _ = found.insert(player)))?;
        Ok(found)
    }

    /// The name of a character that is in a zone.
    pub fn name_if_online(&mut self, player: EntityId) -> Result<Option<String>> {
        let sql = "SELECT name FROM characters WHERE id = $1 AND zone IS NOT NULL";
        self.one(sql, params![player], |row| row.get(0))
    }

    /// Two at most, which is enough to know that the name is ambiguous. A to Z match in any case.
    pub fn online_named(&mut self, name: &str) -> Result<Vec<(EntityId, String)>> {
        if name.contains('\0') {
            return Ok(Vec::new());
        }
        let sql = "SELECT id, name FROM characters
                   WHERE lower(name) = $1 AND zone IS NOT NULL LIMIT 2";
        self.all(sql, params![&name.to_ascii_lowercase()], |row| Ok((row.get(0)?, row.get(1)?)))
    }
}
