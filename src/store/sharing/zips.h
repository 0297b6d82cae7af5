/* The table of zips. A row is a selection of photos that waits to be downloaded. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

#define ZIP_LIFETIME_MS HOUR_MS
#define ZIPS_PER_HOLDER 100

struct zip {
    const char *id;
    const char *holder; /* the id of the account or the link that made it */
    const char *title;
    int64_t size_bytes;
    int64_t *photo_keys; /* sorted, without repeats */
    size_t count;
};

/* Inserts or replaces the zip, and restarts its lifetime. It also deletes expired zips, and the
 * holder's oldest beyond ZIPS_PER_HOLDER. */
MUST_USE bool zips_save(struct db *db, const struct zip *zip, struct err *e);

/* Finds a zip by zip->id and zip->holder, and fills in the rest. */
MUST_USE bool zips_find(struct db *db, struct zip *zip, struct err *e);

/* Of the evicted originals of the zip's photos and their companions, finds the smallest and counts
 * those that are not cached. Only the hash and the size of *smallest are set. */
MUST_USE bool zips_find_evicted(struct db *db, const struct zip *zip, struct blob *smallest,
                                int64_t *uncached, struct err *e);
