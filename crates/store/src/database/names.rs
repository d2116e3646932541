//! Characters' names, and the keys by which they are found and told apart.

use super::connection::Database;
use super::value::{pair, params};
use crate::contract::GroupStore;
use crate::error::{Error, Result};
use truetick_sim::EntityId;
use truetick_text::{Looks, folded, numbered_name};

const KEYED_AT_A_TIME: usize = 1_000;

impl Database {
    /// False if names must be unique, and this one is taken.
    pub fn rename(&mut self, player: EntityId, name: &str, must_be_unique: bool) -> Result<bool> {
        self.write(|db| {
            if must_be_unique {
                db.lock_names()?;
                if db.is_name_taken(name, Some(player))? {
                    return Ok(false);
                }
            }
            db.set_name(player, name).map(|()| true)
        })
    }

    /// Until the transaction ends, so that two servers never find the same name free.
    pub(super) fn lock_names(&mut self) -> Result<()> {
        self.next_serial().map(drop)
    }

    pub(super) fn is_name_taken(&mut self, name: &str, but_by: Option<EntityId>) -> Result<bool> {
        let sql = "SELECT character FROM name_keys WHERE look = $1 OR folded_look = $2 LIMIT 2";
        let looks = Looks::of(name);
        let holders = self.all(sql, params![&looks.as_written, &looks.folded], |row| row.get(0))?;
        Ok(holders.into_iter().any(|holder| Some(holder) != but_by))
    }

    pub(super) fn create_character(&mut self, name: &str) -> Result<EntityId> {
        let sql = "INSERT INTO characters (name) VALUES ($1) RETURNING id";
        let player = self.one(sql, params![name], |row| row.get(0))?;
        let player = player.ok_or_else(|| Error::Damaged("a new character got no id".into()))?;
        self.key_names(&[(player, name.into())]).map(|()| player)
    }

    /// Gives a new character's name a number if it is taken, and returns the name.
    pub(super) fn make_name_unique(&mut self, player: EntityId, wanted: &str) -> Result<String> {
        // Beginning at its id, the first number is nearly always free.
        let (mut name, mut number) = (wanted.to_owned(), player.number());
        while self.is_name_taken(&name, Some(player))? {
            (name, number) = (numbered_name(wanted, number), number + 1);
        }
        if name != wanted {
            self.set_name(player, &name)?;
        }
        Ok(name)
    }

    pub(super) fn set_name(&mut self, player: EntityId, name: &str) -> Result<()> {
        self.run("UPDATE characters SET name = $1 WHERE id = $2", params![name, player])?;
        self.key_names(&[(player, name.into())])
    }

    fn key_names(&mut self, names: &[(EntityId, String)]) -> Result<()> {
        let sql = "INSERT INTO name_keys VALUES ($1, $2, $3, $4)
                   ON CONFLICT (character) DO UPDATE SET folded = $2, look = $3, folded_look = $4";
        let keys: Vec<_> = names.iter().map(|(id, it)| (id, folded(it), Looks::of(it))).collect();
        let writes = keys.iter().map(|(player, folded, looks)| {
            (sql, params![*player, folded, &looks.as_written, &looks.folded])
        });
        self.run_batch(&writes.collect::<Vec<_>>()).map(drop)
    }

    /// After a migration. The names themselves stay as they were typed.
    pub(super) fn key_all_names(&mut self) -> Result<()> {
        let sql = "SELECT id, name FROM characters";
        let names = self.all(sql, params![], pair)?;
        names.chunks(KEYED_AT_A_TIME).try_for_each(|names| self.key_names(names))?;

        let guilds: Vec<(u64, Looks)> =
            self.all("SELECT id, name FROM guilds", params![], |row| {
                Ok((row.get(0)?, Looks::of(&row.get::<String>(1)?)))
            })?;
        let sql = "UPDATE guilds SET look = $1, folded_look = $2 WHERE id = $3";
        let writes = guilds.iter().map(|(id, it)| (sql, params![&it.as_written, &it.folded, id]));
        self.run_batch(&writes.collect::<Vec<_>>()).map(drop)
    }
}
