-- Uploads that take several requests, idempotency keys, and what the reconciler needs.

ALTER TABLE versions ADD COLUMN declared_type TEXT;
ALTER TABLE versions ADD COLUMN declared_sha256 TEXT;
ALTER TABLE versions ADD COLUMN commits_on_signal INTEGER NOT NULL DEFAULT 0;
ALTER TABLE versions ADD COLUMN tus_metadata TEXT;
ALTER TABLE versions ADD COLUMN received_bytes INTEGER NOT NULL DEFAULT 0; -- all of them synced
ALTER TABLE versions ADD COLUMN active_steady INTEGER NOT NULL DEFAULT 0;  -- when bytes last came
UPDATE versions SET received_bytes = size_bytes;

-- A stray is moved to lost+found, not unlinked.
ALTER TABLE tombstones ADD COLUMN is_stray INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tombstones ADD COLUMN failures INTEGER NOT NULL DEFAULT 0;
CREATE INDEX tombstones_by_storage_key ON tombstones (storage_key);

-- Tombstones that found no file. A job whose photo was deleted under it may still write one.
CREATE TABLE empty_graves (
    storage_key    TEXT PRIMARY KEY,
    expires_steady INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX empty_graves_by_age ON empty_graves (expires_steady);

ALTER TABLE outbox ADD COLUMN occurred_steady INTEGER NOT NULL DEFAULT 0;
UPDATE outbox SET occurred_steady = occurred_ms
    + coalesce((SELECT value FROM meta WHERE name = 'steady_offset_ms'), 0);
CREATE INDEX outbox_by_age ON outbox (occurred_steady);

CREATE TABLE idempotency_keys (
    owner_key      INTEGER NOT NULL, -- 0 for the command line
    name           TEXT NOT NULL,
    fingerprint    TEXT NOT NULL,
    answer         TEXT NOT NULL,
    expires_steady INTEGER NOT NULL,
    UNIQUE (owner_key, name)
) STRICT;
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (expires_steady);

CREATE INDEX sessions_by_age ON sessions (expires_steady);
