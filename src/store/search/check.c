#include "store/search/check.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "store/db/meta.h"
#include "store/search/document.h"
#include "store/search/index.h"
#include "store/search/postings.h"
#include "store/search/texts.h"
#include "store/search/towns.h"

/* A block's postings and its documents list the same pairs of a term and a photo, in different
 * orders. So each side is summed up, with this number for each pair. */
static uint64_t hash_of_pair(uint64_t term_hash, uint64_t offset) {
    uint64_t mixed = (term_hash + offset) * 0x9e3779b97f4a7c15;
    return (mixed ^ mixed >> 32) * (2 * term_hash + 1);
}

static bool sum_documents(struct db *db, int64_t block, uint64_t *sum, struct err *e) {
    struct query q = QUERY(
        db, "SELECT photo_key, terms FROM search_documents WHERE photo_key >= ? AND photo_key < ?",
        INT(block * BLOCK_PHOTOS), INT((block + 1) * BLOCK_PHOTOS));
    while (query_next(&q)) {
        uint64_t offset = (uint64_t)col_int(&q) % BLOCK_PHOTOS;
        for (char *rest = col_text(&q), *term; (term = strsep(&rest, "\n"));) {
            if (*term) *sum += hash_of_pair(text_hash(term), offset);
        }
    }
    return query_close(&q, e);
}

static bool sum_postings(struct db *db, int64_t block, uint64_t *sum, struct err *e) {
    struct offsets *members = ARENA_NEW(db_arena(db), struct offsets);
    struct query q = postings_open(db, block, "", true);
    while (query_next(&q)) {
        struct packed_set packed;
        struct key_set photos = {0};
        uint64_t term_hash = text_hash(col_text(&q));
        packed.size = col_blob(&q, &packed.as, sizeof packed.as);
        key_set_add_packed(&photos, &packed);
        key_set_list(&photos, members);
        for (size_t i = 0; i < members->count; i++)
            *sum += hash_of_pair(term_hash, members->items[i]);
    }
    return query_close(&q, e);
}

static bool has_time_outside_span(struct db *db, int64_t block, bool *has, struct err *e) {
    struct cells *times = ARENA_NEW(db_arena(db), struct cells);
    struct block_span *spans = NULL;
    size_t count = 0;
    if (!columns_read(db, COLUMN_TIME, block, times, e) ||
        !columns_list_blocks(db, &spans, &count, e))
        return false;
    for (size_t i = 0; (size_t)block < count && i < BLOCK_PHOTOS; i++) {
        int64_t ms = times->items[i];
        *has |= ms != EMPTY_CELL && (ms < spans[block].oldest_ms || ms > spans[block].newest_ms);
    }
    return true;
}

bool search_block_is_damaged(struct db *db, int64_t block, bool *is_damaged, struct err *e) {
    struct arena before = *db_arena(db);
    uint64_t of_documents = 0;
    uint64_t of_postings = 0;
    bool ok =
        sum_documents(db, block, &of_documents, e) && sum_postings(db, block, &of_postings, e);
    *is_damaged = of_documents != of_postings;
    ok = ok && has_time_outside_span(db, block, is_damaged, e);
    arena_rewind(db_arena(db), before);
    return ok;
}

/* Deleting an album or a link does not index its photos again, so they may keep its terms. */
static bool is_left_over(struct db *db, const char *term, bool *is_left, struct err *e) {
    bool names_album = text_after(term, "_a") || text_after(term, "_b") || text_after(term, "~a");
    *is_left = text_after(term, "_e") || text_after(term, "_g") || text_after(term, "_p");
    if (!names_album) return true;
    return query_exists(QUERY(db, "SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM albums WHERE key = ?)",
                              INT(strtoll(term + 2, NULL, 10))),
                        is_left, e);
}

/* Both lists are in order, and have a line break after each term. */
static bool terms_differ(struct db *db, const char *indexed, const char *wanted, bool *differ,
                         struct err *e) {
    for (size_t length; *indexed; indexed += length) {
        bool is_left = false;
        length = strcspn(indexed, "\n");
        length += indexed[length] != '\0';
        if (strncmp(indexed, wanted, length) == 0) {
            wanted += length;
            continue;
        }
        if (!is_left_over(db, indexed, &is_left, e)) return false;
        *differ |= !is_left;
    }
    *differ |= *wanted != '\0';
    return true;
}

static bool photo_differs(struct db *db, int64_t key, const struct cells *columns, bool *differs,
                          struct err *e) {
    struct document document;
    const char *indexed = NULL;
    bool has_town = true;
    if (!document_read(db, key, &document, e) || !document_read_indexed_terms(db, key, &indexed, e))
        return false;
    if (document.town_id && !towns_has(db, document.town_id, &has_town, e)) return false;
    *differs = !has_town;
    for (enum column column = 0; *document.terms && column < COLUMN_COUNT; column++)
        *differs |= columns[column].items[key % BLOCK_PHOTOS] != document.cells[column];
    return terms_differ(db, indexed, document.terms, differs, e);
}

static bool photos_differ(struct db *db, int64_t block, bool *differ, struct err *e) {
    struct cells *columns = ARENA_ARRAY(db_arena(db), struct cells, COLUMN_COUNT);
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        if (!columns_read(db, column, block, &columns[column], e)) return false;
    }
    bool ok = true;
    struct query q =
        QUERY(db,
              "SELECT key FROM photos WHERE key >= ?1 AND key < ?2 UNION"
              " SELECT photo_key FROM search_documents WHERE photo_key >= ?1 AND photo_key < ?2"
              " EXCEPT SELECT photo_key FROM search_stale ORDER BY 1",
              INT(block * BLOCK_PHOTOS), INT((block + 1) * BLOCK_PHOTOS));
    while (ok && !*differ && query_next(&q)) {
        struct arena before = *db_arena(db);
        ok = photo_differs(db, col_int(&q), columns, differ, e);
        arena_rewind(db_arena(db), before);
    }
    return query_close(&q, ok ? e : &(struct err){0}) && ok;
}

static bool block_differs(struct db *db, int64_t block, bool *differs, struct err *e) {
    if (!search_block_is_damaged(db, block, differs, e)) return false;
    if (*differs) return true;
    if (!photos_differ(db, block, differs, e)) return false;
    return *differs ||
           texts_differ(db, block * BLOCK_PHOTOS, (block + 1) * BLOCK_PHOTOS, differs, e);
}

bool search_index_differs(struct db *db, bool *differs, struct err *e) {
    int64_t backfill_key = 0;
    int64_t last_key = 0;
    if (!meta_get(db, SEARCH_BACKFILL_KEY, &backfill_key, e) ||
        !query_int(QUERY(db, "SELECT max(key) FROM photos"), &last_key, e))
        return false;
    int64_t end_block = backfill_key ? backfill_key / BLOCK_PHOTOS : last_key / BLOCK_PHOTOS + 1;
    bool ok = true;
    *differs = false;
    for (int64_t block = 0; ok && !*differs && block < end_block; block++) {
        struct arena before = *db_arena(db);
        ok = block_differs(db, block, differs, e);
        arena_rewind(db_arena(db), before);
    }
    return ok;
}
