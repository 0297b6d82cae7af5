-- Edits, search, albums, links and guests.

ALTER TABLE sessions ADD COLUMN address TEXT;
ALTER TABLE sessions ADD COLUMN user_agent TEXT;

ALTER TABLE notifications ADD COLUMN topic TEXT; -- a newer one replaces the last of its topic
CREATE INDEX notifications_by_topic ON notifications (topic) WHERE topic NOT NULL;

-- Photos

ALTER TABLE photos ADD COLUMN edited_wall_s INTEGER;
ALTER TABLE photos ADD COLUMN edited_offset_minutes INTEGER;
ALTER TABLE photos ADD COLUMN is_held INTEGER NOT NULL DEFAULT 0;
ALTER TABLE photos ADD COLUMN guest_key INTEGER REFERENCES guests ON DELETE SET NULL;
ALTER TABLE photos ADD COLUMN guest_name TEXT; -- outlives the link

-- A photo that is tucked under another has no tile of its own, and goes when that one does.
ALTER TABLE photos ADD COLUMN parent_key INTEGER REFERENCES photos ON DELETE CASCADE;
ALTER TABLE photos ADD COLUMN role TEXT CHECK (role IN ('copy', 'companion'));

-- 0 the timeline, 1 the trash, 2 tucked away.
ALTER TABLE photos ADD COLUMN shelf INTEGER AS (iif(parent_key IS NULL, deleted_ms NOT NULL, 2));

DROP INDEX photos_by_time;
DROP INDEX photos_by_status;
CREATE INDEX photos_by_time ON photos (owner_key, shelf, sort_ms);
CREATE INDEX photos_by_status ON photos (owner_key, shelf, status, sort_ms);
CREATE INDEX photos_by_parent ON photos (parent_key);
CREATE INDEX photos_by_guest ON photos (guest_key);
CREATE INDEX photos_in_trash ON photos (deleted_steady) WHERE deleted_steady NOT NULL;
CREATE INDEX photos_held ON photos (owner_key) WHERE is_held;

DROP TRIGGER count_new_photo;
DROP TRIGGER count_changed_photo;
DROP TRIGGER count_deleted_photo;

CREATE TRIGGER count_new_photo AFTER INSERT ON photos WHEN new.shelf = 0 BEGIN
    INSERT INTO month_counts
        VALUES (new.owner_key, strftime('%Y-%m', new.sort_ms / 1000, 'unixepoch'), new.status, 1)
        ON CONFLICT DO UPDATE SET photos = photos + 1;
END;

CREATE TRIGGER count_changed_photo AFTER UPDATE OF status, sort_ms, deleted_ms, parent_key ON photos
BEGIN
    UPDATE month_counts SET photos = photos - 1
        WHERE old.shelf = 0 AND owner_key = old.owner_key AND status = old.status
        AND month = strftime('%Y-%m', old.sort_ms / 1000, 'unixepoch');
    INSERT INTO month_counts
        SELECT new.owner_key, strftime('%Y-%m', new.sort_ms / 1000, 'unixepoch'), new.status, 1
        WHERE new.shelf = 0
        ON CONFLICT DO UPDATE SET photos = photos + 1;
END;

CREATE TRIGGER count_deleted_photo AFTER DELETE ON photos WHEN old.shelf = 0 BEGIN
    UPDATE month_counts SET photos = photos - 1
        WHERE owner_key = old.owner_key AND status = old.status
        AND month = strftime('%Y-%m', old.sort_ms / 1000, 'unixepoch');
END;

-- With a replacement, a copy is one no longer.
CREATE TRIGGER free_replaced_copy AFTER INSERT ON versions WHEN new.number > 1 BEGIN
    UPDATE photos SET parent_key = NULL, role = NULL WHERE key = new.photo_key AND role = 'copy';
END;

-- What an owner has deleted for good, so that no sync brings it back.
CREATE TABLE purged_hashes (
    owner_key INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    sha256    TEXT NOT NULL,
    PRIMARY KEY (owner_key, sha256)
) STRICT, WITHOUT ROWID;

-- Albums

CREATE TABLE albums (
    key         INTEGER PRIMARY KEY AUTOINCREMENT,
    id          TEXT NOT NULL UNIQUE,
    owner_key   INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    title       TEXT NOT NULL,
    title_words TEXT NOT NULL, -- as search folds them
    cover_key   INTEGER,       -- counts only while the album shows that photo
    created_ms  INTEGER NOT NULL,
    updated_ms  INTEGER NOT NULL
) STRICT;
CREATE INDEX albums_by_owner ON albums (owner_key, title);

-- The owner has a row too.
CREATE TABLE album_members (
    user_key  INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    album_key INTEGER NOT NULL REFERENCES albums ON DELETE CASCADE,
    role      TEXT NOT NULL CHECK (role IN ('view', 'add', 'owner')),
    PRIMARY KEY (user_key, album_key)
) STRICT, WITHOUT ROWID;
CREATE INDEX album_members_by_album ON album_members (album_key);

CREATE TABLE album_photos (
    photo_key INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    album_key INTEGER NOT NULL REFERENCES albums ON DELETE CASCADE,
    is_shown  INTEGER NOT NULL, -- to others than its owner: ready, and outside the trash
    PRIMARY KEY (photo_key, album_key)
) STRICT, WITHOUT ROWID;
CREATE INDEX album_photos_by_album ON album_photos (album_key, is_shown);

CREATE TRIGGER show_in_albums AFTER UPDATE OF status, deleted_ms, role ON photos BEGIN
    UPDATE album_photos
        SET is_shown = new.status = 'ready' AND new.deleted_ms IS NULL AND new.role IS NOT 'companion'
        WHERE photo_key = new.key;
END;

-- Links

CREATE TABLE shares (
    key            INTEGER PRIMARY KEY AUTOINCREMENT,
    id             TEXT NOT NULL UNIQUE,
    token          TEXT NOT NULL, -- in the clear, since its owner may copy the link again
    token_hash     TEXT NOT NULL UNIQUE,
    owner_key      INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    album_key      INTEGER REFERENCES albums ON DELETE CASCADE,
    photo_key      INTEGER REFERENCES photos ON DELETE CASCADE,
    title          TEXT,
    password_hash  TEXT,
    expires_ms     INTEGER,
    expires_steady INTEGER,
    allow_view     INTEGER NOT NULL,
    allow_download INTEGER NOT NULL,
    allow_location INTEGER NOT NULL,
    allow_upload   INTEGER NOT NULL,
    max_files      INTEGER NOT NULL,
    max_bytes      INTEGER NOT NULL,
    used_files     INTEGER NOT NULL DEFAULT 0, -- with the uploads that are still open
    used_bytes     INTEGER NOT NULL DEFAULT 0,
    spared_files   INTEGER NOT NULL DEFAULT 0, -- uploads that cost no budget, though they left rows
    created_ms     INTEGER NOT NULL
) STRICT;
CREATE INDEX shares_by_owner ON shares (owner_key);
CREATE INDEX shares_by_album ON shares (album_key);
CREATE INDEX shares_by_photo ON shares (photo_key);

CREATE TABLE guests (
    key            INTEGER PRIMARY KEY AUTOINCREMENT,
    hash           TEXT NOT NULL UNIQUE,
    share_key      INTEGER NOT NULL REFERENCES shares ON DELETE CASCADE,
    name           TEXT NOT NULL,
    accepted_files INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX guests_by_share ON guests (share_key, accepted_files);

CREATE TRIGGER charge_link AFTER INSERT ON versions WHEN new.number = 1 BEGIN
    UPDATE shares SET used_files = used_files + 1, used_bytes = used_bytes + new.size_bytes
        WHERE key = (SELECT share_key FROM photos p JOIN guests g ON g.key = guest_key
                     WHERE p.key = new.photo_key);
END;

CREATE TRIGGER refund_link AFTER UPDATE OF status ON versions
WHEN new.number = 1 AND new.status != old.status
AND new.status IN ('expired', 'cancelled', 'duplicate') BEGIN
    UPDATE shares SET used_files = used_files - 1, used_bytes = used_bytes - new.size_bytes,
        spared_files = spared_files + 1
        WHERE key = (SELECT share_key FROM photos p JOIN guests g ON g.key = guest_key
                     WHERE p.key = new.photo_key);
END;

-- No guest can finish these now, so they are overdue for the reconciler, which frees their quota.
CREATE TRIGGER abandon_uploads BEFORE DELETE ON guests BEGIN
    UPDATE versions SET active_steady = 0 WHERE number = 1 AND +status = 'uploading'
        AND photo_key IN (SELECT key FROM photos WHERE guest_key = old.key);
END;

-- Search; see store/search.c. Triggers only note what is stale, so they work in any SQLite shell.

-- Without an index of its own, a start like "img" or "jpg" would have all its matches merged first.
CREATE VIRTUAL TABLE photo_search
    USING fts5(words, tokenize = "ascii tokenchars '_'", columnsize = 0, prefix = '3 4');

CREATE TABLE search_stale (
    photo_key       INTEGER PRIMARY KEY,
    indexed_sort_ms INTEGER NOT NULL
) STRICT;
INSERT INTO search_stale SELECT key, sort_ms FROM photos;

CREATE TRIGGER index_new_photo AFTER INSERT ON photos BEGIN
    INSERT INTO search_stale VALUES (new.key, new.sort_ms) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER index_changed_photo AFTER UPDATE OF
    current_number, status, sort_ms, caption, is_favourite, deleted_ms, parent_key ON photos BEGIN
    INSERT INTO search_stale VALUES (old.key, old.sort_ms) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER index_deleted_photo AFTER DELETE ON photos BEGIN
    INSERT INTO search_stale VALUES (old.key, old.sort_ms) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER index_changed_version AFTER UPDATE OF filename, kind, camera, lens, file_caption
ON versions BEGIN
    INSERT INTO search_stale SELECT key, sort_ms FROM photos WHERE key = new.photo_key
        ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER index_added_to_album AFTER INSERT ON album_photos BEGIN
    INSERT INTO search_stale SELECT key, sort_ms FROM photos WHERE key = new.photo_key
        ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER index_shared_photo AFTER INSERT ON shares BEGIN
    INSERT INTO search_stale SELECT key, sort_ms FROM photos WHERE key = new.photo_key
        ON CONFLICT DO NOTHING;
END;

-- The tag of an album that is gone may stay, since its key is never used again.
CREATE TRIGGER index_removed_from_album AFTER DELETE ON album_photos
WHEN EXISTS (SELECT 1 FROM albums WHERE key = old.album_key) BEGIN
    INSERT INTO search_stale SELECT key, sort_ms FROM photos WHERE key = old.photo_key
        ON CONFLICT DO NOTHING;
END;
