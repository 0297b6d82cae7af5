#include "store/search/columns.h"

#include <math.h>

#include "store/db/query.h"

static const char *const column_names[COLUMN_COUNT] = {"time", "updated", "place"};

int32_t degrees_to_steps(double degrees) {
    return (int32_t)lround(degrees * STEPS_PER_DEGREE);
}

static int64_t cell_of_place(struct place place) {
    if (!place_is_known(place)) return EMPTY_CELL;
    return degrees_to_steps(place.latitude) * (1LL << 32) +
           (uint32_t)degrees_to_steps(place.longitude);
}

struct place col_cells(struct query *q, int64_t cells[COLUMN_COUNT]) {
    struct place place;
    cells[COLUMN_TIME] = col_int(q);
    cells[COLUMN_UPDATED] = col_int(q);
    place.latitude = col_real(q);
    place.longitude = col_real(q);
    cells[COLUMN_PLACE] = cell_of_place(place);
    return place;
}

bool columns_read(struct db *db, enum column column, int64_t block, struct cells *cells,
                  struct err *e) {
    struct query q = QUERY(db, "SELECT cells FROM search_columns WHERE name = ? AND block = ?",
                           TEXT(column_names[column]), INT(block));
    size_t size = query_next(&q) ? col_blob(&q, cells, sizeof *cells) : 0;
    for (size_t i = size / sizeof(int64_t); i < BLOCK_PHOTOS; i++) cells->items[i] = EMPTY_CELL;
    return query_close(&q, e);
}

/* The cells are stored in steps of this many, so that a small library stays small. A row whose size
 * is unchanged is cheap to update, since SQLite then writes only the pages that differ. */
#define CELLS_PER_STEP 512
_Static_assert(BLOCK_PHOTOS % CELLS_PER_STEP == 0, "the last step must end with the block");

bool columns_write(struct db *db, enum column column, int64_t block, const struct cells *cells,
                   struct err *e) {
    int64_t least = INT64_MAX;
    int64_t greatest = INT64_MIN;
    int64_t count = 0;
    for (int64_t i = 0; i < BLOCK_PHOTOS; i++) {
        if (cells->items[i] == EMPTY_CELL) continue;
        least = SMALLER(least, cells->items[i]);
        greatest = LARGER(greatest, cells->items[i]);
        count = (i / CELLS_PER_STEP + 1) * CELLS_PER_STEP;
    }
    return RUN(db, e,
               "INSERT INTO search_columns VALUES (?1, ?2, ?3, ?4, ?5)"
               " ON CONFLICT DO UPDATE SET least = ?3, greatest = ?4, cells = ?5",
               TEXT(column_names[column]), INT(block), INT(least), INT(greatest),
               BLOB(cells, count * (int64_t)sizeof(int64_t)));
}

bool columns_delete(struct db *db, int64_t block, struct err *e) {
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        if (!RUN(db, e, "DELETE FROM search_columns WHERE name = ? AND block = ?",
                 TEXT(column_names[column]), INT(block)))
            return false;
    }
    return true;
}

bool columns_list_blocks(struct db *db, struct block_span **spans, size_t *count, struct err *e) {
    int64_t last_key = 0;
    if (!query_int(QUERY(db, "SELECT max(key) FROM photos"), &last_key, e)) return false;
    *count = (size_t)(last_key / BLOCK_PHOTOS + 1);
    *spans = ARENA_ARRAY(db_arena(db), struct block_span, *count);
    for (size_t i = 0; i < *count; i++)
        (*spans)[i] = (struct block_span){(int64_t)i, INT64_MAX, INT64_MIN};

    struct query q = QUERY(db,
                           "SELECT block, least, greatest FROM search_columns"
                           " WHERE name = ? AND block BETWEEN 0 AND ?",
                           TEXT(column_names[COLUMN_TIME]), INT(last_key / BLOCK_PHOTOS));
    while (query_next(&q)) {
        struct block_span *span = &(*spans)[col_int(&q)];
        span->oldest_ms = col_int(&q);
        span->newest_ms = col_int(&q);
    }
    return query_close(&q, e);
}
