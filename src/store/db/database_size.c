#include "store/db/database_size.h"

#include "store/db/query.h"

bool database_pages_in_use(struct db *db, int64_t *pages, struct err *e) {
    int64_t free_pages = 0;
    if (!query_int(QUERY(db, "PRAGMA page_count"), pages, e) ||
        !query_int(QUERY(db, "PRAGMA freelist_count"), &free_pages, e)) {
        return false;
    }
    *pages -= free_pages;
    return true;
}
