/* For each term and block, the set of photos that have the term. Private to store/search/. */
#pragma once

#include "base/buffer.h"
#include "model/names/labels.h"
#include "store/db/query.h"
#include "store/search/key_set.h"

/* Changes to one block that are not written yet. A zeroed struct has none. */
struct posting_changes {
    struct buffer list;
};

/* Notes how a photo's terms have changed. Both texts come from terms_sort, and must stay valid
 * until the changes are applied. */
void postings_note(struct posting_changes *changes, uint16_t offset, const char *before,
                   const char *after);
MUST_USE bool postings_apply(struct db *db, int64_t block, struct posting_changes *changes,
                             struct err *e);
void postings_release(struct posting_changes *changes);

/* Opens a query for a term's row, or for the rows of all terms that start with it. */
struct query postings_open(struct db *db, int64_t block, const char *term, bool is_prefix);

struct posting {
    struct packed_set photos;
    char term[LABEL_MAX_BYTES + sizeof "#"]; /* a longer word is cut short */
};
bool postings_next(struct query *q, struct posting *posting);
