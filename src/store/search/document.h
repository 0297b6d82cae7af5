/* What the search index is to hold of one photo. Private to store/search/. */
#pragma once

#include "store/search/columns.h"

/* A companion, or a photo that is gone, has no terms and only empty cells. */
struct document {
    const char *terms; /* as terms_sort gives them, in the step's arena */
    int64_t cells[COLUMN_COUNT];
    uint32_t town_id; /* or 0 */
};

/* Works it out from the photo's rows. */
MUST_USE bool document_read(struct db *db, int64_t key, struct document *document, struct err *e);

/* The terms under which the photo is indexed at present, or an empty text. */
MUST_USE bool document_read_indexed_terms(struct db *db, int64_t key, const char **terms,
                                          struct err *e);
