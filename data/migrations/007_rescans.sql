-- Rescans of what is stored, and an admin's word against the scanner's.

-- The latest pass, and no other. It takes the files in the order of their hashes, so bytes that
-- several versions share are scanned once, and one hash is all that it has to remember.
CREATE TABLE rescans (
    key          INTEGER PRIMARY KEY AUTOINCREMENT,
    is_automatic INTEGER NOT NULL,
    last_sha256  TEXT NOT NULL DEFAULT '',
    files        INTEGER NOT NULL DEFAULT 0,
    infected     INTEGER NOT NULL DEFAULT 0,
    failed       INTEGER NOT NULL DEFAULT 0,
    started_ms   INTEGER NOT NULL,
    ended_ms     INTEGER
) STRICT;

CREATE TABLE waivers (
    version_key INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    finding     TEXT NOT NULL, -- a malware's name, or 'unscannable'
    PRIMARY KEY (version_key, finding)
) STRICT, WITHOUT ROWID;
