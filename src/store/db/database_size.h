/* How much of the database file holds rows. */
#pragma once

#include "store/db/db.h"

#define DATABASE_PAGE_BYTES (4 * KIB)

/* Counts the changes of the transaction so far, and leaves out pages that are free for reuse. */
MUST_USE bool database_pages_in_use(struct db *db, int64_t *pages, struct err *e);
