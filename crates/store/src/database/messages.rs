//! Messages in SQL, and the bounds on inboxes.

use super::connection::Database;
use super::value::{Row, pair, params};
use crate::contract::MessageStore;
use crate::error::{Error, Result};
use crate::format::{decode_message, encode_message};
use crate::rows::WaitingMessage;
use truetick_sim::{Address, EntityId, Message, MessageKind, VecMap, VecSet, ZoneId};

const MAX_CHARACTER_INBOX: usize = 1_000;
const MAX_ZONE_INBOX: usize = 20_000;
/// For one transaction, which a tick's commit may be waiting for.
const TURNED_BACK_AT_A_TIME: usize = 1_000;

/// The messages that wait for one receiver.
pub struct Inbox {
    pub receiver: Address,
    pub count: usize,
    pub oldest_ms: u64,
}

fn waiting(row: &Row<'_>) -> Result<WaitingMessage> {
    let number = row.get(0)?;
    Ok(WaitingMessage {
        number,
        sent_at_ms: row.get(1)?,
        message: decode_message(number, &row.get::<Vec<u8>>(2)?)?,
    })
}

fn address(row: &Row<'_>) -> Result<Address> {
    row.get::<Option<ZoneId>>(0)?
        .map_or_else(|| row.get(1).map(Address::Character), |it| Ok(Address::Zone(it)))
}

impl Database {
    /// In a transaction. What has no receiver, or finds its inbox full, goes back instead.
    pub(super) fn queue_messages(&mut self, messages: Vec<&Message>) -> Result<()> {
        if messages.is_empty() {
            return Ok(());
        }
        let mut room = self.room_in_inboxes(messages.iter().map(|it| &it.to).collect())?;
        let (mut taken, mut refused) = (Vec::new(), Vec::new());
        for message in messages {
            // Goods that are on their way back have nowhere else to go.
            let is_exempt = message.kind != MessageKind::Posted && !message.goods.is_empty();
            match room.get_mut(&message.to) {
                None => refused.push((message.clone(), "no_receiver")),
                Some(0) if !is_exempt => refused.push((message.clone(), "inbox_full")),
                Some(room) => {
                    *room = room.saturating_sub(1);
                    taken.push((message, encode_message(message)));
                }
            }
            if let (MessageKind::Open, Address::Zone(zone)) = (&message.kind, &message.to) {
                self.add_zone(zone, &zone.declared().into(), None)?;
            }
        }
        let sql = format!(
            "INSERT INTO messages (zone, character, sent_at_ms, has_goods, body)
            VALUES ($1, $2, {}, $3, $4)",
            self.clock_ms()
        );
        let inserts = taken.iter().map(|(Message { to, goods, .. }, body)| {
            let (zone, character) = match to {
                Address::Zone(zone) => (Some(zone.as_str()), None),
                Address::Character(id) => (None, Some(*id)),
            };
            (&*sql, params![zone, character, !goods.is_empty(), body])
        });
        self.run_batch(&inserts.collect::<Vec<_>>())?;
        self.send_back(refused)
    }

    /// A character that does not exist is left out.
    fn room_in_inboxes<'a>(
        &mut self,
        receivers: VecSet<&'a Address>,
    ) -> Result<VecMap<&'a Address, usize>> {
        let reads = receivers.iter().map(|receiver| match receiver {
            Address::Zone(zone) => (
                "SELECT $2 - count(*) FROM (SELECT 1 FROM messages WHERE zone = $1 LIMIT $2) AS it",
                params![zone.as_str(), MAX_ZONE_INBOX],
            ),
            Address::Character(id) => (
                "SELECT (SELECT $2 FROM characters WHERE id = $1) - count(*)
                FROM (SELECT 1 FROM messages WHERE character = $1 LIMIT $2) AS it",
                params![id, MAX_CHARACTER_INBOX],
            ),
        });
        let rooms =
            self.read_batch(&reads.collect::<Vec<_>>(), |row| row.get::<Option<usize>>(0))?;
        Ok(receivers.into_iter().zip(rooms).filter_map(|(it, room)| Some((it, room?))).collect())
    }

    /// In a transaction. Of what cannot go back, a call is answered and goods are written off.
    fn send_back(&mut self, refused: Vec<(Message, &str)>) -> Result<()> {
        let mut returned = Vec::new();
        for (message, reason) in refused {
            match message.turned_back(reason).map_err(|it| *it) {
                Ok(message) => returned.push(message),
                Err(Message { kind: MessageKind::Call { number }, .. }) => {
                    self.answer_calls([&(number, Err(reason.into()))].into_iter())?;
                }
                Err(Message { to, name, goods, .. }) if !goods.is_empty() => {
                    tracing::warn!(
                        "the goods of the message {name:?} are written off: its sender {to} is gone too"
                    );
                    self.write_off(EntityId::TRANSIT, goods.holdings())?;
                }
                Err(_) => {}
            }
        }
        self.queue_messages(returned.iter().collect())
    }

    /// The fullest first.
    pub fn inboxes(&mut self, limit: usize) -> Result<Vec<Inbox>> {
        let sql = "SELECT zone, character, count(*), min(sent_at_ms) FROM messages
            GROUP BY zone, character ORDER BY count(*) DESC, min(number) LIMIT $1";
        self.all(sql, params![limit], |row| {
            Ok(Inbox { receiver: address(row)?, count: row.get(2)?, oldest_ms: row.get(3)? })
        })
    }
}

impl MessageStore for Database {
    fn messages_for(&mut self, receivers: &[(Address, usize)]) -> Result<Vec<WaitingMessage>> {
        let reads = receivers.iter().map(|(receiver, limit)| match receiver {
            Address::Zone(zone) => (
                "SELECT number, sent_at_ms, body FROM messages WHERE zone = $1 ORDER BY number LIMIT $2",
                params![zone.as_str(), limit],
            ),
            Address::Character(id) => (
                "SELECT number, sent_at_ms, body FROM messages WHERE character = $1
                ORDER BY number LIMIT $2",
                params![id, limit],
            ),
        });
        let mut found = Vec::new();
        self.batch(&reads.collect::<Vec<_>>(), |row| {
            match waiting(row) {
                Err(error @ Error::Damaged(_)) => tracing::error!("{error}"),
                read => found.push(read?),
            }
            Ok(())
        })?;
        Ok(found)
    }

    fn receivers_with_messages(&mut self) -> Result<Vec<Address>> {
        // From the characters who are online, since those who are not may have millions waiting.
        let sql = "SELECT DISTINCT zone, CAST(NULL AS BIGINT) FROM messages WHERE zone IS NOT NULL
            UNION ALL SELECT NULL, id FROM characters WHERE zone IS NOT NULL
            AND EXISTS (SELECT 1 FROM messages WHERE character = characters.id)";
        self.all(sql, params![], address)
    }

    fn zones_of(&mut self, characters: &[EntityId]) -> Result<Vec<(EntityId, ZoneId)>> {
        let sql = "SELECT characters.id, zones.id FROM characters JOIN zones ON number = zone
            WHERE characters.id = $1";
        self.read_for_each(sql, characters, pair)
    }

    fn turn_back(&mut self, receiver: &Address, is_gone_for_good: bool) -> Result<()> {
        let mut all = self.messages_for(&[(receiver.clone(), usize::MAX)])?;
        all.retain(|it| {
            is_gone_for_good || !matches!(it.message.kind, MessageKind::Returned { .. })
        });
        all.chunks(TURNED_BACK_AT_A_TIME).try_for_each(|some| {
            self.write(|db| {
                let delete = |it: &WaitingMessage| {
                    ("DELETE FROM messages WHERE number = $1", params![it.number])
                };
                // Another node may be doing the same.
                let deleted = db.run_batch(&some.iter().map(delete).collect::<Vec<_>>())?;
                let own = some.iter().zip(deleted).filter(|(_, rows)| *rows == 1);
                db.send_back(own.map(|(it, _)| (it.message.clone(), "no_receiver")).collect())
            })
        })
    }

    fn messages_with_goods(&mut self, first: u64, limit: usize) -> Result<Vec<WaitingMessage>> {
        let sql =
            "SELECT number, sent_at_ms, body FROM messages WHERE number >= $1 AND has_goods = 1
            ORDER BY number LIMIT $2";
        self.all(sql, params![first, limit], waiting)
    }
}
