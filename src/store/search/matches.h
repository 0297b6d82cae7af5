/* Finds the photos that match a filter, one block at a time. As with a query, matches_next returns
 * false after an error, and matches_close reports it. Private to store/search/. */
#pragma once

#include "store/search/condition.h"

struct matches {
    /* The current block, and its photos that match. There is at least one. */
    struct block_span span;
    struct key_set photos;
    struct offsets offsets;

    /* Blocks without a photo from this time are passed over. The caller may narrow it. */
    int64_t oldest_ms;
    int64_t newest_ms;

    struct db *db;
    struct err *e;
    bool ok;
    bool reads_former_index;
    struct condition *condition;
    struct block_span *spans; /* in the order in which they are visited */
    size_t span_count;
    size_t next_span;
    struct cells columns[COLUMN_COUNT];
    bool is_read[COLUMN_COUNT];
};

/* Blocks come roughly in the filter's order of time. The result lives in the step's arena. */
struct matches *matches_open(struct db *db, const struct photo_filter *filter, struct err *e);
bool matches_next(struct matches *m);
MUST_USE bool matches_close(const struct matches *m);

static inline int64_t matches_key(const struct matches *m, size_t offset) {
    return m->span.block * BLOCK_PHOTOS + (int64_t)offset;
}

/* The cells of the current block, by offset. */
const int64_t *matches_cells(struct matches *m, enum column column);

/* Removes the photos that do not fulfil the condition from a set of the current block. */
void matches_narrow(struct matches *m, const struct condition *condition, struct key_set *photos);
