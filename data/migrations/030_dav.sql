-- WebDAV's dead properties and locks, and what Nextcloud's apps need.

-- A number that follows a path through moves and new contents. It is random, because a sync client
-- takes a number that it has seen before for a rename. Older paths go by their key.
ALTER TABLE paths ADD COLUMN file_id INTEGER;

-- Changes whenever a path in the account's tree does. It is the ETag of every folder there.
CREATE TABLE dav_revisions (
    owner_key INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    revision  INTEGER NOT NULL
) STRICT;
INSERT INTO dav_revisions SELECT owner_key, random() FROM path_usage;

CREATE TRIGGER revise_for_new_path AFTER INSERT ON paths WHEN new.way = 'WebDAV' BEGIN
    INSERT INTO dav_revisions VALUES (new.owner_key, random())
        ON CONFLICT DO UPDATE SET revision = excluded.revision;
END;

CREATE TRIGGER revise_for_changed_path AFTER UPDATE OF folder, name, sha256, modified_ms ON paths
WHEN new.way = 'WebDAV' BEGIN
    UPDATE dav_revisions SET revision = random() WHERE owner_key = new.owner_key;
END;

CREATE TRIGGER revise_for_deleted_path AFTER DELETE ON paths WHEN old.way = 'WebDAV' BEGIN
    UPDATE dav_revisions SET revision = random() WHERE owner_key = old.owner_key;
END;

-- Below, cost_bytes bounds the room that a row takes. Triggers add it to the
-- owner's path_usage, which counts against the quota.
CREATE TABLE dav_properties (
    path_key   INTEGER NOT NULL REFERENCES paths ON DELETE CASCADE,
    owner_key  INTEGER NOT NULL,
    space      TEXT NOT NULL,
    name       TEXT NOT NULL,
    xml        TEXT NOT NULL, -- the whole element
    cost_bytes INTEGER AS (512 + 3 * length(CAST(xml AS BLOB))),
    UNIQUE (path_key, space, name)
) STRICT;

CREATE TABLE dav_locks (
    token          TEXT PRIMARY KEY,
    owner_key      INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    root           TEXT NOT NULL, -- the locked path, '' or ending in a slash even for a file
    is_folder      INTEGER NOT NULL,
    is_deep        INTEGER NOT NULL,
    is_shared      INTEGER NOT NULL,
    holder         TEXT NOT NULL, -- the client's <owner> element, or ''
    expires_steady INTEGER NOT NULL,
    cost_bytes     INTEGER AS (512 + 3 * length(CAST(root || holder AS BLOB)))
) STRICT;
CREATE INDEX dav_locks_by_owner ON dav_locks (owner_key);
CREATE INDEX dav_locks_by_expiry ON dav_locks (expires_steady);

-- A file that arrives in chunks, each of which is a file in quarantine until they are joined.
CREATE TABLE chunked_uploads (
    key           INTEGER PRIMARY KEY,
    owner_key     INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    name          TEXT NOT NULL,
    active_steady INTEGER NOT NULL,
    size_bytes    INTEGER NOT NULL DEFAULT 0, -- of its chunks
    chunk_count   INTEGER NOT NULL DEFAULT 0,
    cost_bytes    INTEGER AS (2048 + 512 * chunk_count + size_bytes),
    UNIQUE (owner_key, name)
) STRICT;
CREATE INDEX chunked_uploads_by_activity ON chunked_uploads (active_steady);

CREATE TABLE chunks (
    upload_key  INTEGER NOT NULL REFERENCES chunked_uploads ON DELETE CASCADE,
    position    INTEGER NOT NULL, -- the number with which its name starts
    name        TEXT NOT NULL,
    size_bytes  INTEGER NOT NULL,
    storage_key TEXT NOT NULL UNIQUE,
    PRIMARY KEY (upload_key, position)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER count_new_chunk AFTER INSERT ON chunks BEGIN
    UPDATE chunked_uploads SET size_bytes = size_bytes + new.size_bytes,
        chunk_count = chunk_count + 1 WHERE key = new.upload_key;
END;

CREATE TRIGGER bury_chunk AFTER DELETE ON chunks BEGIN
    UPDATE chunked_uploads SET size_bytes = size_bytes - old.size_bytes,
        chunk_count = chunk_count - 1 WHERE key = old.upload_key;
    INSERT INTO tombstones (storage_key) VALUES (old.storage_key);
END;

CREATE TRIGGER count_grown_chunked_upload AFTER UPDATE OF size_bytes ON chunked_uploads BEGIN
    UPDATE path_usage SET cost_bytes = cost_bytes + new.cost_bytes - old.cost_bytes
        WHERE owner_key = new.owner_key;
END;

CREATE TRIGGER count_new_chunked_upload AFTER INSERT ON chunked_uploads BEGIN
    INSERT INTO path_usage VALUES (new.owner_key, new.cost_bytes)
        ON CONFLICT DO UPDATE SET cost_bytes = cost_bytes + excluded.cost_bytes;
END;

CREATE TRIGGER count_deleted_chunked_upload AFTER DELETE ON chunked_uploads BEGIN
    UPDATE path_usage SET cost_bytes = cost_bytes - old.cost_bytes WHERE owner_key = old.owner_key;
END;

CREATE TRIGGER count_new_property AFTER INSERT ON dav_properties BEGIN
    INSERT INTO path_usage VALUES (new.owner_key, new.cost_bytes)
        ON CONFLICT DO UPDATE SET cost_bytes = cost_bytes + excluded.cost_bytes;
END;

CREATE TRIGGER count_deleted_property AFTER DELETE ON dav_properties BEGIN
    UPDATE path_usage SET cost_bytes = cost_bytes - old.cost_bytes WHERE owner_key = old.owner_key;
END;

CREATE TRIGGER count_new_lock AFTER INSERT ON dav_locks BEGIN
    INSERT INTO path_usage VALUES (new.owner_key, new.cost_bytes)
        ON CONFLICT DO UPDATE SET cost_bytes = cost_bytes + excluded.cost_bytes;
END;

CREATE TRIGGER count_deleted_lock AFTER DELETE ON dav_locks BEGIN
    UPDATE path_usage SET cost_bytes = cost_bytes - old.cost_bytes WHERE owner_key = old.owner_key;
END;

-- A token is listed as a device if it was made as one, or once it has sent a file by WebDAV.
ALTER TABLE tokens ADD COLUMN is_device INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tokens ADD COLUMN uploaded_ms INTEGER;
ALTER TABLE tokens ADD COLUMN silent_steady INTEGER; -- when to tell its owner; NULL once told
CREATE INDEX tokens_by_silence ON tokens (silent_steady) WHERE silent_steady NOT NULL;
