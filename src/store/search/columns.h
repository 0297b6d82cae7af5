/* The numbers that the index keeps for each photo, in order to sort by them or to test a range. A
 * block's numbers of one kind are stored together. Private to store/search/. */
#pragma once

#include "model/picture.h"
#include "store/db/db.h"
#include "store/search/key_set.h"

enum column { COLUMN_TIME, COLUMN_UPDATED, COLUMN_PLACE, COLUMN_COUNT };

#define EMPTY_CELL INT64_MIN

struct cells {
    int64_t items[BLOCK_PHOTOS];
};

/* The SQL for a photo's cells, in the order of enum column, over `photos p` and `versions v`. */
#define CELL_COLUMNS \
    "p.sort_ms, p.updated_ms, coalesce(edited_latitude, sidecar_latitude, latitude)," \
    " coalesce(edited_longitude, sidecar_longitude, longitude)"

/* Reads CELL_COLUMNS, and returns the photo's place. */
struct query;
struct place col_cells(struct query *q, int64_t cells[COLUMN_COUNT]);

/* A cell holds a place as two numbers of steps, each of about a centimetre. */
#define STEPS_PER_DEGREE 1e7
int32_t degrees_to_steps(double degrees);

static inline int32_t cell_latitude_steps(int64_t cell) {
    return (int32_t)(cell >> 32);
}

static inline int32_t cell_longitude_steps(int64_t cell) {
    return (int32_t)cell;
}

/* A block that has never been written has only empty cells. */
MUST_USE bool columns_read(struct db *db, enum column column, int64_t block, struct cells *cells,
                           struct err *e);
MUST_USE bool columns_write(struct db *db, enum column column, int64_t block,
                            const struct cells *cells, struct err *e);
MUST_USE bool columns_delete(struct db *db, int64_t block, struct err *e);

/* The earliest and the latest time of a block's photos. */
struct block_span {
    int64_t block;
    int64_t oldest_ms;
    int64_t newest_ms;
};

/* Lists every block in the step's arena, in the order of their numbers. */
MUST_USE bool columns_list_blocks(struct db *db, struct block_span **spans, size_t *count,
                                  struct err *e);
