-- Times are Unix milliseconds: *_ms by the wall clock, *_steady by the library's steady clock.
-- A key that outlives its row anywhere, even in memory, is AUTOINCREMENT and so never reused.

CREATE TABLE meta (
    name  TEXT PRIMARY KEY,
    value ANY NOT NULL
) STRICT, WITHOUT ROWID;

-- Accounts

CREATE TABLE users (
    key           INTEGER PRIMARY KEY AUTOINCREMENT,
    id            TEXT NOT NULL UNIQUE,
    name          TEXT NOT NULL UNIQUE COLLATE NOCASE,
    password_hash TEXT,
    is_admin      INTEGER NOT NULL,
    is_disabled   INTEGER NOT NULL DEFAULT 0,
    quota_bytes   INTEGER,
    used_bytes    INTEGER NOT NULL DEFAULT 0,
    created_ms    INTEGER NOT NULL
) STRICT;

CREATE TABLE sessions (
    hash           TEXT PRIMARY KEY,
    user_key       INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    created_ms     INTEGER NOT NULL,
    expires_steady INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX sessions_by_user ON sessions (user_key);

CREATE TABLE tokens (
    key        INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    hash       TEXT NOT NULL UNIQUE,
    user_key   INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    scope      TEXT NOT NULL CHECK (scope IN ('upload', 'read', 'write', 'metrics', 'admin')),
    name       TEXT NOT NULL,
    created_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX tokens_by_user ON tokens (user_key);

-- Photos

CREATE TABLE photos (
    key            INTEGER PRIMARY KEY AUTOINCREMENT,
    id             TEXT NOT NULL UNIQUE,
    owner_key      INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    current_number INTEGER NOT NULL DEFAULT 1,
    status         TEXT NOT NULL, -- the current version's, so that it can be indexed
    sort_ms        INTEGER NOT NULL,
    caption        TEXT,
    is_favourite   INTEGER NOT NULL DEFAULT 0,
    deleted_ms     INTEGER,
    deleted_steady INTEGER,
    created_ms     INTEGER NOT NULL,
    updated_ms     INTEGER NOT NULL
) STRICT;
CREATE INDEX photos_by_time ON photos (owner_key, deleted_ms IS NULL, sort_ms);
CREATE INDEX photos_by_status ON photos (owner_key, deleted_ms IS NULL, status, sort_ms);

CREATE TABLE versions (
    key                  INTEGER PRIMARY KEY AUTOINCREMENT,
    upload_id            TEXT NOT NULL UNIQUE,
    photo_key            INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    owner_key            INTEGER NOT NULL,
    number               INTEGER NOT NULL,
    status               TEXT NOT NULL CHECK (status IN (
        'uploading', 'transferred', 'scanning', 'scanned', 'ready', 'failed',
        'blocked', 'superseded', 'rejected', 'expired', 'cancelled', 'duplicate')),
    reason               TEXT,
    detail               TEXT,
    duplicate_of         TEXT,
    door                 TEXT NOT NULL,
    filename             TEXT NOT NULL,
    file_time_ms         INTEGER,
    correlation_id       TEXT NOT NULL,
    size_bytes           INTEGER NOT NULL,
    sha256               TEXT,
    storage_key          TEXT,
    content_type         TEXT,
    width                INTEGER,
    height               INTEGER,
    taken_wall_s         INTEGER,
    taken_offset_minutes INTEGER,
    revision             INTEGER, -- of the thumbnails that are served
    created_ms           INTEGER NOT NULL,
    status_ms            INTEGER NOT NULL,
    UNIQUE (photo_key, number)
) STRICT;
CREATE INDEX versions_by_hash ON versions (sha256, owner_key);
CREATE INDEX versions_in_quarantine ON versions (storage_key) WHERE storage_key GLOB 'quarantine/*';
CREATE INDEX versions_unfinished ON versions (status, status_ms)
    WHERE status IN ('uploading', 'transferred', 'scanning', 'scanned');

CREATE TABLE blobs (
    sha256     TEXT PRIMARY KEY,
    size_bytes INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE scans (
    key          INTEGER PRIMARY KEY,
    version_key  INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    verdict      TEXT NOT NULL CHECK (verdict IN ('clean', 'infected')),
    malware_name TEXT,
    signatures   TEXT NOT NULL,
    scanned_ms   INTEGER NOT NULL
) STRICT;
CREATE INDEX scans_by_version ON scans (version_key);

CREATE TABLE renditions (
    version_key INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    revision    INTEGER NOT NULL,
    variant     TEXT NOT NULL CHECK (variant IN ('s', 'm', 'l')),
    storage_key TEXT NOT NULL,
    sha256      TEXT NOT NULL,
    size_bytes  INTEGER NOT NULL,
    PRIMARY KEY (version_key, revision, variant)
) STRICT, WITHOUT ROWID;
CREATE INDEX renditions_by_storage_key ON renditions (storage_key);

-- Files that may have lost their last reference. Triggers write these, so none is forgotten.
CREATE TABLE tombstones (
    key         INTEGER PRIMARY KEY,
    storage_key TEXT NOT NULL,
    sha256      TEXT -- of the original; a running job on those bytes pins the file
) STRICT;

CREATE TRIGGER bury_moved_bytes AFTER UPDATE OF storage_key ON versions
WHEN old.storage_key NOT NULL AND old.storage_key IS NOT new.storage_key BEGIN
    INSERT INTO tombstones (storage_key, sha256) VALUES (old.storage_key, old.sha256);
END;

CREATE TRIGGER bury_deleted_bytes BEFORE DELETE ON versions BEGIN
    DELETE FROM renditions WHERE version_key = old.key;
    INSERT INTO tombstones (storage_key, sha256)
        SELECT old.storage_key, old.sha256 WHERE old.storage_key NOT NULL;
END;

CREATE TRIGGER bury_rendition AFTER DELETE ON renditions BEGIN
    INSERT INTO tombstones (storage_key, sha256)
        VALUES (old.storage_key, (SELECT sha256 FROM versions WHERE key = old.version_key));
END;

-- The queue

CREATE TABLE outbox (
    sequence       INTEGER PRIMARY KEY AUTOINCREMENT,
    event_id       TEXT NOT NULL UNIQUE,
    type           TEXT NOT NULL,
    owner_key      INTEGER NOT NULL, -- no foreign keys: an event outlives its subject
    owner_id       TEXT,
    version_key    INTEGER,
    correlation_id TEXT NOT NULL,
    causation_id   TEXT NOT NULL,
    payload        TEXT NOT NULL,
    occurred_ms    INTEGER NOT NULL,
    published_ms   INTEGER
) STRICT;
CREATE INDEX outbox_unpublished ON outbox (sequence) WHERE published_ms IS NULL;

CREATE VIEW envelopes AS
SELECT sequence, json_object(
    'eventId', event_id, 'eventType', type, 'schemaVersion', 1,
    'occurredAt', strftime('%Y-%m-%dT%H:%M:%fZ', occurred_ms / 1000.0, 'unixepoch'),
    'producer', 'sleetgarden', 'correlationId', correlation_id, 'causationId', causation_id,
    'ownerId', owner_id, 'payload', iif(json_valid(payload), json(payload), payload)) AS envelope
FROM outbox;

CREATE TABLE inbox (
    key            INTEGER PRIMARY KEY AUTOINCREMENT,
    consumer       TEXT NOT NULL,
    event_sequence INTEGER NOT NULL REFERENCES outbox,
    lane           TEXT NOT NULL,
    is_background  INTEGER NOT NULL DEFAULT 0,
    owner_key      INTEGER NOT NULL,
    version_key    INTEGER REFERENCES versions ON DELETE CASCADE,
    state          TEXT NOT NULL CHECK (state IN ('ready', 'delayed', 'running', 'done', 'dead')),
    due_steady     INTEGER,                    -- delayed: the retry; running: the end of the lease
    attempt_key    INTEGER,                    -- running: the attempt that holds the lease
    attempts       INTEGER NOT NULL DEFAULT 0, -- charged since the row was last opened
    interruptions  INTEGER NOT NULL DEFAULT 0, -- in a row
    opened_ms      INTEGER NOT NULL,
    UNIQUE (event_sequence, consumer)
) STRICT;
CREATE INDEX inbox_ready ON inbox (lane, is_background, owner_key) WHERE state = 'ready';
CREATE INDEX inbox_delayed ON inbox (due_steady) WHERE state = 'delayed';
CREATE INDEX inbox_running ON inbox (due_steady) WHERE state = 'running';
CREATE INDEX inbox_by_version ON inbox (version_key);

CREATE TABLE attempts (
    key           INTEGER PRIMARY KEY AUTOINCREMENT,
    inbox_key     INTEGER NOT NULL REFERENCES inbox ON DELETE CASCADE,
    number        INTEGER NOT NULL,
    started_ms    INTEGER NOT NULL,
    ended_ms      INTEGER,
    outcome       TEXT CHECK (outcome IN ('succeeded', 'failed', 'interrupted', 'superseded')),
    failure_class TEXT,
    error         TEXT,
    UNIQUE (inbox_key, number)
) STRICT;

CREATE TABLE dead_letters (
    key             INTEGER PRIMARY KEY,
    id              TEXT NOT NULL UNIQUE,
    inbox_key       INTEGER NOT NULL REFERENCES inbox ON DELETE CASCADE,
    state           TEXT NOT NULL CHECK (state IN ('open', 'replayed', 'discarded', 'obsolete')),
    failure_class   TEXT NOT NULL CHECK (failure_class IN (
        'TRANSIENT', 'PERMANENT', 'POISON', 'SECURITY_SUSPICIOUS', 'OPERATOR_REQUIRED')),
    reason          TEXT,
    error           TEXT NOT NULL,
    runbook         TEXT NOT NULL,
    attempts        INTEGER NOT NULL,
    first_failed_ms INTEGER NOT NULL,
    last_failed_ms  INTEGER NOT NULL
) STRICT;
CREATE INDEX dead_letters_by_job ON dead_letters (inbox_key);
CREATE INDEX dead_letters_open ON dead_letters (key) WHERE state = 'open';

-- The record

CREATE TABLE history (
    key            INTEGER PRIMARY KEY,
    version_key    INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    at_ms          INTEGER NOT NULL,
    what           TEXT NOT NULL,
    detail         TEXT,
    actor          TEXT NOT NULL,
    correlation_id TEXT NOT NULL
) STRICT;
CREATE INDEX history_by_version ON history (version_key);

CREATE TABLE audit (
    key            INTEGER PRIMARY KEY AUTOINCREMENT,
    at_ms          INTEGER NOT NULL,
    actor          TEXT NOT NULL,
    action         TEXT NOT NULL,
    subject        TEXT NOT NULL,
    reason         TEXT,
    correlation_id TEXT NOT NULL
) STRICT;

-- Counters, kept in step by triggers, since counting a million rows is too slow for a request.

CREATE TABLE status_counts (
    status   TEXT PRIMARY KEY,
    versions INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE month_counts ( -- photos outside the trash
    owner_key INTEGER NOT NULL,
    month     TEXT NOT NULL,
    status    TEXT NOT NULL,
    photos    INTEGER NOT NULL,
    PRIMARY KEY (owner_key, month, status)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER count_new_version AFTER INSERT ON versions BEGIN
    INSERT INTO status_counts VALUES (new.status, 1)
        ON CONFLICT DO UPDATE SET versions = versions + 1;
    UPDATE users SET used_bytes = used_bytes + new.size_bytes
        WHERE key = new.owner_key AND new.storage_key NOT NULL;
END;

CREATE TRIGGER count_changed_status AFTER UPDATE OF status ON versions
WHEN old.status != new.status BEGIN
    UPDATE status_counts SET versions = versions - 1 WHERE status = old.status;
    INSERT INTO status_counts VALUES (new.status, 1)
        ON CONFLICT DO UPDATE SET versions = versions + 1;
END;

CREATE TRIGGER count_dropped_bytes AFTER UPDATE OF storage_key ON versions
WHEN old.storage_key NOT NULL AND new.storage_key IS NULL BEGIN
    UPDATE users SET used_bytes = used_bytes - old.size_bytes WHERE key = old.owner_key;
END;

CREATE TRIGGER count_deleted_version AFTER DELETE ON versions BEGIN
    UPDATE status_counts SET versions = versions - 1 WHERE status = old.status;
    UPDATE users SET used_bytes = used_bytes - old.size_bytes
        WHERE key = old.owner_key AND old.storage_key NOT NULL;
END;

CREATE TRIGGER count_new_photo AFTER INSERT ON photos WHEN new.deleted_ms IS NULL BEGIN
    INSERT INTO month_counts
        VALUES (new.owner_key, strftime('%Y-%m', new.sort_ms / 1000, 'unixepoch'), new.status, 1)
        ON CONFLICT DO UPDATE SET photos = photos + 1;
END;

CREATE TRIGGER count_changed_photo AFTER UPDATE OF status, sort_ms, deleted_ms ON photos BEGIN
    UPDATE month_counts SET photos = photos - 1
        WHERE old.deleted_ms IS NULL AND owner_key = old.owner_key AND status = old.status
        AND month = strftime('%Y-%m', old.sort_ms / 1000, 'unixepoch');
    INSERT INTO month_counts
        SELECT new.owner_key, strftime('%Y-%m', new.sort_ms / 1000, 'unixepoch'), new.status, 1
        WHERE new.deleted_ms IS NULL
        ON CONFLICT DO UPDATE SET photos = photos + 1;
END;

CREATE TRIGGER count_deleted_photo AFTER DELETE ON photos WHEN old.deleted_ms IS NULL BEGIN
    UPDATE month_counts SET photos = photos - 1
        WHERE owner_key = old.owner_key AND status = old.status
        AND month = strftime('%Y-%m', old.sort_ms / 1000, 'unixepoch');
END;
