-- An album shows a failed photo to others too, as a tile without a thumbnail.

DROP TRIGGER show_in_albums;
CREATE TRIGGER show_in_albums AFTER UPDATE OF status, deleted_ms, role ON photos BEGIN
    UPDATE album_photos SET is_shown = NOT is_duplicate AND new.status IN ('ready', 'failed')
        AND new.deleted_ms IS NULL AND new.role IS NOT 'companion'
        WHERE photo_key = new.key;
    INSERT INTO album_duplicates_stale
        SELECT album_key, sha256 FROM album_photos JOIN versions USING (photo_key)
        WHERE photo_key = new.key AND sha256 NOT NULL ON CONFLICT DO NOTHING;
END;

DROP TRIGGER hide_duplicate;
CREATE TRIGGER hide_duplicate AFTER UPDATE OF is_duplicate ON album_photos BEGIN
    UPDATE album_photos SET is_shown = NOT new.is_duplicate AND (
        SELECT status IN ('ready', 'failed') AND deleted_ms IS NULL AND role IS NOT 'companion'
        FROM photos WHERE key = new.photo_key)
        WHERE photo_key = new.photo_key AND album_key = new.album_key;
    INSERT INTO search_stale SELECT key, sort_ms FROM photos WHERE key = new.photo_key
        ON CONFLICT DO NOTHING;
END;

-- Failures are counted without reading the companions, of which a library may have one per photo.
CREATE INDEX photos_failed ON photos (key) WHERE status = 'failed' AND role IS NOT 'companion';
CREATE INDEX versions_failed_replacements ON versions (photo_key)
    WHERE status = 'failed' AND number > 1;

UPDATE album_photos SET is_shown = true WHERE NOT is_duplicate AND photo_key IN (
    SELECT key FROM photos WHERE status = 'failed' AND role IS NOT 'companion' AND deleted_ms IS NULL);
INSERT OR IGNORE INTO album_duplicates_stale
    SELECT album_key, sha256 FROM photos p JOIN album_photos a ON a.photo_key = p.key
    JOIN versions v ON v.photo_key = p.key
    WHERE p.status = 'failed' AND role IS NOT 'companion' AND sha256 NOT NULL;

-- A sound recording, a document or an archive is no longer a dead letter or a notification.
CREATE TEMP TABLE pictureless AS SELECT v.key, p.id AS photo_id
    FROM photos p JOIN versions v ON v.photo_key = p.key AND v.number = p.current_number
    WHERE p.status = 'failed' AND role IS NOT 'companion' AND reason = 'unsupported_format'
    AND (content_type GLOB 'audio/*' OR content_type GLOB 'application/*'
         OR content_type = 'text/plain' AND filename LIKE '%.txt');
UPDATE dead_letters SET state = 'obsolete' WHERE state = 'open' AND inbox_key IN (
    SELECT key FROM inbox WHERE consumer = 'render' AND version_key IN (SELECT key FROM pictureless));
UPDATE inbox SET state = 'done'
    WHERE state = 'dead' AND consumer = 'render' AND version_key IN (SELECT key FROM pictureless);
DELETE FROM notifications
    WHERE kind = 'upload_failed' AND photo_id IN (SELECT photo_id FROM pictureless);
DROP TABLE pictureless;
