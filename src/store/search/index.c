#include "store/search/index.h"

#include <string.h>

#include "model/words.h"
#include "store/db/connection.h"
#include "store/db/meta.h"
#include "store/db/query.h"
#include "store/search/check.h"
#include "store/search/document.h"
#include "store/search/former_index.h"
#include "store/search/postings.h"
#include "store/search/texts.h"
#include "store/search/towns.h"
#include "store/sharing/album_duplicates.h"

#define BACKFILL_PHOTOS_PER_COMMIT 250
#define SLICE_PHOTOS 1000

static void sql_words(sqlite3_context *context, UNUSED int count, sqlite3_value **values) {
    struct buffer words = {0};
    const char *text = (const char *)sqlite3_value_text(values[0]);
    if (text) words_add_for_index(&words, text);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    sqlite3_result_text(context, words.size ? words.bytes : "", (int)words.size, SQLITE_TRANSIENT);
    buffer_release(&words);
}

bool search_add_functions(struct db *db) {
    return sqlite3_create_function(db->handle, "search_words", 1,
                                   SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, sql_words, NULL,
                                   NULL) == SQLITE_OK;
}

/* Some stale photos of one block, whose changes are gathered and then written together. */
struct slice {
    int64_t block;
    struct posting_changes changes;
    struct cells columns[COLUMN_COUNT];
    bool has_changed[COLUMN_COUNT];
    uint32_t last_town_id;
};

static bool replace_terms(struct db *db, struct slice *slice, int64_t key, const char *terms,
                          struct err *e) {
    const char *former = NULL;
    if (!document_read_indexed_terms(db, key, &former, e)) return false;
    if (strcmp(former, terms) == 0) return true;
    postings_note(&slice->changes, (uint16_t)(key % BLOCK_PHOTOS), former, terms);
    if (!*terms) return RUN(db, e, "DELETE FROM search_documents WHERE photo_key = ?", INT(key));
    return RUN(db, e, "REPLACE INTO search_documents VALUES (?, ?)", INT(key), TEXT(terms));
}

static bool index_photo(struct db *db, struct slice *slice, int64_t key, struct err *e) {
    struct document document;
    if (!document_read(db, key, &document, e)) return false;
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        int64_t *cell = &slice->columns[column].items[key % BLOCK_PHOTOS];
        slice->has_changed[column] |= *cell != document.cells[column];
        *cell = document.cells[column];
    }
    if (document.town_id && document.town_id != slice->last_town_id) {
        slice->last_town_id = document.town_id;
        if (!towns_add(db, document.town_id, e)) return false;
    }
    return replace_terms(db, slice, key, document.terms, e);
}

/* Indexes the stale photos from `first_key` on, up to the end of its block or SLICE_PHOTOS. */
static bool index_slice(struct db *db, struct slice *slice, int64_t first_key, struct err *e) {
    slice->block = first_key / BLOCK_PHOTOS;
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        if (!columns_read(db, column, slice->block, &slice->columns[column], e)) return false;
    }

    int64_t last_key = first_key;
    bool ok = true;
    struct query q =
        QUERY(db, "SELECT photo_key FROM search_stale WHERE photo_key < ? ORDER BY 1 LIMIT ?",
              INT((slice->block + 1) * BLOCK_PHOTOS), INT(SLICE_PHOTOS));
    while (ok && query_next(&q)) {
        last_key = col_int(&q);
        ok = index_photo(db, slice, last_key, e);
    }
    if (!query_close(&q, ok ? e : &(struct err){0}) || !ok) return false;

    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        if (!slice->has_changed[column]) continue;
        if (!columns_write(db, column, slice->block, &slice->columns[column], e)) return false;
    }
    return postings_apply(db, slice->block, &slice->changes, e) &&
           former_index_remove_stale(db, last_key, e) &&
           RUN(db, e, "DELETE FROM search_stale WHERE photo_key <= ?", INT(last_key));
}

static bool index_stale_photos(struct db *db, struct err *e) {
    int64_t first_key = 0;
    while (query_int(QUERY(db, "SELECT min(photo_key) FROM search_stale"), &first_key, e)) {
        if (!first_key) return true;
        struct arena before = *db_arena(db);
        struct slice *slice = ARENA_NEW(db_arena(db), struct slice);
        bool ok = index_slice(db, slice, first_key, e);
        postings_release(&slice->changes);
        arena_rewind(db_arena(db), before);
        if (!ok) break;
    }
    return false;
}

/* Notes the photos in that range of keys as stale, and also those that only the index still has. */
static bool note_stale(struct db *db, int64_t first_key, int64_t end_key, struct err *e) {
    return RUN(
        db, e,
        "INSERT OR IGNORE INTO search_stale"
        " SELECT key, sort_ms FROM photos WHERE key >= ?1 AND key < ?2 UNION ALL"
        " SELECT photo_key, 0 FROM search_documents WHERE photo_key >= ?1 AND photo_key < ?2",
        INT(first_key), INT(end_key));
}

/* Indexing a photo changes only the postings in which its old and new terms differ. That cannot
 * repair a block whose postings disagree with its documents, so such a block is built anew. */
static bool rebuild_if_damaged(struct db *db, int64_t block, struct err *e) {
    int64_t first_key = block * BLOCK_PHOTOS;
    int64_t end_key = first_key + BLOCK_PHOTOS;
    bool is_damaged = false;
    if (!search_block_is_damaged(db, block, &is_damaged, e)) return false;
    if (!is_damaged) return true;
    return RUN(db, e, "DELETE FROM search_postings WHERE block = ?", INT(block)) &&
           RUN(db, e, "DELETE FROM search_documents WHERE photo_key >= ? AND photo_key < ?",
               INT(first_key), INT(end_key)) &&
           columns_delete(db, block, e) && note_stale(db, first_key, end_key, e);
}

/* A step ends with its block at the latest, so that the next one starts with a block's first key.
 */
static bool advance_backfill(struct db *db, int64_t first_key, struct err *e) {
    int64_t block = first_key / BLOCK_PHOTOS;
    int64_t block_end = (block + 1) * BLOCK_PHOTOS;
    int64_t end_key = 0;
    int64_t last_key = 0;
    if (!query_int(QUERY(db, "SELECT key FROM photos WHERE key >= ? ORDER BY key LIMIT 1 OFFSET ?",
                         INT(first_key), INT(BACKFILL_PHOTOS_PER_COMMIT)),
                   &end_key, e) ||
        !query_int(QUERY(db, "SELECT max(key) FROM photos"), &last_key, e)) {
        return false;
    }
    if (!end_key || end_key > block_end) end_key = block_end;
    bool is_last = end_key > last_key;

    bool starts_block = first_key == LARGER(block * BLOCK_PHOTOS, 1);
    if (starts_block && !rebuild_if_damaged(db, block, e)) return false;
    if (!note_stale(db, first_key, end_key, e) || !index_stale_photos(db, e)) return false;
    if (is_last && !former_index_clear(db, e)) return false;
    return texts_note_differing(db, first_key, end_key, e) &&
           meta_set(db, SEARCH_BACKFILL_KEY, is_last ? 0 : end_key, e);
}

bool search_refresh(struct db *db, struct err *e) {
    int64_t backfill_key = 0;
    if (!album_duplicates_refresh(db, e) || !meta_get(db, SEARCH_BACKFILL_KEY, &backfill_key, e))
        return false;
    if (backfill_key && !advance_backfill(db, backfill_key, e)) return false;
    return index_stale_photos(db, e) && texts_refresh(db, e);
}

/* Only a batch that has changed something is followed by search_refresh. */
bool search_backfill(struct db *db, bool *has_more, struct err *e) {
    int64_t next_key = 0;
    if (!meta_get(db, SEARCH_BACKFILL_KEY, &next_key, e)) return false;
    *has_more |= next_key != 0;
    return !next_key || meta_set(db, SEARCH_BACKFILL_KEY, next_key, e);
}
