-- The search index again, now also with starts of two letters, and with a list of its words.

DROP TABLE photo_search;
CREATE VIRTUAL TABLE photo_search
    USING fts5(words, tokenize = "ascii tokenchars '_'", columnsize = 0, prefix = '2 3 4');
INSERT OR IGNORE INTO search_stale SELECT key, sort_ms FROM photos;

-- A row for each use of a word. The other kinds count a word's uses before they give its row.
CREATE VIRTUAL TABLE search_terms USING fts5vocab(photo_search, instance);
