//! Deletes the content that nothing names.
//!
//! Whoever names a content or adds to one holds a lock shared, and whoever deletes holds it alone
//! and looks again for names. So no content goes while a name for it is on its way.

use super::connection::Database;
use super::value::{pair, params};
use crate::error::Result;
use crate::format::content::PartHash;

/// Few, since a tick's commit may be waiting for the transaction.
const PARTS_AT_A_TIME: usize = 16;
/// About what a row of `content_uses` takes, with its index entry.
const USE_BYTES: u32 = 100;

const UNUSED: &str = "NOT EXISTS (SELECT 1 FROM content_uses WHERE part = content_parts.hash)";

impl Database {
    /// Until the transaction ends.
    pub(super) fn hold_off_collection(&mut self) {
        self.lock_on_postgres("SELECT pg_advisory_xact_lock_shared(1953657701, 2)");
    }

    fn collect(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.write(|db| {
            db.lock_on_postgres("SELECT pg_advisory_xact_lock(1953657701, 2)");
            work(db)
        })
    }

    /// It takes no lock unless there is something to delete.
    pub(super) fn delete_unnamed_content(&mut self) -> Result<()> {
        let unnamed = format!(
            "kept_until_ms <= {}
             AND NOT EXISTS (SELECT 1 FROM current_content AS it WHERE it.hash = contents.hash)
             AND NOT EXISTS (SELECT 1 FROM checkpoints AS it
                             WHERE it.content_hash = contents.hash AND it.rules = contents.rules)
             AND NOT EXISTS (SELECT 1 FROM patches AS it
                             WHERE it.content_hash = contents.hash AND it.rules = contents.rules)",
            self.clock_ms()
        );
        let list = format!("SELECT hash, rules FROM contents WHERE {unnamed}");
        let delete = format!("DELETE FROM contents WHERE hash = $1 AND rules = $2 AND {unnamed}");
        let contents: Vec<(u64, u32)> = self.all(&list, params![], pair)?;
        for (hash, rules) in contents {
            self.collect(|db| db.run(&delete, params![hash, rules]).map(drop))?;
        }

        let list = format!("SELECT hash FROM content_parts WHERE {UNUSED}");
        let delete = format!("DELETE FROM content_parts WHERE hash = $1 AND {UNUSED}");
        let parts: Vec<PartHash> = self.all(&list, params![], |row| row.get(0))?;
        for some in parts.chunks(PARTS_AT_A_TIME) {
            let deletes: Vec<_> = some.iter().map(|hash| (&*delete, params![hash])).collect();
            self.collect(|db| db.run_batch(&deletes).map(drop))?;
        }
        Ok(())
    }

    /// What would be freed if only the current content, and any that is being installed, were kept.
    pub(super) fn superseded_bytes(&mut self) -> Result<u64> {
        let superseded = format!(
            "it.hash != (SELECT hash FROM current_content) AND it.kept_until_ms <= {}",
            self.clock_ms()
        );
        let lists = format!(
            "SELECT CAST(coalesce(sum(coalesce(length(manifest), 0) + coalesce(length(files), 0)
                 + $1 * (SELECT count(*) FROM content_uses
                         WHERE content_hash = it.hash AND rules = it.rules)), 0) AS BIGINT)
             FROM contents AS it WHERE {superseded}"
        );
        let parts = format!(
            "SELECT CAST(coalesce(sum(length(bytes)), 0) AS BIGINT) FROM content_parts
             WHERE NOT EXISTS (SELECT 1 FROM content_uses JOIN contents AS it
                                   ON it.hash = content_hash AND it.rules = content_uses.rules
                               WHERE part = content_parts.hash AND NOT ({superseded}))"
        );
        match self.one(&lists, params![USE_BYTES], |row| row.get::<u64>(0))?.unwrap_or(0) {
            0 => Ok(0),
            lists => Ok(lists + self.one(&parts, params![], |row| row.get(0))?.unwrap_or(0)),
        }
    }
}
