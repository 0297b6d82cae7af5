-- Partners, favourites among other people's photos, and links to a loose selection.

CREATE TABLE partners (
    owner_key   INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    partner_key INTEGER NOT NULL REFERENCES users ON DELETE CASCADE, -- may see the owner's library
    in_timeline INTEGER NOT NULL DEFAULT 0, -- the partner has chosen to see it among their own photos
    PRIMARY KEY (owner_key, partner_key)
) STRICT, WITHOUT ROWID;
CREATE INDEX partners_by_partner ON partners (partner_key);

-- An owner's own favourite is photos.is_favourite. A row here counts only while the account may see
-- the photo.
CREATE TABLE favourites (
    photo_key INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    user_key  INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    PRIMARY KEY (photo_key, user_key)
) STRICT, WITHOUT ROWID;
CREATE INDEX favourites_by_user ON favourites (user_key);

CREATE TRIGGER index_new_favourite AFTER INSERT ON favourites BEGIN
    INSERT INTO search_stale SELECT key, sort_ms FROM photos WHERE key = new.photo_key
        ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER index_former_favourite AFTER DELETE ON favourites BEGIN
    INSERT INTO search_stale SELECT key, sort_ms FROM photos WHERE key = old.photo_key
        ON CONFLICT DO NOTHING;
END;

ALTER TABLE shares ADD COLUMN is_selection INTEGER NOT NULL DEFAULT 0;

CREATE TABLE share_photos (
    share_key INTEGER NOT NULL REFERENCES shares ON DELETE CASCADE,
    photo_key INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    PRIMARY KEY (share_key, photo_key)
) STRICT, WITHOUT ROWID;
CREATE INDEX share_photos_by_photo ON share_photos (photo_key);

-- A link's key is never used again, so the tag of a revoked one may stay in the index.
CREATE TRIGGER index_selected_photo AFTER INSERT ON share_photos BEGIN
    INSERT INTO search_stale SELECT key, sort_ms FROM photos WHERE key = new.photo_key
        ON CONFLICT DO NOTHING;
END;
