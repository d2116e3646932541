-- Times are milliseconds since 1970, and 0 is none.
CREATE TABLE sanctions (
    character INTEGER PRIMARY KEY REFERENCES characters ON DELETE CASCADE,
    banned_until_ms INTEGER NOT NULL,
    ban_reason TEXT NOT NULL,
    muted_until_ms INTEGER NOT NULL
) STRICT;
