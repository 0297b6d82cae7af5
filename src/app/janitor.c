#include "app/janitor.h"

#include "base/log.h"
#include "store/files.h"
#include "store/tombstones.h"

#define TOMBSTONES_AT_ONCE 64

static bool clear_tombstone(struct db *db, struct blobs *blobs, const struct tombstone *tombstone,
                            bool *has_more, struct err *e) {
    const char *key = tombstone->storage_key;
    bool is_referenced = false;
    if (!files_is_referenced(db, key, &is_referenced, e)) return false;
    if (!is_referenced &&
        !(tombstone->is_stray ? blob_move_to_lost_and_found : blob_remove)(blobs, key, e)) {
        LOG(LOG_WARN, "a file cannot be removed yet", LOG_TEXT("error", e->text));
        *has_more = false; /* or it would spin */
        return tombstones_postpone(db, key, e);
    }
    return tombstones_delete(db, key, !is_referenced, e);
}

bool janitor_clear_tombstones(struct db *db, struct blobs *blobs, bool *has_more, struct err *e) {
    struct tombstone list[TOMBSTONES_AT_ONCE];
    size_t count = 0;
    bool ok = tombstones_list(db, list, COUNT(list), &count, e);
    *has_more = count == COUNT(list);
    for (size_t i = 0; ok && i < count; i++) ok = clear_tombstone(db, blobs, &list[i], has_more, e);
    return ok;
}
