-- Files that arrive under a path: by WebDAV, an import or a watched folder.

-- What each sender has under which name. A path outlives its photo, so that a sender that compares
-- listings does not send again what was a duplicate, was rejected or has been deleted.
CREATE TABLE paths (
    key         INTEGER PRIMARY KEY,
    owner_key   INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    way         TEXT NOT NULL CHECK (way IN ('WebDAV', 'import', 'watched folder')),
    folder      TEXT NOT NULL, -- '' or ending in a slash; like the name, the sender's own bytes
    name        TEXT NOT NULL,
    stem        TEXT,          -- what a picture shares with its companions
    is_folder   INTEGER NOT NULL,
    size_bytes  INTEGER NOT NULL,
    modified_ms INTEGER NOT NULL,
    sha256      TEXT,
    sha1        TEXT,          -- for WebDAV clients that compare it
    stamp       TEXT,          -- for a watched folder: it changes when the file does
    left_out    TEXT,          -- why its bytes were not taken
    photo_key   INTEGER REFERENCES photos ON DELETE SET NULL,
    is_origin   INTEGER NOT NULL, -- the photo was made from this file
    UNIQUE (owner_key, way, folder, name)
) STRICT;
CREATE INDEX paths_by_stem ON paths (owner_key, stem, way, folder) WHERE stem NOT NULL;
CREATE INDEX paths_by_photo ON paths (photo_key);

-- What the last sweep of the watched folder left out, as JSON.
CREATE TABLE watch_report (
    key    INTEGER PRIMARY KEY CHECK (key = 1),
    report TEXT NOT NULL
) STRICT;

CREATE TRIGGER free_companions_of_malware AFTER UPDATE OF status ON photos
WHEN new.status = 'rejected' BEGIN
    UPDATE photos SET parent_key = NULL, role = NULL
        WHERE parent_key = new.key AND role = 'companion';
END;

-- A file that failed alone may find its picture before the notice of that failure is written.
CREATE INDEX notifications_by_photo ON notifications (photo_id);
CREATE TRIGGER hush_companions BEFORE INSERT ON notifications
WHEN new.kind = 'upload_failed' AND EXISTS (
    SELECT 1 FROM photos p CROSS JOIN versions v ON v.photo_key = p.key
    WHERE p.id = new.photo_id AND p.role = 'companion'
    AND v.reason IN ('unsupported_format', 'corrupt', 'truncated', 'too_large')) BEGIN
    SELECT raise(IGNORE);
END;
