-- An album shows equal files from guests as one tile; see store/sharing/album_duplicates.h.

ALTER TABLE album_photos ADD COLUMN is_duplicate INTEGER NOT NULL DEFAULT 0;

-- Other albums are spared the comparing.
ALTER TABLE albums ADD COLUMN has_guest_photos INTEGER NOT NULL DEFAULT 0;
UPDATE albums SET has_guest_photos = true WHERE key IN (
    SELECT album_key FROM album_photos JOIN photos ON key = photo_key WHERE guest_name NOT NULL);

-- The files whose duplicates must be worked out again. It is empty between transactions.
CREATE TABLE album_duplicates_stale (
    album_key INTEGER NOT NULL,
    sha256    TEXT NOT NULL,
    PRIMARY KEY (album_key, sha256)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER compare_added_photo AFTER INSERT ON album_photos BEGIN
    UPDATE albums SET has_guest_photos = true WHERE key = new.album_key AND NOT has_guest_photos
        AND (SELECT guest_name FROM photos WHERE key = new.photo_key) NOT NULL;
    INSERT INTO album_duplicates_stale SELECT new.album_key, sha256 FROM versions
        WHERE photo_key = new.photo_key AND sha256 NOT NULL ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER compare_removed_photo AFTER DELETE ON album_photos
WHEN EXISTS (SELECT 1 FROM albums WHERE key = old.album_key) BEGIN
    INSERT INTO album_duplicates_stale SELECT old.album_key, sha256 FROM versions
        WHERE photo_key = old.photo_key AND sha256 NOT NULL ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER compare_purged_photo BEFORE DELETE ON photos BEGIN
    INSERT INTO album_duplicates_stale
        SELECT album_key, sha256 FROM album_photos JOIN versions USING (photo_key)
        WHERE photo_key = old.key AND sha256 NOT NULL ON CONFLICT DO NOTHING;
END;

DROP TRIGGER show_in_albums;
CREATE TRIGGER show_in_albums AFTER UPDATE OF status, deleted_ms, role ON photos BEGIN
    UPDATE album_photos SET is_shown = NOT is_duplicate
        AND new.status = 'ready' AND new.deleted_ms IS NULL AND new.role IS NOT 'companion'
        WHERE photo_key = new.key;
    INSERT INTO album_duplicates_stale
        SELECT album_key, sha256 FROM album_photos JOIN versions USING (photo_key)
        WHERE photo_key = new.key AND sha256 NOT NULL ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER hide_duplicate AFTER UPDATE OF is_duplicate ON album_photos BEGIN
    UPDATE album_photos SET is_shown = NOT new.is_duplicate AND (
        SELECT status = 'ready' AND deleted_ms IS NULL AND role IS NOT 'companion'
        FROM photos WHERE key = new.photo_key)
        WHERE photo_key = new.photo_key AND album_key = new.album_key;
    INSERT INTO search_stale SELECT key, sort_ms FROM photos WHERE key = new.photo_key
        ON CONFLICT DO NOTHING;
END;

-- A photo is indexed with the senders and the albums of its copies.
CREATE TRIGGER index_parent_of_copy AFTER INSERT ON search_stale BEGIN
    INSERT INTO search_stale SELECT parent.key, parent.sort_ms
        FROM photos copy JOIN photos parent ON parent.key = copy.parent_key
        WHERE copy.key = new.photo_key AND copy.role = 'copy' ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER index_parent_of_moved_copy AFTER UPDATE OF parent_key ON photos
WHEN 'copy' IN (old.role, new.role) BEGIN
    INSERT INTO search_stale SELECT key, sort_ms FROM photos
        WHERE key IN (old.parent_key, new.parent_key) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER index_parent_of_deleted_copy AFTER DELETE ON photos WHEN old.role = 'copy' BEGIN
    INSERT INTO search_stale SELECT key, sort_ms FROM photos WHERE key = old.parent_key
        ON CONFLICT DO NOTHING;
END;

-- A copy of a companion was stacked under that companion's picture, which is another file.
UPDATE photos SET parent_key = NULL, role = NULL WHERE role = 'copy' AND NOT EXISTS (
    SELECT 1 FROM versions own JOIN versions parents USING (sha256)
    WHERE own.photo_key = photos.key AND parents.photo_key = photos.parent_key);

-- The owner now sees the parent in place of a copy, so it takes over what they did to the copy.
UPDATE photos SET is_favourite = true WHERE NOT is_favourite
    AND key IN (SELECT parent_key FROM photos WHERE role = 'copy' AND is_favourite);
UPDATE photos SET caption = (SELECT caption FROM photos copy
                             WHERE parent_key = photos.key AND role = 'copy' AND caption != '')
    WHERE caption IS NULL
    AND key IN (SELECT parent_key FROM photos WHERE role = 'copy' AND caption != '');

INSERT OR IGNORE INTO album_duplicates_stale
    SELECT album_key, sha256 FROM photos p JOIN album_photos a ON a.photo_key = p.key
    JOIN versions v ON v.photo_key = p.key WHERE guest_name NOT NULL AND sha256 NOT NULL;
INSERT OR IGNORE INTO search_stale SELECT key, sort_ms FROM photos WHERE role = 'copy';
