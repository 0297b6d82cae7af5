#include "store/search/texts.h"

#include "store/db/query.h"

#define WITH_TEXT \
    " CROSS JOIN versions v ON v.photo_key = p.key AND number = current_number" \
    " CROSS JOIN texts ON version_key = v.key"

bool texts_refresh(struct db *db, struct err *e) {
    bool is_stale = false;
    if (!query_exists(QUERY(db, "SELECT 1 FROM search_stale_texts"), &is_stale, e)) return false;
    if (!is_stale) return true;
    return RUN(db, e,
               "DELETE FROM search_texts"
               " WHERE rowid IN (SELECT photo_key FROM search_stale_texts)") &&
           RUN(db, e,
               "INSERT INTO search_texts (rowid, words) SELECT p.key, search_words(text)"
               " FROM search_stale_texts"
               " CROSS JOIN photos p ON p.key = search_stale_texts.photo_key" WITH_TEXT) &&
           RUN(db, e, "DELETE FROM search_stale_texts");
}

/* The photos from ?1 and before ?2 whose text is not the one in the index. */
#define DIFFERING \
    "SELECT p.key FROM photos p" WITH_TEXT " WHERE p.key >= ?1 AND p.key < ?2" \
    " AND search_words(text) IS NOT (SELECT words FROM search_texts WHERE rowid = p.key)" \
    " UNION ALL SELECT rowid FROM search_texts WHERE rowid >= ?1 AND rowid < ?2" \
    " AND NOT EXISTS (SELECT 1 FROM photos p" WITH_TEXT " WHERE p.key = search_texts.rowid)"

bool texts_differ(struct db *db, int64_t first_key, int64_t end_key, bool *differ, struct err *e) {
    return query_exists(QUERY(db,
                              "SELECT 1 FROM (" DIFFERING ")"
                              " WHERE key NOT IN (SELECT photo_key FROM search_stale_texts)",
                              INT(first_key), INT(end_key)),
                        differ, e);
}

bool texts_note_differing(struct db *db, int64_t first_key, int64_t end_key, struct err *e) {
    return RUN(db, e, "INSERT OR IGNORE INTO search_stale_texts " DIFFERING, INT(first_key),
               INT(end_key));
}

bool texts_match(struct db *db, const char *word, bool is_prefix, struct library_set *photos,
                 struct err *e) {
    const char *phrase = arena_printf(db_arena(db), "\"%s\"%s", word, is_prefix ? "*" : "");
    struct query q = QUERY(db, "SELECT rowid FROM search_texts(?)", TEXT(phrase));
    while (query_next(&q)) library_set_add(db_arena(db), photos, col_int(&q));
    return query_close(&q, e);
}
