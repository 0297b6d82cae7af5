-- Stages, cursor tasks and derived files become general, so that a new one needs no migration.

-- The request for any stage is an internal event whose type ends in "Requested".
DROP INDEX outbox_by_owner;
CREATE INDEX outbox_by_owner ON outbox (owner_key, sequence)
    WHERE type != 'ObjectCreated' AND type NOT GLOB '*Requested';

-- The last time that each stage succeeded on each version.
CREATE TABLE stage_results (
    version_key INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    stage       TEXT NOT NULL,
    revision    INTEGER NOT NULL,
    result      TEXT, -- whatever the stage wants to keep
    PRIMARY KEY (version_key, stage)
) STRICT, WITHOUT ROWID;
INSERT INTO stage_results (version_key, stage, revision)
    SELECT key, 'render', revision FROM versions WHERE revision > 0;
UPDATE meta SET name = 'render_reruns' WHERE name = 'rerenders';

-- The latest run of each task that walks the library.
CREATE TABLE cursor_tasks (
    key          INTEGER PRIMARY KEY AUTOINCREMENT, -- each run has a new one
    name         TEXT NOT NULL UNIQUE,
    revision     INTEGER NOT NULL DEFAULT 0,        -- for a backfill, that of its stage
    is_automatic INTEGER NOT NULL,
    cursor       TEXT NOT NULL DEFAULT '',          -- the last item that is done
    done         INTEGER NOT NULL DEFAULT 0,
    found        INTEGER NOT NULL DEFAULT 0,
    failed       INTEGER NOT NULL DEFAULT 0,
    started_ms   INTEGER NOT NULL,
    ended_ms     INTEGER
) STRICT;
INSERT INTO cursor_tasks (name, is_automatic, cursor, done, found, failed, started_ms, ended_ms)
    SELECT 'rescan', is_automatic, last_sha256, files, infected, failed, started_ms, ended_ms
    FROM rescans;
DROP TABLE rescans;

-- The render stage had the revision 2, plus one for each `rerender`. One under way goes on.
INSERT INTO cursor_tasks (name, revision, is_automatic, cursor, started_ms, ended_ms)
    SELECT 'render', 2 + reruns, false, next_key - 1, now_ms, iif(next_key > 0, NULL, now_ms) FROM (
        SELECT coalesce((SELECT value FROM meta WHERE name = 'render_reruns'), 0) AS reruns,
               coalesce((SELECT value FROM meta WHERE name = 'rerender_next_key'), 0) AS next_key,
               unixepoch() * 1000 AS now_ms);
DELETE FROM meta WHERE name = 'rerender_next_key';

-- The table `renditions` holds every derived file, and `variant` is its kind. Dropping a table fires
-- none of its triggers, so no file is removed. With the legacy rename, the triggers of other tables
-- that name it do not stand in the way. The key's columns come first, since SQLite 3.40's
-- integrity_check reports NULLs that are not there in such a table otherwise.
CREATE TABLE new_renditions (
    version_key INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    revision    INTEGER NOT NULL,
    variant     TEXT NOT NULL,
    rotation    INTEGER NOT NULL,
    storage_key TEXT NOT NULL,
    sha256      TEXT NOT NULL,
    size_bytes  INTEGER NOT NULL,
    PRIMARY KEY (version_key, revision, variant, rotation)
) STRICT, WITHOUT ROWID;
INSERT INTO new_renditions
    SELECT version_key, revision, variant, 0, storage_key, sha256, size_bytes FROM renditions;
DROP TABLE renditions;
PRAGMA legacy_alter_table = ON;
ALTER TABLE new_renditions RENAME TO renditions;
PRAGMA legacy_alter_table = OFF;
CREATE INDEX renditions_by_storage_key ON renditions (storage_key);

CREATE TRIGGER bury_rendition AFTER DELETE ON renditions BEGIN
    INSERT INTO tombstones (storage_key, sha256)
        VALUES (old.storage_key, (SELECT sha256 FROM versions WHERE key = old.version_key));
    UPDATE tallies SET value = value - old.size_bytes
        WHERE name = 'stored_bytes' AND labels = 'kind="thumbnails"';
END;

CREATE TRIGGER tally_new_thumbnail AFTER INSERT ON renditions BEGIN
    UPDATE tallies SET value = value + new.size_bytes
        WHERE name = 'stored_bytes' AND labels = 'kind="thumbnails"';
END;

CREATE TRIGGER tally_changed_thumbnail AFTER UPDATE OF size_bytes ON renditions BEGIN
    UPDATE tallies SET value = value + new.size_bytes - old.size_bytes
        WHERE name = 'stored_bytes' AND labels = 'kind="thumbnails"';
END;

-- This rule is now in app/ingest/uploads.c.
DROP TRIGGER free_replaced_copy;
