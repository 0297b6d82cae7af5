-- Titles, tags, people, ratings, places and the archive, in the three layers of model/annotations.h.
-- A NULL leaves a field to the layer below. Tags and people have a line break after each.

ALTER TABLE versions ADD COLUMN file_title TEXT;
ALTER TABLE versions ADD COLUMN file_tags TEXT;
ALTER TABLE versions ADD COLUMN file_people TEXT;
ALTER TABLE versions ADD COLUMN file_rating INTEGER;

-- What all of a photo's sidecars say together; store/photos/sidecars.c derives it.
ALTER TABLE photos ADD COLUMN sidecar_title TEXT;
ALTER TABLE photos ADD COLUMN sidecar_caption TEXT;
ALTER TABLE photos ADD COLUMN sidecar_tags TEXT;
ALTER TABLE photos ADD COLUMN sidecar_people TEXT;
ALTER TABLE photos ADD COLUMN sidecar_rating INTEGER;
ALTER TABLE photos ADD COLUMN sidecar_archived INTEGER;
ALTER TABLE photos ADD COLUMN sidecar_latitude REAL;
ALTER TABLE photos ADD COLUMN sidecar_longitude REAL;

-- The edited caption is photos.caption. An edited place of 0, 0 says that the photo has none.
ALTER TABLE photos ADD COLUMN edited_title TEXT;
ALTER TABLE photos ADD COLUMN edited_tags TEXT;
ALTER TABLE photos ADD COLUMN edited_people TEXT;
ALTER TABLE photos ADD COLUMN edited_rating INTEGER;
ALTER TABLE photos ADD COLUMN edited_archived INTEGER;
ALTER TABLE photos ADD COLUMN edited_latitude REAL;
ALTER TABLE photos ADD COLUMN edited_longitude REAL;

-- What `import` has read from JSON and CSV files, which the library does not keep.
CREATE TABLE imported_sidecars (
    photo_key INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    title     TEXT,
    caption   TEXT,
    tags      TEXT,
    people    TEXT,
    rating    INTEGER,
    archived  INTEGER,
    latitude  REAL,
    longitude REAL,
    time      TEXT
) STRICT;
INSERT INTO imported_sidecars (photo_key, time)
    SELECT key, sidecar_time FROM photos WHERE sidecar_time NOT NULL;

-- The pictures whose companions have changed in this transaction.
CREATE TABLE sidecars_stale (photo_key INTEGER PRIMARY KEY) STRICT;

CREATE TRIGGER note_changed_companion AFTER UPDATE OF status, deleted_ms, parent_key, role ON photos
WHEN 'companion' IN (old.role, new.role) BEGIN
    INSERT INTO sidecars_stale SELECT key FROM photos WHERE key IN (old.parent_key, new.parent_key)
        ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER note_deleted_companion AFTER DELETE ON photos WHEN old.role = 'companion' BEGIN
    INSERT INTO sidecars_stale SELECT key FROM photos WHERE key = old.parent_key
        ON CONFLICT DO NOTHING;
END;

-- The archive is a part of shelf 0 that the timeline and its counts leave out.
ALTER TABLE photos ADD COLUMN in_archive INTEGER
    AS (shelf = 0 AND coalesce(edited_archived, sidecar_archived, false));

DROP INDEX photos_by_time;
DROP INDEX photos_by_status;
CREATE INDEX photos_by_time ON photos (owner_key, shelf, in_archive, sort_ms);
CREATE INDEX photos_by_status ON photos (owner_key, shelf, in_archive, status, sort_ms);

DROP TRIGGER count_changed_photo;
CREATE TRIGGER count_changed_photo AFTER UPDATE OF
    status, sort_ms, deleted_ms, parent_key, edited_archived, sidecar_archived ON photos
BEGIN
    UPDATE month_counts SET photos = photos - 1
        WHERE old.shelf = 0 AND NOT old.in_archive
        AND owner_key = old.owner_key AND status = old.status
        AND month = strftime('%Y-%m', old.sort_ms / 1000, 'unixepoch');
    INSERT INTO month_counts
        SELECT new.owner_key, strftime('%Y-%m', new.sort_ms / 1000, 'unixepoch'), new.status, 1
        WHERE new.shelf = 0 AND NOT new.in_archive
        ON CONFLICT DO UPDATE SET photos = photos + 1;
END;

DROP TRIGGER count_deleted_photo;
CREATE TRIGGER count_deleted_photo AFTER DELETE ON photos
WHEN old.shelf = 0 AND NOT old.in_archive BEGIN
    UPDATE month_counts SET photos = photos - 1
        WHERE owner_key = old.owner_key AND status = old.status
        AND month = strftime('%Y-%m', old.sort_ms / 1000, 'unixepoch');
END;

CREATE TRIGGER index_annotated_photo AFTER UPDATE OF
    edited_title, edited_tags, edited_people, edited_rating, edited_archived, sidecar_title,
    sidecar_caption, sidecar_tags, sidecar_people, sidecar_rating, sidecar_archived ON photos BEGIN
    INSERT INTO search_stale VALUES (old.key, old.sort_ms) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER index_annotated_version AFTER UPDATE OF
    file_title, file_tags, file_people, file_rating ON versions BEGIN
    INSERT INTO search_stale SELECT key, sort_ms FROM photos WHERE key = new.photo_key
        ON CONFLICT DO NOTHING;
END;
