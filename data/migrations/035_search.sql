-- The search index; see docs/internals/search.md. A backfill moves each photo here from the table
-- photo_search, which answers for that photo until then and is empty afterwards.

-- Which photos of a block have a term.
CREATE TABLE search_postings (
    block  INTEGER NOT NULL,
    term   TEXT NOT NULL,
    photos BLOB NOT NULL,
    PRIMARY KEY (block, term)
) STRICT, WITHOUT ROWID;

-- A number for each photo of a block, such as its time, and the range of those numbers.
CREATE TABLE search_columns (
    name     TEXT NOT NULL,
    block    INTEGER NOT NULL,
    least    INTEGER NOT NULL,
    greatest INTEGER NOT NULL,
    cells    BLOB NOT NULL,
    PRIMARY KEY (name, block)
) STRICT;

-- The terms under which a photo is indexed, in order, with a line break after each.
CREATE TABLE search_documents (
    photo_key INTEGER PRIMARY KEY,
    terms     TEXT NOT NULL
) STRICT;

-- The names of each town that has had a photo. The rowid is the town's id.
CREATE VIRTUAL TABLE search_towns
    USING fts5(words, tokenize = "ascii tokenchars '_'", columnsize = 0, detail = none);

-- The text that was read from a photo's current version. The rowid is the photo's key.
CREATE VIRTUAL TABLE search_texts
    USING fts5(words, tokenize = "ascii", columnsize = 0, prefix = '2 3');
CREATE TABLE search_stale_texts (photo_key INTEGER PRIMARY KEY) STRICT;

DROP TABLE search_terms;
REPLACE INTO meta SELECT 'search_backfill_key', 1 WHERE EXISTS (SELECT 1 FROM photos);

-- "Mira's" is now also indexed as "miras".
UPDATE albums SET title_words = title_words || replace(title_words, ', s,', 's,')
    WHERE instr(title_words, ', s,');

CREATE TRIGGER index_updated_photo AFTER UPDATE OF
    updated_ms, sort_time, date_source, edited_latitude, edited_longitude, sidecar_latitude,
    sidecar_longitude ON photos BEGIN
    INSERT INTO search_stale VALUES (old.key, old.sort_ms) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER index_described_version AFTER UPDATE OF latitude, longitude, is_screenshot
ON versions BEGIN
    INSERT INTO search_stale SELECT key, sort_ms FROM photos WHERE key = new.photo_key
        ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER index_new_text AFTER INSERT ON texts BEGIN
    INSERT INTO search_stale_texts SELECT photo_key FROM versions WHERE key = new.version_key
        ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER index_changed_text AFTER UPDATE ON texts BEGIN
    INSERT INTO search_stale_texts SELECT photo_key FROM versions WHERE key = new.version_key
        ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER index_deleted_text AFTER DELETE ON texts BEGIN
    INSERT INTO search_stale_texts SELECT photo_key FROM versions WHERE key = old.version_key
        ON CONFLICT DO NOTHING;
END;

-- When the text goes with its version, the trigger above no longer finds the photo.
CREATE TRIGGER index_text_of_deleted_version BEFORE DELETE ON versions BEGIN
    INSERT INTO search_stale_texts SELECT old.photo_key FROM texts WHERE version_key = old.key
        ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER index_text_of_replaced_photo AFTER UPDATE OF current_number ON photos
WHEN old.current_number != new.current_number BEGIN
    INSERT INTO search_stale_texts VALUES (new.key) ON CONFLICT DO NOTHING;
END;
