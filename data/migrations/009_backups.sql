-- A backup folder serves one library, which it knows by this id. A restored library keeps it.
INSERT INTO meta VALUES ('library_id', lower(hex(randomblob(16))));

-- Until the first backup, one is overdue from this time on.
INSERT INTO meta VALUES ('backup_expected_since_ms', 1000 * unixepoch());

-- What an import has told of a photo already, so that a second one undoes no later edit.
CREATE TABLE import_marks (
    photo_key INTEGER NOT NULL REFERENCES photos ON DELETE CASCADE,
    fact      TEXT NOT NULL,
    PRIMARY KEY (photo_key, fact)
) STRICT, WITHOUT ROWID;

-- The album that imports mean by a title, whatever its owner has called it since.
CREATE TABLE import_albums (
    album_key INTEGER PRIMARY KEY REFERENCES albums ON DELETE CASCADE,
    title     TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX import_albums_by_title ON import_albums (title);
