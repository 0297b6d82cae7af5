#include "app/maintenance/cache.h"

#include "store/maintenance/tombstones.h"
#include "store/photos/cached_files.h"
#include "store/photos/versions.h"

#define AUTO_MAX_BYTES (10 * GIB)
#define AUTO_SHARE 10 /* a tenth of the space that it could have */

static int64_t limit_bytes(struct library *library, int64_t cached_bytes) {
    const struct settings *settings = library->settings;
    int64_t free_bytes = SMALLER(blobs_free_bytes(library->blobs), INT64_MAX / 2);
    int64_t room_bytes = LARGER(cached_bytes + free_bytes - settings->min_free_bytes, 0);
    if (settings->cache_bytes == SETTING_AUTO)
        return SMALLER(room_bytes / AUTO_SHARE, AUTO_MAX_BYTES);
    return SMALLER(room_bytes, settings->cache_bytes);
}

/* A file above the limit would push out all the others, and then go itself. */
bool cache_can_hold(struct library *library, int64_t size_bytes) {
    return size_bytes <= limit_bytes(library, 0);
}

bool cache_write(struct library *library, struct blob file, const void *bytes, struct err *e) {
    if (!cache_can_hold(library, file.size_bytes))
        return fail(e, ERR_FULL, "the file does not fit into the cache");
    return blobs_check_space(library->blobs, file.size_bytes, e) &&
           blob_write(library->blobs, file, bytes, e);
}

/* The upload's id is compared because a new version may have got the key of a purged one. */
bool cache_add(struct db *db, struct library *library, const struct version *made_from,
               struct blob file, struct err *e) {
    struct version v = {0};
    if (!allow_missing(versions_find(db, made_from->key, &v, e), e)) return false;
    if (!text_equal(v.upload_id, made_from->upload_id) || v.status != STATUS_READY)
        return tombstones_insert(db, file.key, NULL, e);
    return cached_files_insert(db, v.key, file, e) && cache_trim(db, library, e);
}

bool cache_trim(struct db *db, struct library *library, struct err *e) {
    int64_t cached_bytes = 0;
    if (!cached_files_sum(db, &cached_bytes, e)) return false;
    int64_t excess_bytes = cached_bytes - limit_bytes(library, cached_bytes);
    for (int64_t dropped_bytes = 1; excess_bytes > 0 && dropped_bytes > 0;) {
        if (!cached_files_drop_oldest(db, &dropped_bytes, e)) return false;
        excess_bytes -= dropped_bytes;
    }
    return true;
}
