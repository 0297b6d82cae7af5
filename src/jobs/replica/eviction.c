/* Keeps the local originals within local_originals. One leaves the disk in three steps:
 *
 *     read back from the bucket -> flag committed -> file removed, on the writer
 *
 * It comes back in the opposite order. A kill in between leaves a flag beside a file, which the
 * audit clears. A local original that is lost comes back from the bucket in the same way. */
#include "base/clock.h"
#include "base/failpoint.h"
#include "blob/output.h"
#include "blob/remote.h"
#include "jobs/replica/threads.h"
#include "store/maintenance/losses.h"
#include "store/maintenance/tombstones.h"
#include "store/photos/cached_files.h"
#include "store/replica/evictions.h"

#define PAGE_ROWS 500
#define SLICE_MS MINUTE_MS /* then the coordinator looks whether a snapshot is due */

static bool mark_unreplicated(struct db *db, void *sha256, struct err *e) {
    return originals_mark_unreplicated(db, sha256, e);
}

bool replica_download(struct replica_thread *t, const struct original *original, int fd,
                      struct err *e) {
    struct hash sha256 = original->sha256;
    struct blob object = bucket_original(&t->bucket, &t->arena, sha256.hex, original->size_bytes);
    if (fd < 0 ? bucket_check(&t->bucket, object, e) : bucket_get_file(&t->bucket, object, fd, e))
        return true;
    struct err ignored;
    if (is_object_lost(e) && !db_call_write(&t->db, mark_unreplicated, sha256.hex, &ignored))
        LOG(LOG_WARN, "cannot note what the bucket has lost", LOG_TEXT("error", ignored.text));
    return false;
}

struct relocation {
    struct library *library;
    const char *sha256;
};

static bool mark(struct db *db, void *context, struct err *e) {
    return evictions_mark(db, ((const struct relocation *)context)->sha256, e);
}

static bool unmark(struct db *db, void *context, struct err *e) {
    return evictions_unmark(db, ((const struct relocation *)context)->sha256, e);
}

/* On the writer, the photo cannot be purged and uploaded anew between the check and the removal. */
static bool remove_file(struct db *db, void *context, struct err *e) {
    const struct relocation *target = context;
    struct original original;
    if (!allow_missing(originals_find(db, target->sha256, &original, e), e)) return false;
    if (!original.is_evicted) return true;
    bool may_leave =
        original.is_replicated && !original.is_waiting && library_is_trusted(target->library);
    const char *key = blob_key_of_original(db_arena(db), target->sha256);
    return may_leave ? blob_remove(target->library->blobs, key, e)
                     : evictions_unmark(db, target->sha256, e);
}

/* The bucket's copy is about to be the only one, so all of it is read and checked first. */
static bool evict(struct replica_thread *t, const struct original *original, struct err *e) {
    struct relocation target = {t->library, original->sha256.hex};
    if (!replica_download(t, original, -1, e)) return is_object_lost(e);
    return db_call_write(&t->db, mark, &target, e) && SYS("replica.evict", 0, e) &&
           db_call_write(&t->db, remove_file, &target, e) && SYS("replica.evicted", 0, e);
}

/* If the photo was purged during the download, the file that has just been written must go again.
 */
static bool settle_return(struct db *db, void *context, struct err *e) {
    const struct relocation *target = context;
    const char *key = blob_key_of_original(db_arena(db), target->sha256);
    return evictions_unmark(db, target->sha256, e) && tombstones_insert(db, key, target->sha256, e);
}

static bool bring_back(struct replica_thread *t, const struct original *original, struct err *e) {
    struct relocation target = {t->library, original->sha256.hex};
    const char *key = blob_key_of_original(&t->arena, target.sha256);
    struct blob_output *output = blob_output_open(t->library->blobs, key, original->size_bytes, e);
    if (!output) return false;
    struct hash hash;
    bool is_fetched = replica_download(t, original, blob_output_fd(output), e);
    bool ok = is_fetched ? blob_output_finish(output, &hash, e) && SYS("replica.returned", 0, e) &&
                               db_call_write(&t->db, settle_return, &target, e)
                         : is_object_lost(e);
    blob_output_close(output);
    return ok;
}

bool replica_unmark_if_local(struct replica_thread *t, const struct original *original,
                             struct err *e) {
    struct relocation target = {t->library, original->sha256.hex};
    const char *key = blob_key_of_original(&t->arena, target.sha256);
    bool is_local =
        original->is_evicted && blob_size(t->library->blobs, key) == original->size_bytes;
    return !is_local || db_call_write(&t->db, unmark, &target, e);
}

struct plan {
    struct library *library;
    struct original_list list;
    bool evicts; /* or else the list is of originals to bring back */
};

/* Lists the lost originals of which the bucket has a copy. */
static bool list_lost(struct db *db, void *context, struct err *e) {
    struct original_list *list = context;
    struct version_list lost = {.most = PAGE_ROWS};
    list->items = ARENA_ARRAY(db_arena(db), struct original, PAGE_ROWS);
    list->count = 0;
    for (int64_t key = 0; list->count == 0; key = lost.items[lost.count - 1].key) {
        if (!losses_list_after(db, key, &lost, e)) return false;
        if (lost.count == 0) return true;
        for (const struct version *v = lost.items; v < lost.items + lost.count; v++) {
            struct original *original = &list->items[list->count];
            if (!v->storage_key || blob_is_in_quarantine(v->storage_key)) continue;
            if (!allow_missing(originals_find(db, v->sha256, original, e), e)) return false;
            list->count += original->is_replicated && !original->is_evicted;
        }
    }
    return true;
}

static bool plan_moves(struct db *db, void *context, struct err *e) {
    struct plan *plan = context;
    struct original_list *list = &plan->list;
    int64_t limit_bytes = plan->library->settings->local_originals_bytes;
    int64_t local_bytes = 0;
    if (limit_bytes != SETTING_NEVER &&
        !evictions_list_excess(db, limit_bytes, list, &local_bytes, e))
        return false;
    plan->evicts = list->count > 0;
    if (plan->evicts) return true;

    if (!evictions_list_evicted(db, list, e)) return false;
    size_t fitting = 0;
    while (fitting < list->count && list->items[fitting].size_bytes <= limit_bytes - local_bytes)
        local_bytes += list->items[fitting++].size_bytes;
    list->count = fitting;
    return true;
}

/* A mark stays for a little while after its file is back, so each file is looked at first. */
bool replica_repair_lost(struct replica_thread *t, struct err *e) {
    struct original_list lost = {0};
    if (!db_call_read(&t->db, list_lost, &lost, e)) return false;
    if (lost.count > 0 && !replica_connect(t, e)) return false;
    int64_t until_ms = clock_monotonic_ms() + SLICE_MS;
    for (size_t i = 0; i < lost.count && clock_monotonic_ms() < until_ms; i++) {
        const struct original *original = &lost.items[i];
        const char *sha256 = original->sha256.hex;
        struct blob file = {blob_key_of_original(&t->arena, sha256), original->size_bytes, sha256};
        if (blob_examine(t->library->blobs, file, 0) == BLOB_INTACT) continue;
        LOG(LOG_WARN, "a lost original is fetched from the bucket", LOG_TEXT("key", file.key));
        if (!bring_back(t, original, e)) return false;
    }
    return true;
}

static bool save_uses(struct db *db, void *context, struct err *e) {
    const struct uses *uses = context;
    for (const struct hash *hash = uses->items; hash < uses->items + uses->count; hash++) {
        if (!evictions_note_use(db, hash->hex, e) ||
            !cached_files_touch(db, blob_key_of_fetched(db_arena(db), hash->hex), e)) {
            return false;
        }
    }
    return true;
}

bool replica_save_uses(struct replica_thread *t, struct err *e) {
    struct replicator *r = t->replicator;
    struct uses *uses = ARENA_NEW(&t->arena, struct uses);
    pthread_mutex_lock(&r->lock);
    *uses = r->uses;
    r->uses.count = 0;
    pthread_mutex_unlock(&r->lock);
    return uses->count == 0 || db_call_write(&t->db, save_uses, uses, e);
}

/* A backup pins the files, so that it does not have to fetch what it was about to copy. The list of
 * snapshots is refreshed before an eviction, since the bucket may have lost the one that counts. */
bool replica_balance(struct replica_thread *t, bool *has_more, struct err *e) {
    struct plan plan = {t->library, .list.most = PAGE_ROWS};
    struct snapshot_lists lists;
    *has_more = false;
    if (!db_call_read(&t->db, plan_moves, &plan, e)) return false;
    if (plan.list.count == 0 || (plan.evicts && blobs_are_pinned(t->library->blobs))) return true;
    if (!replica_connect(t, e) || !replica_list_snapshots(t, &lists, e)) return false;

    *has_more = true;
    int64_t until_ms = clock_monotonic_ms() + SLICE_MS;
    for (size_t i = 0; i < plan.list.count && clock_monotonic_ms() < until_ms; i++) {
        if (!(plan.evicts ? evict : bring_back)(t, &plan.list.items[i], e)) return false;
    }
    return true;
}
