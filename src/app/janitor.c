#include "app/janitor.h"

#include "base/log.h"
#include "base/text.h"
#include "store/audit.h"
#include "store/files.h"

#define TOMBSTONES_AT_ONCE 64

static bool clear_tombstone(struct db *db, struct blobs *blobs, const struct tombstone *tombstone,
                            struct err *e) {
    bool is_referenced = false;
    if (!files_is_referenced(db, tombstone->storage_key, &is_referenced, e)) return false;
    if (!is_referenced && !blob_remove(blobs, tombstone->storage_key, e)) {
        LOG(LOG_WARN, "a file cannot be removed yet", LOG_TEXT("key", tombstone->storage_key),
            LOG_TEXT("error", e->text));
        return true;
    }
    return tombstones_delete(db, tombstone, !is_referenced, e);
}

bool janitor_clear_tombstones(struct db *db, struct blobs *blobs, bool *has_more, struct err *e) {
    struct tombstone list[TOMBSTONES_AT_ONCE];
    size_t count = 0;
    bool ok = tombstones_list(db, list, COUNT(list), &count, e);
    for (size_t i = 0; ok && i < count; i++) ok = clear_tombstone(db, blobs, &list[i], e);
    *has_more = count == COUNT(list);
    return ok;
}

struct sweep {
    struct db *db;
    struct blobs *blobs;
};

static bool set_aside_if_unknown(void *context, const char *key, struct err *e) {
    const struct sweep *sweep = context;
    bool is_known = false;
    return files_is_referenced(sweep->db, key, &is_known, e) &&
           (is_known || tombstones_include(sweep->db, key, &is_known, e)) &&
           (is_known ||
            (blob_move_to_lost_and_found(sweep->blobs, key, e) &&
             audit_add(sweep->db, "file.set_aside", text_repair(db_arena(sweep->db), key, 300),
                       "no record knows this file; it is now in lost+found", e)));
}

bool janitor_sweep_quarantine(struct db *db, struct blobs *blobs, struct err *e) {
    return blobs_walk(blobs, "quarantine", set_aside_if_unknown, &(struct sweep){db, blobs}, e);
}
