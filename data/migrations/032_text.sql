-- Documents, and the text that is read from them and from pictures.

-- The kind `document` is new. Removing a CHECK changes nothing in the stored rows, so the schema's
-- text is edited, as SQLite's page on ALTER TABLE describes, and the table need not be copied.
PRAGMA writable_schema = ON;
UPDATE sqlite_schema
    SET sql = replace(sql, 'CHECK (kind IN (''photo'', ''graphic'', ''animation'', ''video'', ''panorama''))', '')
    WHERE type = 'table' AND name = 'versions';
PRAGMA writable_schema = RESET;

ALTER TABLE versions ADD COLUMN is_screenshot INTEGER NOT NULL DEFAULT 0;

-- Whether a quick look at the picture has found lines of text. NULL if nobody has looked yet.
ALTER TABLE versions ADD COLUMN text_hint TEXT;

-- Revision 2 of the metadata stage finds screenshots. What a camera has taken is none, and neither is
-- a video, so those files need not be read again.
UPDATE stage_results SET revision = 2 WHERE stage = 'metadata' AND revision = 1 AND EXISTS
    (SELECT 1 FROM versions WHERE key = version_key AND (camera NOT NULL OR kind = 'video'));

-- A version has a row only if words were found in it.
CREATE TABLE texts (
    version_key INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    text        TEXT NOT NULL
) STRICT;
