-- The files in cache/, such as previews. A row gets a new key each time its file is used, so the
-- lowest key is the least recently used.
CREATE TABLE cached_files (
    key         INTEGER PRIMARY KEY,
    storage_key TEXT NOT NULL UNIQUE,
    version_key INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
    sha256      TEXT NOT NULL,
    size_bytes  INTEGER NOT NULL
) STRICT;
CREATE INDEX cached_files_by_version ON cached_files (version_key, size_bytes);

CREATE TRIGGER bury_cached_file AFTER DELETE ON cached_files BEGIN
    INSERT INTO tombstones (storage_key) VALUES (old.storage_key);
END;

CREATE TRIGGER drop_cached_files AFTER UPDATE OF status ON versions
WHEN new.status IN ('blocked', 'superseded', 'rejected') BEGIN
    DELETE FROM cached_files WHERE version_key = new.key;
END;
