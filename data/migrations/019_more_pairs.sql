-- Companions pair by identifier under any names, by naming schemes, and from uploads.

CREATE INDEX versions_by_content_id ON versions (owner_key, content_id) WHERE content_id NOT NULL;

-- The path that an upload from the page or the API had at its sender.
CREATE TABLE upload_paths (
    photo_key   INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    owner_key   INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    folder      TEXT NOT NULL, -- its SHA-256
    name        TEXT NOT NULL,
    stem        TEXT NOT NULL,
    modified_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX upload_paths_by_stem ON upload_paths (owner_key, stem, folder);

-- Photos that new rules may pair. The reconciler renews their stems and looks for their pairs.
CREATE TABLE pairing_backlog (
    photo_key INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE
) STRICT;

INSERT INTO pairing_backlog
    SELECT photo_key FROM paths WHERE photo_key NOT NULL AND (stem IS NULL
        OR stem GLOB 'pxl_*' OR stem GLOB '*.mp' OR stem GLOB '*_hevc' OR stem GLOB '*_[345]'
        OR stem GLOB 'img_o*' OR name LIKE '%.%.xmp')
    UNION SELECT photo_key FROM versions JOIN photos ON photos.key = photo_key
        WHERE content_id NOT NULL AND content_type GLOB 'video/*' AND parent_key IS NULL;
