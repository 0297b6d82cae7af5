#include "store/search/index.h"

#include <stdlib.h>
#include <string.h>

#include "model/words.h"
#include "store/db/connection.h"
#include "store/db/meta.h"
#include "store/db/query.h"
#include "store/photos/version_row.h"
#include "store/search/columns.h"
#include "store/search/former_index.h"
#include "store/search/postings.h"
#include "store/search/terms.h"
#include "store/search/texts.h"
#include "store/search/towns.h"
#include "store/sharing/album_duplicates.h"

#define BACKFILL_NEXT_KEY "search_backfill_key"
#define BACKFILL_PHOTOS_PER_COMMIT 250
#define SLICE_PHOTOS 1000

#define COPIES " WHERE copy.parent_key = p.key AND copy.role = 'copy'"
#define SHOWN(field) "coalesce(edited_" field ", sidecar_" field ", file_" field ")"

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

/* What the index is to hold of one photo. A companion, or a photo that is gone, has no terms. */
struct document {
    const char *terms;
    int64_t cells[COLUMN_COUNT];
    uint32_t town_id;
};

static void col_document(struct query *q, struct document *document) {
    struct arena *a = db_arena(q->db);
    struct buffer terms = {0};
    struct named_place town;
    struct place place = col_cells(q, document->cells);
    if (place_is_known(place) && gazetteer_at(place, &town)) {
        document->town_id = town.id;
        buffer_printf(&terms, TOWN_MARK "%u\n", town.id);
    }

    char *marks = col_text(q);
    for (char *space = marks; (space = strchr(space, ' '));) *space = '\n';
    buffer_add_text(&terms, marks);

    struct taken_time time = col_date(q);
    terms_add_date(&terms, &time, (enum date_source)COL_NAME(q, date_source_names));
    terms_add_labels(a, &terms, &tag_marks, col_text(q));
    terms_add_labels(a, &terms, &person_marks, col_text(q));
    terms_add_words(&terms, col_text(q));
    document->terms = terms_sort(a, &terms);
    buffer_release(&terms);
}

static bool read_document(struct db *db, int64_t key, struct document *document, struct err *e) {
    /* clang-format off */
    struct query q = QUERY(db,
        "SELECT " CELL_COLUMNS ","
        " printf('_m%d _s%s _k%s %s %s %s %s %s %s %s %s %s %s %s %s ', p.owner_key, p.status, kind,"
        "   (SELECT '_p' || p.key FROM shares WHERE photo_key = p.key AND deleted_ms IS NULL),"
        "   (SELECT group_concat('_e' || share_key, ' ') FROM share_photos"
        "    WHERE photo_key = p.key AND deleted_ms IS NULL),"
        "   iif(is_favourite, '_f', ''), iif(is_screenshot, '_screenshot', ''),"
        "   (SELECT group_concat('_v' || user_key, ' ') FROM favourites WHERE photo_key = p.key),"
        "   CASE shelf WHEN 0 THEN '_o' WHEN 1 THEN '_t' END || p.owner_key,"
        "   iif(deleted_ms IS NULL AND number = 1, '_g' || guest_key, ''),"
        "   (SELECT group_concat('_a' || album_key, ' ') FROM album_photos"
        "    WHERE photo_key = p.key AND deleted_ms IS NULL AND NOT is_duplicate),"
        "   iif(role = 'copy', '_c' || p.owner_key, ''),"
        "   (SELECT group_concat('_b' || album_key, ' ') FROM photos copy"
        "    CROSS JOIN album_photos ON photo_key = copy.key" COPIES
        "    AND copy.deleted_ms IS NULL AND NOT is_duplicate),"
        "   iif(in_archive, '_h' || p.owner_key, ''), '_r' || " SHOWN("rating") "),"
        " sort_time, date_source, " SHOWN("tags") ", " SHOWN("people") ","
        " printf('%s %s %s %s %s %s %s', filename, coalesce(caption, sidecar_caption, file_caption),"
        "   " SHOWN("title") ", camera, lens, guest_name,"
        "   (SELECT group_concat(guest_name || ' ' || coalesce(caption, ''), ' ')"
        "    FROM photos copy" COPIES "))"
        " FROM photos p CROSS JOIN versions v ON v.photo_key = p.key AND number = current_number"
        " WHERE p.key = ? AND role IS NOT 'companion'", INT(key));
    /* clang-format on */
    *document = (struct document){.terms = "", .cells = {EMPTY_CELL, EMPTY_CELL, EMPTY_CELL}};
    if (query_next(&q)) col_document(&q, document);
    return query_close(&q, e);
}

/* Some stale photos of one block, whose changes are gathered and then written together. */
struct slice {
    bool is_backfill;
    int64_t block;
    struct posting_changes changes;
    struct cells columns[COLUMN_COUNT];
    bool has_changed[COLUMN_COUNT];
    uint32_t last_town_id;
};

static bool replace_terms(struct db *db, struct slice *slice, int64_t key, const char *terms,
                          struct err *e) {
    struct query q = QUERY(db, "SELECT terms FROM search_documents WHERE photo_key = ?", INT(key));
    const char *former = query_next(&q) ? col_text(&q) : "";
    if (!query_close(&q, e)) return false;

    /* A backfill may be a repair, so it does not trust that the former terms have their postings. */
    uint16_t offset = (uint16_t)(key % BLOCK_PHOTOS);
    postings_note(&slice->changes, offset, former, terms);
    if (slice->is_backfill && *former) postings_note(&slice->changes, offset, "", terms);

    if (strcmp(former, terms) == 0) return true;
    if (!*terms) return RUN(db, e, "DELETE FROM search_documents WHERE photo_key = ?", INT(key));
    return RUN(db, e, "REPLACE INTO search_documents VALUES (?, ?)", INT(key), TEXT(terms));
}

static bool index_photo(struct db *db, struct slice *slice, int64_t key, struct err *e) {
    struct document document;
    if (!read_document(db, key, &document, e)) return false;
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

static bool index_stale_photos(struct db *db, bool is_backfill, struct err *e) {
    int64_t first_key = 0;
    while (query_int(QUERY(db, "SELECT min(photo_key) FROM search_stale"), &first_key, e)) {
        if (!first_key) return true;
        struct arena before = *db_arena(db);
        struct slice *slice = ARENA_NEW(db_arena(db), struct slice);
        slice->is_backfill = is_backfill;
        bool ok = index_slice(db, slice, first_key, e);
        postings_release(&slice->changes);
        arena_rewind(db_arena(db), before);
        if (!ok) break;
    }
    return false;
}

static bool advance_backfill(struct db *db, int64_t first_key, struct err *e) {
    int64_t next_key = 0;
    if (!query_int(QUERY(db, "SELECT key FROM photos WHERE key >= ? ORDER BY key LIMIT 1 OFFSET ?",
                         INT(first_key), INT(BACKFILL_PHOTOS_PER_COMMIT)),
                   &next_key, e)) {
        return false;
    }
    int64_t end_key = next_key ? next_key : INT64_MAX;
    return RUN(db, e,
               "INSERT OR IGNORE INTO search_stale SELECT key, sort_ms FROM photos"
               " WHERE key >= ? AND key < ?",
               INT(first_key), INT(end_key)) &&
           texts_note_missing(db, first_key, end_key, e) && index_stale_photos(db, true, e) &&
           meta_set(db, BACKFILL_NEXT_KEY, next_key, e) && (next_key || former_index_clear(db, e));
}

bool search_refresh(struct db *db, struct err *e) {
    int64_t backfill_key = 0;
    if (!album_duplicates_refresh(db, e) || !meta_get(db, BACKFILL_NEXT_KEY, &backfill_key, e))
        return false;
    if (backfill_key && !advance_backfill(db, backfill_key, e)) return false;
    return index_stale_photos(db, false, e) && texts_refresh(db, e);
}

/* Only a batch that has changed something is followed by search_refresh. */
bool search_backfill(struct db *db, bool *has_more, struct err *e) {
    int64_t next_key = 0;
    if (!meta_get(db, BACKFILL_NEXT_KEY, &next_key, e)) return false;
    *has_more |= next_key != 0;
    return !next_key || meta_set(db, BACKFILL_NEXT_KEY, next_key, e);
}
