//! Stores and reads content in parts.
//!
//! A content is written in three stages, each of any number of transactions: which parts it uses,
//! the parts that are missing, and last its manifests, without which it counts as not stored.

use super::connection::Database;
use super::value::params;
use crate::contract::ContentStore;
use crate::error::{Error, Result, damaged};
use crate::format::content::{
    PartHash, ReadParts, Split, decode_part, encode_part, join_content, join_pack,
};
use crate::rows::ContentVersion;
use std::sync::Arc;
use truetick_content::WorldPack;
use truetick_sim::RULES_VERSION;
use truetick_sim::content::Content;

/// How long a saved pack waits to be set.
const KEPT_MS: u64 = 3_600_000;
/// For one transaction, which a tick's commit may be waiting for.
const ROWS_AT_A_TIME: usize = 512;
const BYTES_AT_A_TIME: usize = 1 << 20;

impl Database {
    fn has_content(&mut self, hash: u64, with_files: bool) -> Result<bool> {
        let sql = "SELECT 1 FROM contents WHERE hash = $1 AND rules = $2
                   AND manifest IS NOT NULL AND (files IS NOT NULL OR $3 = 0)";
        Ok(self.one(sql, params![hash, RULES_VERSION, with_files], |_| Ok(()))?.is_some())
    }

    /// In the transaction that names the content. With a pack, its files are stored too.
    pub(super) fn ensure_content(
        &mut self,
        content: &Content,
        files_of: Option<&WorldPack>,
    ) -> Result<()> {
        self.hold_off_collection();
        if self.has_content(content.hash, files_of.is_some())? {
            return Ok(());
        }
        self.write_content(content.hash, &Split::new(content, files_of), 0)
    }

    fn write_content(&mut self, hash: u64, split: &Split<'_>, kept_ms: u64) -> Result<()> {
        self.write_uses(hash, split, kept_ms)?;
        let missing = self.missing_parts(hash, split)?;
        self.write_parts(split, &missing)?;
        self.write(|db| {
            db.hold_off_collection();
            let sql = "SELECT part FROM content_uses JOIN content_parts ON hash = part
                       WHERE content_hash = $1 AND rules = $2";
            let stored = db.all(sql, params![hash, RULES_VERSION], |row| row.get::<PartHash>(0))?;
            // Only if the database's clock has jumped past the time for which it was to be kept.
            if stored.iter().filter(|it| split.parts.contains_key(*it)).count() < split.parts.len()
            {
                return Err(Error::Unavailable(
                    "content was pruned while it was being saved".into(),
                ));
            }
            let sql = "UPDATE contents SET manifest = $3, files = coalesce($4, files)
                       WHERE hash = $1 AND rules = $2";
            let Split { manifest, files_manifest, .. } = split;
            db.run(sql, params![hash, RULES_VERSION, manifest, files_manifest.as_ref()]).map(drop)
        })
    }

    fn write_uses(&mut self, hash: u64, split: &Split<'_>, kept_ms: u64) -> Result<()> {
        let keep = format!(
            "INSERT INTO contents VALUES ($1, $2, CASE WHEN $3 > 0 THEN {} + $3 ELSE 0 END, NULL, NULL)
             ON CONFLICT (hash, rules) DO UPDATE SET kept_until_ms = excluded.kept_until_ms
             WHERE contents.kept_until_ms < excluded.kept_until_ms",
            self.clock_ms()
        );
        let add = "INSERT INTO content_uses VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        for parts in split.parts.keys().collect::<Vec<_>>().chunks(ROWS_AT_A_TIME) {
            let mut writes = vec![(&*keep, params![hash, RULES_VERSION, kept_ms])];
            writes.extend(parts.iter().map(|&part| (add, params![hash, RULES_VERSION, part])));
            self.write(|db| {
                db.hold_off_collection();
                db.run_batch(&writes)
            })?;
        }
        Ok(())
    }

    /// In order, so that two nodes that write the same parts cannot deadlock.
    fn missing_parts(&mut self, hash: u64, split: &Split<'_>) -> Result<Vec<PartHash>> {
        let sql = "SELECT part FROM content_uses WHERE content_hash = $1 AND rules = $2
                   AND NOT EXISTS (SELECT 1 FROM content_parts WHERE hash = part) ORDER BY part";
        let mut missing = self.all(sql, params![hash, RULES_VERSION], |row| row.get(0))?;
        missing.retain(|part| split.parts.contains_key(part));
        Ok(missing)
    }

    fn damaged_parts(&mut self, split: &Split<'_>) -> Result<Vec<PartHash>> {
        let mut damaged = Vec::new();
        for hash in split.parts.keys() {
            match self.read_parts(&[*hash]) {
                Ok(_) => {}
                Err(Error::Damaged(_)) => damaged.push(*hash),
                Err(error) => return Err(error),
            }
        }
        Ok(damaged)
    }

    fn write_parts(&mut self, split: &Split<'_>, hashes: &[PartHash]) -> Result<()> {
        let sql = "INSERT INTO content_parts VALUES ($1, $2) ON CONFLICT (hash) DO UPDATE
                   SET bytes = excluded.bytes WHERE content_parts.bytes != excluded.bytes";
        let mut left = hashes.iter().peekable();
        while left.peek().is_some() {
            let (mut parts, mut bytes) = (Vec::new(), 0);
            while bytes < BYTES_AT_A_TIME
                && parts.len() < ROWS_AT_A_TIME
                && let Some(hash) = left.next()
            {
                let part = encode_part(&split.parts[hash]);
                bytes += part.len();
                parts.push((hash, part));
            }
            let writes: Vec<_> =
                parts.iter().map(|(hash, part)| (sql, params![*hash, part])).collect();
            self.write(|db| db.run_batch(&writes))?;
        }
        Ok(())
    }

    fn read_parts(&mut self, hashes: &[PartHash]) -> Result<Vec<u8>> {
        let mut joined = Vec::new();
        for hash in hashes {
            let sql = "SELECT bytes FROM content_parts WHERE hash = $1";
            let stored: Option<Vec<u8>> = self.one(sql, params![hash], |row| row.get(0))?;
            let stored =
                stored.ok_or_else(|| damaged("the stored content", "a part is missing"))?;
            joined.extend_from_slice(&decode_part(hash, &stored)?);
        }
        Ok(joined)
    }

    /// Gives `join` the manifest in that column. `None` without one.
    fn read_by<T>(
        &mut self,
        column: &str,
        hash: u64,
        join: impl FnOnce(&[u8], ReadParts<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let sql = format!("SELECT {column} FROM contents WHERE hash = $1 AND rules = $2");
        let manifest: Option<Option<Vec<u8>>> =
            self.one(&sql, params![hash, RULES_VERSION], |row| row.get(0))?;
        let Some(manifest) = manifest.flatten() else { return Ok(None) };
        match join(&manifest, &mut |hashes| self.read_parts(hashes)) {
            // It was collected while it was being read.
            Err(Error::Damaged(_)) if !self.has_content(hash, false)? => Ok(None),
            joined => joined.map(Some),
        }
    }
}

impl ContentStore for Database {
    fn content_version(&mut self) -> Result<Option<ContentVersion>> {
        self.one("SELECT serial, hash FROM current_content", params![], |row| {
            Ok(ContentVersion { serial: row.get(0)?, hash: row.get(1)? })
        })
    }

    fn save_pack(&mut self, pack: &WorldPack, with_files: bool) -> Result<()> {
        let (hash, split) =
            (pack.content.hash, Split::new(&pack.content, with_files.then_some(pack)));
        let was_stored = self.has_content(hash, with_files)?;
        self.write_content(hash, &split, KEPT_MS)?;
        if was_stored && let damaged @ [_, ..] = &self.damaged_parts(&split)?[..] {
            tracing::error!(
                "{} parts of the stored content are damaged: writing them again",
                damaged.len()
            );
            self.write_parts(&split, damaged)?;
        }
        Ok(())
    }

    fn load_pack(&mut self, hash: u64) -> Result<Option<WorldPack>> {
        if !self.has_content(hash, true)? {
            return Ok(None);
        }
        let Some(content) = self.load_content(hash)? else { return Ok(None) };
        self.read_by("files", hash, |manifest, read| join_pack((*content).clone(), manifest, read))
    }

    fn load_content(&mut self, hash: u64) -> Result<Option<Arc<Content>>> {
        self.contents.clone().get_or_load(hash, || {
            self.read_by("manifest", hash, |manifest, read| join_content(hash, manifest, read))
        })
    }

    fn set_content(
        &mut self,
        pack: &WorldPack,
        with_files: bool,
        removes: bool,
    ) -> Result<ContentVersion> {
        let hash = pack.content.hash;
        self.write(|db| {
            db.ensure_content(&pack.content, with_files.then_some(pack))?;
            let sql = "UPDATE contents SET kept_until_ms = 0
                       WHERE hash = $1 OR hash = (SELECT hash FROM current_content)";
            db.run(sql, params![hash])?;
            let sql = "INSERT INTO current_content VALUES (0, 1, $1, $2) ON CONFLICT (id) DO UPDATE
                       SET serial = current_content.serial + 1, hash = $1,
                           last_removal = CASE WHEN $2 = 1 THEN current_content.serial + 1
                                               ELSE current_content.last_removal END
                       RETURNING serial";
            let serial = db.one(sql, params![hash, removes], |row| row.get(0))?;
            let serial =
                serial.ok_or_else(|| Error::Damaged("the content got no serial".into()))?;
            Ok(ContentVersion { serial, hash })
        })
    }

    fn collect_content(&mut self) -> Result<u64> {
        self.delete_unnamed_content()?;
        self.superseded_bytes()
    }
}
