-- Companions pair on evidence, once both files have been read.

ALTER TABLE versions ADD COLUMN content_id TEXT; -- Apple's, which both halves of a Live Photo have

-- NULL for most photos; see `enum pairing` in model/version.h.
ALTER TABLE photos ADD COLUMN pairing TEXT;
CREATE INDEX photos_with_unchecked_pair ON photos (key) WHERE pairing IN ('unchecked', 'reread');

-- Where a new file arrived, until it has been read and has had its chance to pair.
CREATE TABLE unpaired_paths (
    photo_key   INTEGER PRIMARY KEY REFERENCES photos ON DELETE CASCADE,
    owner_key   INTEGER NOT NULL,
    way         TEXT NOT NULL,
    folder      TEXT NOT NULL,
    name        TEXT NOT NULL,
    stem        TEXT NOT NULL,
    modified_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX unpaired_paths_by_stem ON unpaired_paths (owner_key, stem, way, folder);

-- Thousands of sidecars can have the same bytes, and are told apart by their names.
DROP INDEX versions_by_hash;
CREATE INDEX versions_by_hash ON versions (sha256, owner_key, filename COLLATE NOCASE);

-- A file is no longer paired before its scan.
DROP TRIGGER free_companions_of_malware;

-- Existing pairs were made by name alone, and so were the moves of new files into the trash.
UPDATE photos SET pairing = 'unchecked' WHERE role = 'companion' OR (deleted_ms NOT NULL AND EXISTS (
    SELECT 1 FROM versions v WHERE photo_key = photos.key
    AND EXISTS (SELECT 1 FROM history WHERE version_key = v.key AND detail = 'a deleted photo')
    AND NOT EXISTS (SELECT 1 FROM history WHERE version_key = v.key AND what = 'restored')));
