/* Carries deletions over to the bucket. An original goes only if all of these hold:
 *
 *  - this database has recorded that it was purged, and it has not been uploaded again;
 *  - every snapshot in the bucket is one that this database knows;
 *  - the list of every one of them has been read, and none needs the original.
 *
 * So an object that the database merely does not know stays. A photo under a legal hold cannot be
 * purged, so its original stays too. */
#include "app/replica/pruning.h"
#include "base/failpoint.h"
#include "jobs/replica/threads.h"

#define PAGE_ROWS 50000 /* every snapshot's list is fetched once for each page */

bool replica_prune_snapshots(struct replica_thread *t, int64_t *removed, struct err *e) {
    struct snapshot_lists lists;
    if (!replica_list_snapshots(t, &lists, e)) return false;
    const bool *may_go =
        pruning_choose(&t->arena, &t->library->settings->backup_keep, &lists.listed, &lists.own);
    for (size_t i = 0; i < lists.own.count; i++) {
        if (!may_go[i]) continue;
        if (!replica_check_trusted(t->library, e) ||
            !replica_remove_snapshot(t, lists.own.items[i].name, e)) {
            return false;
        }
        ++*removed;
    }
    return true;
}

struct deletions {
    struct hash cursor;
    struct original_list page;
};

static bool read_page(struct db *db, void *context, struct err *e) {
    struct deletions *deletions = context;
    return deletions_list_after(db, deletions->cursor.hex, &deletions->page, e);
}

/* Takes the originals that the snapshot needs off the page. */
static bool spare_needed(struct replica_thread *t, const char *name, struct original_list *page,
                         struct err *e) {
    struct bucket_manifest manifest;
    struct buffer needed = {0};
    bool ok = bucket_snapshot_open(&t->bucket, &t->arena, name, &manifest, e) &&
              bucket_get_bytes(&t->bucket, manifest.originals, &needed, e);
    size_t count = 0;
    for (size_t i = 0; i < page->count; i++) {
        if (!needed_has(&needed, page->items[i].sha256.hex)) page->items[count++] = page->items[i];
    }
    page->count = count;
    buffer_release(&needed);
    if (ok || !is_object_lost(e)) return ok;
    return fail(e, ERR_RECEIVER, "snapshot %s is damaged; run `sleetgarden replica verify`", name);
}

struct deletion {
    struct replica_thread *thread;
    const char *sha256;
    bool is_claimed;
};

/* The claim keeps a sender from uploading the same bytes anew until the object is deleted. */
static bool claim_if_purged(struct db *db, void *context, struct err *e) {
    struct deletion *d = context;
    bool is_purged = false;
    if (!deletions_has(db, d->sha256, &is_purged, e)) return false;
    d->is_claimed = is_purged && claim_take(d->thread, d->sha256);
    return true;
}

static bool forget(struct db *db, void *context, struct err *e) {
    return deletions_delete(db, ((const struct deletion *)context)->sha256, e);
}

static bool delete_original(struct replica_thread *t, const char *sha256, int64_t *removed,
                            struct err *e) {
    struct deletion d = {t, sha256, false};
    pthread_mutex_lock(&t->replicator->claims_lock);
    bool ok = db_call_read(&t->db, claim_if_purged, &d, e);
    pthread_mutex_unlock(&t->replicator->claims_lock);
    if (!d.is_claimed) return ok;

    ok = ok && replica_check_trusted(t->library, e) &&
         s3_delete(t->bucket.s3, bucket_original(&t->bucket, &t->arena, sha256, 0).key, e) &&
         SYS("replica.deleted", 0, e) && db_call_write(&t->db, forget, &d, e);
    claim_release(t);
    *removed += ok;
    return ok;
}

static bool prune_page(struct replica_thread *t, struct original_list *page, int64_t *removed,
                       struct err *e) {
    struct snapshot_lists lists;
    if (!replica_list_snapshots(t, &lists, e)) return false;
    if (lists.foreign > 0 || lists.listed.count == 0) return true;
    for (size_t i = 0; i < lists.listed.count && page->count > 0; i++) {
        if (!spare_needed(t, lists.listed.names[i], page, e)) return false;
    }
    for (size_t i = 0; i < page->count; i++) {
        if (!delete_original(t, page->items[i].sha256.hex, removed, e)) return false;
    }
    return true;
}

bool replica_prune_originals(struct replica_thread *t, int64_t *removed, struct err *e) {
    struct deletions deletions = {.page.most = PAGE_ROWS};
    struct original_list *page = &deletions.page;
    struct arena before = t->arena;
    for (;;) {
        arena_rewind(&t->arena, before);
        if (!db_call_read(&t->db, read_page, &deletions, e)) return false;
        if (page->count == 0) return true;
        deletions.cursor = page->items[page->count - 1].sha256;
        if (!prune_page(t, page, removed, e)) return false;
    }
}
