/* Photos in the order of time, newest first, and their counts by month. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* A position in that order. */
struct place_in_time {
    int64_t sort_ms;
    int64_t key;
};

/* All that is given must hold. The caller has checked that the viewer may see the album. */
struct photo_filter {
    int64_t viewer_key; /* an account: without an album or a guest, the photos are its own */
    int64_t album_key;  /* what the album shows, and the viewer's own photos in it */
    int64_t guest_key;  /* what this guest has sent */
    int64_t photo_key;  /* that photo alone */
    const char *ids;    /* a JSON array of the viewer's own; the trash then makes no difference */

    unsigned statuses; /* STATUS_BITs */
    unsigned kinds;    /* a bit for each enum kind; 0 for all */
    bool in_trash;
    bool only_favourites;
    const char *search; /* as it was typed */
    int64_t from_ms;
    struct place_in_time before;
};

/* Fills `keys`, which has room for `most`. */
MUST_USE bool timeline_list(struct db *db, const struct photo_filter *filter, int64_t skipped,
                            int64_t *keys, size_t most, size_t *count, struct err *e);

/* An array of {month, count}, which the caller owns. */
MUST_USE bool timeline_months(struct db *db, const struct photo_filter *filter, json_t **months,
                              struct err *e);

MUST_USE bool timeline_count_ready(struct db *db, int64_t owner_key, int64_t *count, struct err *e);
