/* Photos, each seen through its current version. */
#pragma once

#include "model/version.h"
#include "store/db.h"

/* Another owner's photo fails in the same way as no photo. */
MUST_USE bool photos_find(struct db *db, const char *id, int64_t owner_key, struct photo_view *view,
                          struct err *e);

/* Newest first, starting after the photo that had (after_sort_ms, after_key). */
struct photo_filter {
    int64_t owner_key;
    unsigned statuses; /* STATUS_BITs */
    bool in_trash;
    const char *ids; /* a JSON array, or NULL; with it, the trash makes no difference */
    int64_t after_sort_ms;
    int64_t after_key;
    size_t limit;
};

/* `views` has room for the limit. */
MUST_USE bool photos_list(struct db *db, const struct photo_filter *filter,
                          struct photo_view *views, size_t *count, struct err *e);

MUST_USE bool photos_set_in_trash(struct db *db, struct photo *photo, bool in_trash, struct err *e);

/* With its versions, their jobs and their history. The files follow after the commit. */
MUST_USE bool photos_delete(struct db *db, const struct photo *photo, struct err *e);
