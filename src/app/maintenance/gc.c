#include "app/maintenance/gc.h"

#include "base/log.h"
#include "store/maintenance/tombstones.h"
#include "store/photos/files.h"

#define TOMBSTONES_AT_ONCE 64

enum outcome {
    KEPT, /* a row refers to the file */
    REMOVED,
    POSTPONED,
};

static bool postpone(struct db *db, const char *key, enum outcome *outcome, struct err *e) {
    LOG(LOG_WARN, "a file cannot be removed yet", LOG_TEXT("error", e->text));
    *outcome = POSTPONED;
    return tombstones_postpone(db, key, e);
}

static bool remove_file(struct db *db, struct blobs *blobs, const struct tombstone *tombstone,
                        enum outcome *outcome, struct err *e) {
    const char *key = tombstone->storage_key;
    bool is_referenced = false;
    if (!files_is_referenced(db, key, &is_referenced, e)) return false;
    *outcome = is_referenced ? KEPT : REMOVED;
    if (is_referenced) return true;

    bool may_be_written_later =
        !tombstone->is_orphan && !blob_is_in_quarantine(key) && blob_size(blobs, key) < 0;
    if (may_be_written_later && !tombstones_remember(db, key, e)) return false;
    return (tombstone->is_orphan ? blob_move_to_lost_and_found : blob_remove)(blobs, key, e) ||
           postpone(db, key, outcome, e);
}

/* The removal is synced before its tombstone goes. A power cut could otherwise bring back a file
 * that no record knows, and several such originals look like an old database. */
static bool clear_tombstone(struct db *db, struct blobs *blobs, const char *key,
                            enum outcome *outcome, struct err *e) {
    if (*outcome == POSTPONED) return true;
    if (*outcome == REMOVED && !blob_sync_removal(blobs, key, e))
        return postpone(db, key, outcome, e);
    return tombstones_delete(db, key, *outcome == REMOVED, e);
}

bool gc_clear_tombstones(struct db *db, struct blobs *blobs, bool *has_more, struct err *e) {
    *has_more = false;
    if (blobs_are_pinned(blobs)) return true;

    struct tombstone list[TOMBSTONES_AT_ONCE];
    size_t count = 0;
    bool ok = tombstones_list(db, list, COUNT(list), &count, e);

    /* All files go before the first sync, so that a file system's journal is committed once. */
    enum outcome outcomes[TOMBSTONES_AT_ONCE];
    for (size_t i = 0; ok && i < count; i++) ok = remove_file(db, blobs, &list[i], &outcomes[i], e);
    bool has_cleared_any = false;
    for (size_t i = 0; ok && i < count; i++) {
        ok = clear_tombstone(db, blobs, list[i].storage_key, &outcomes[i], e);
        has_cleared_any |= outcomes[i] != POSTPONED;
    }
    /* Without progress there is no more to do, or it would spin on files that cannot be removed. */
    *has_more = count == COUNT(list) && has_cleared_any;
    return ok;
}
