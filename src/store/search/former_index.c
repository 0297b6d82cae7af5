#include "store/search/former_index.h"

#include "base/text.h"
#include "store/db/query.h"
#include "store/search/terms.h"

/* A rowid is a photo's second, counted from 2^34 seconds before 1970, and 28 bits of its key. */
#define KEY_MASK "((1 << 28) - 1)"
#define STALE_ROWID \
    "min(max(indexed_sort_ms / 1000 + (1 << 34), 0), (1 << 35) - 1) << 28 | (photo_key " \
    "& " KEY_MASK ")"

bool former_index_is_in_use(struct db *db, bool *is_in_use, struct err *e) {
    return query_exists(QUERY(db, "SELECT 1 FROM photo_search"), is_in_use, e);
}

/* A pair of tokens is a phrase there. */
static bool find_term(struct db *db, struct condition *condition, struct err *e) {
    const char *pair = text_after(condition->term, PAIR_MARK);
    const char *phrase = arena_printf(db_arena(db), "\"%s\"%s", pair ? pair : condition->term,
                                      condition->is_prefix ? "*" : "");
    struct query q = QUERY(db, "SELECT rowid & " KEY_MASK " FROM photo_search(?)", TEXT(phrase));
    while (query_next(&q)) library_set_add(db_arena(db), &condition->photos, col_int(&q));
    return query_close(&q, e);
}

/* NOLINTNEXTLINE(misc-no-recursion): a condition is only a few levels deep */
bool former_index_find(struct db *db, struct condition *condition, struct err *e) {
    if (condition->type == CONDITION_TERM) return find_term(db, condition, e);
    for (const struct part *part = condition->parts; part; part = part->next) {
        if (!former_index_find(db, part->condition, e)) return false;
    }
    return true;
}

bool former_index_fill(struct db *db, enum column column, int64_t block,
                       const struct key_set *photos, struct cells *cells, struct err *e) {
    for (int64_t offset = 0; offset < BLOCK_PHOTOS; offset++) {
        if (cells->items[offset] != EMPTY_CELL || !key_set_has(photos, (size_t)offset)) continue;
        int64_t row[COLUMN_COUNT] = {EMPTY_CELL, EMPTY_CELL, EMPTY_CELL};
        struct query q = QUERY(db,
                               "SELECT " CELL_COLUMNS " FROM photos p LEFT JOIN versions v"
                               " ON ?2 AND v.photo_key = p.key AND number = current_number"
                               " WHERE p.key = ?1",
                               INT(block * BLOCK_PHOTOS + offset), INT(column == COLUMN_PLACE));
        if (query_next(&q)) col_cells(&q, row);
        cells->items[offset] = row[column];
        if (!query_close(&q, e)) return false;
    }
    return true;
}

bool former_index_remove_stale(struct db *db, int64_t last_key, struct err *e) {
    bool is_in_use = false;
    if (!former_index_is_in_use(db, &is_in_use, e)) return false;
    return !is_in_use || RUN(db, e,
                             "DELETE FROM photo_search WHERE rowid IN"
                             " (SELECT " STALE_ROWID " FROM search_stale WHERE photo_key <= ?)",
                             INT(last_key));
}

bool former_index_clear(struct db *db, struct err *e) {
    return RUN(db, e, "DELETE FROM photo_search") &&
           RUN(db, e, "INSERT INTO photo_search (photo_search) VALUES ('rebuild')");
}
