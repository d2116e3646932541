-- A zone's number has 64 bits, and a zone names its map.
CREATE TABLE old_zones AS SELECT * FROM zones;
DROP TABLE zones;

-- Only a write that names the zone's epoch is taken. Each claim raises it.
CREATE TABLE zones (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    map TEXT NOT NULL,
    owner INTEGER,
    epoch INTEGER NOT NULL
) STRICT;

INSERT INTO zones SELECT number, id, id, owner, epoch FROM old_zones;
DROP TABLE old_zones;

-- So that no number is given out twice, even if its zone is deleted.
ALTER TABLE world ADD COLUMN next_zone INTEGER NOT NULL DEFAULT 0;
UPDATE world SET next_zone = (SELECT coalesce(max(number) + 1, 0) FROM zones);

ALTER TABLE ticks RENAME TO old_ticks;
-- PostgreSQL: ALTER INDEX ticks_pkey RENAME TO old_ticks_pkey;

-- `empty_ticks` has 8 bytes for each tick since the row before: its hash.
-- The short columns come first, so that reading them never follows a long row's overflow pages.
-- It has row ids, without which SQLite would give each row of over 1 KB a page of its own.
CREATE TABLE ticks (
    zone INTEGER NOT NULL,
    tick INTEGER NOT NULL,
    hash INTEGER NOT NULL,
    rules INTEGER NOT NULL,
    chain INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    reserved_ticks INTEGER NOT NULL,
    version TEXT NOT NULL,
    empty_ticks BLOB NOT NULL,
    news BLOB NOT NULL,
    transfers BLOB NOT NULL,
    images BLOB NOT NULL,
    inputs BLOB NOT NULL,
    PRIMARY KEY (zone, tick)
) STRICT;

-- The old key was the zone's number times 2^48, plus the tick.
INSERT INTO ticks
    SELECT (key >> 48) & 65535, key & 281474976710655, hash, rules, chain, checksum, 0, '0.1.0',
           x'', news, transfers, images, inputs
    FROM old_ticks;
DROP TABLE old_ticks;

CREATE TABLE old_eras AS SELECT * FROM eras;
DROP TABLE eras;

-- The ticks at which characters arrived. Their numbers put the histories of zones in one order.
CREATE TABLE eras (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    zone INTEGER NOT NULL,
    tick INTEGER NOT NULL,
    UNIQUE (zone, tick)
) STRICT;

INSERT INTO eras SELECT number, (key >> 48) & 65535, key & 281474976710655 FROM old_eras;
-- PostgreSQL: SELECT setval(pg_get_serial_sequence('eras', 'number'), max(number)) FROM eras;
DROP TABLE old_eras;

-- Only the rules that stored these can read them, and the rules changed with this version.
DROP TABLE contents;

-- `manifest` lists the parts of the definitions and maps, and `files` those of the served files.
-- Each is null until all of its parts are stored. Until `kept_until_ms`, by the database's clock,
-- a content stays even though nothing names it.
CREATE TABLE contents (
    hash INTEGER NOT NULL,
    rules INTEGER NOT NULL,
    kept_until_ms INTEGER NOT NULL,
    manifest BLOB,
    files BLOB,
    PRIMARY KEY (hash, rules)
) STRICT;

CREATE TABLE content_parts (
    hash BLOB NOT NULL PRIMARY KEY,
    bytes BLOB NOT NULL
) STRICT;

-- A use is stored before its part, so that the part is never taken for unused.
CREATE TABLE content_uses (
    content_hash INTEGER NOT NULL,
    rules INTEGER NOT NULL,
    part BLOB NOT NULL,
    PRIMARY KEY (content_hash, rules, part),
    FOREIGN KEY (content_hash, rules) REFERENCES contents ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

CREATE INDEX content_uses_by_part ON content_uses (part);

-- The contents that ticks' inputs name.
CREATE TABLE patches (
    zone INTEGER NOT NULL,
    tick INTEGER NOT NULL,
    content_hash INTEGER NOT NULL,
    rules INTEGER NOT NULL,
    PRIMARY KEY (zone, tick, content_hash)
) STRICT, WITHOUT ROWID;

CREATE INDEX patches_by_content ON patches (content_hash, rules);
CREATE INDEX checkpoints_by_content ON checkpoints (content_hash, rules);

-- What every node is to run. It has one row at most. `last_removal` is a serial, or 0.
CREATE TABLE current_content (
    id INTEGER PRIMARY KEY CHECK (id = 0),
    serial INTEGER NOT NULL,
    hash INTEGER NOT NULL,
    last_removal INTEGER NOT NULL
) STRICT;

INSERT INTO current_content SELECT 0, 1, hash, 0 FROM edition;
DROP TABLE edition;

-- No server runs during a migration.
DROP TABLE nodes;

-- The servers that have been heard from. `seen_at_ms` is by the database's clock.
CREATE TABLE nodes (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    has_bus INTEGER NOT NULL,
    is_leaving INTEGER NOT NULL,
    players INTEGER NOT NULL,
    loads BLOB NOT NULL,
    rules INTEGER NOT NULL,
    seen_at_ms INTEGER NOT NULL
) STRICT;
