-- WebDAV clients compare MD5 or SHA-1, so a listing gives both. Paths from before this migration
-- get theirs when a client first asks for them.
ALTER TABLE paths ADD COLUMN md5 TEXT;

-- What a WebDAV path costs its owner: a bound on its room in the table and the three indexes, in
-- each of which a long name spills into a page of its own.
ALTER TABLE paths ADD COLUMN cost_bytes INTEGER
    AS (iif(way = 'WebDAV', 512 + 12 * length(CAST(folder || name AS BLOB)), 0));

CREATE TABLE path_usage (
    owner_key  INTEGER PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    cost_bytes INTEGER NOT NULL
) STRICT;
INSERT INTO path_usage
    SELECT owner_key, sum(cost_bytes) FROM paths WHERE way = 'WebDAV' GROUP BY owner_key;

CREATE TRIGGER count_new_path AFTER INSERT ON paths WHEN new.way = 'WebDAV' BEGIN
    INSERT INTO path_usage VALUES (new.owner_key, new.cost_bytes)
        ON CONFLICT DO UPDATE SET cost_bytes = cost_bytes + excluded.cost_bytes;
END;

CREATE TRIGGER count_moved_path AFTER UPDATE OF owner_key, folder, name ON paths
WHEN new.way = 'WebDAV' BEGIN
    UPDATE path_usage SET cost_bytes = cost_bytes - old.cost_bytes WHERE owner_key = old.owner_key;
    INSERT INTO path_usage VALUES (new.owner_key, new.cost_bytes)
        ON CONFLICT DO UPDATE SET cost_bytes = cost_bytes + excluded.cost_bytes;
END;

CREATE TRIGGER count_deleted_path AFTER DELETE ON paths WHEN old.way = 'WebDAV' BEGIN
    UPDATE path_usage SET cost_bytes = cost_bytes - old.cost_bytes WHERE owner_key = old.owner_key;
END;
