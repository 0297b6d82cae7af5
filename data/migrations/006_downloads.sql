-- Zip downloads, and downloads without location data.

-- See src/model/veil.h. A version has none if it cannot be vouched for, or was last rendered before
-- this migration.
CREATE TABLE veils (
    version_key INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    veil BLOB NOT NULL
) STRICT;

-- A selection that waits to be downloaded. It grants nothing: each photo is checked as it is sent.
CREATE TABLE zips (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    holder TEXT NOT NULL, -- the account or the link that made it
    title TEXT NOT NULL,
    expires_steady INTEGER NOT NULL,
    size_bytes INTEGER NOT NULL,
    photo_keys TEXT NOT NULL -- a JSON array
) STRICT;
CREATE INDEX zips_by_holder ON zips (holder, key);
CREATE INDEX zips_by_expiry ON zips (expires_steady);
