-- The replica in an S3 store.

-- Since when the original waits to be sent. It is NULL once it has been, or while it cannot be.
ALTER TABLE blobs ADD COLUMN waiting_ms INTEGER;
-- Whether the store has confirmed its copy.
ALTER TABLE blobs ADD COLUMN is_replicated INTEGER NOT NULL DEFAULT 0;
UPDATE blobs SET waiting_ms = unixepoch() * 1000;

CREATE INDEX blobs_waiting ON blobs (waiting_ms, size_bytes) WHERE waiting_ms NOT NULL;
CREATE INDEX blobs_set_aside ON blobs (sha256) WHERE waiting_ms IS NULL AND NOT is_replicated;

-- Each version has its own time. One that equal files shared would tell an owner that someone else
-- had the same bytes first.
CREATE TABLE replicated_versions (
    version_key INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    at_ms       INTEGER NOT NULL
) STRICT;

-- The snapshots that this database has made, or began to make. A row comes before the copy, so a
-- restored database knows its own snapshot and the earlier ones, but no later one.
CREATE TABLE replica_snapshots (
    key         INTEGER PRIMARY KEY AUTOINCREMENT,
    name        TEXT NOT NULL UNIQUE,
    taken_ms    INTEGER NOT NULL,
    is_finished INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The originals that this library has purged, and that the bucket may still hold. No other original
-- is ever deleted from the bucket.
CREATE TABLE replica_deletions (
    sha256 TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

CREATE TRIGGER note_purged_original AFTER DELETE ON blobs
WHEN EXISTS (SELECT 1 FROM meta WHERE name = 'replica_header') BEGIN
    INSERT OR IGNORE INTO replica_deletions VALUES (old.sha256);
END;

CREATE TRIGGER note_returned_original AFTER INSERT ON blobs BEGIN
    DELETE FROM replica_deletions WHERE sha256 = new.sha256;
END;
