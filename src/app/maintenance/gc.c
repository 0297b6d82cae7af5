#include "app/maintenance/gc.h"

#include "base/log.h"
#include "store/maintenance/tombstones.h"
#include "store/photos/files.h"

#define TOMBSTONES_AT_ONCE 64

static bool clear_tombstone(struct db *db, struct blobs *blobs, const struct tombstone *tombstone,
                            bool *has_cleared_any, struct err *e) {
    const char *key = tombstone->storage_key;
    bool is_referenced = false;
    if (!files_is_referenced(db, key, &is_referenced, e)) return false;
    bool may_be_written_later = !is_referenced && !tombstone->is_orphan &&
                                !blob_is_in_quarantine(key) && blob_size(blobs, key) < 0;
    if (may_be_written_later && !tombstones_remember(db, key, e)) return false;
    if (!is_referenced &&
        !(tombstone->is_orphan ? blob_move_to_lost_and_found : blob_remove)(blobs, key, e)) {
        LOG(LOG_WARN, "a file cannot be removed yet", LOG_TEXT("error", e->text));
        return tombstones_postpone(db, key, e);
    }
    *has_cleared_any = true;
    return tombstones_delete(db, key, !is_referenced, e);
}

bool gc_clear_tombstones(struct db *db, struct blobs *blobs, bool *has_more, struct err *e) {
    *has_more = false;
    if (blobs_are_pinned(blobs)) return true;

    struct tombstone list[TOMBSTONES_AT_ONCE];
    size_t count = 0;
    bool ok = tombstones_list(db, list, COUNT(list), &count, e);
    bool has_cleared_any = false;
    for (size_t i = 0; ok && i < count; i++) {
        ok = clear_tombstone(db, blobs, &list[i], &has_cleared_any, e);
    }
    /* Without progress there is no more to do, or it would spin on files that cannot be removed. */
    *has_more = count == COUNT(list) && has_cleared_any;
    return ok;
}
