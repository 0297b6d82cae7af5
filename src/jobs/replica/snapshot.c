/* Takes, lists, removes and verifies the snapshots in the bucket. */
#include <unistd.h>

#include "app/replica/pruning.h"
#include "base/clock.h"
#include "base/failpoint.h"
#include "jobs/replica/threads.h"
#include "store/db/copy.h"
#include "store/maintenance/losses.h"

static bool read_last_event(struct db *db, void *sequence, struct err *e) {
    return losses_last_event(db, sequence, e);
}

/* Uploads add events. Edits, albums and accounts raise the epoch of the thumbnail cache. The
 * server's own chores do neither. */
bool replica_read_change_count(struct replica_thread *t, int64_t *count, struct err *e) {
    if (!db_call_read(&t->db, read_last_event, count, e)) return false;
    *count += t->db.step.validity.epoch;
    return true;
}

static bool read_own(struct db *db, void *own, struct err *e) {
    return replica_snapshots_list(db, own, e);
}

static bool mark_finished(struct db *db, void *name, struct err *e) {
    return replica_snapshots_set_finished(db, name, true, e);
}

static bool mark_unfinished(struct db *db, void *name, struct err *e) {
    return replica_snapshots_set_finished(db, name, false, e);
}

static bool forget(struct db *db, void *name, struct err *e) {
    return replica_snapshots_delete(db, name, e);
}

static bool write_about(struct replica_thread *t, db_call_fn *write, const char *name,
                        struct err *e) {
    return db_call_write(&t->db, write, arena_text(&t->arena, name), e);
}

/* The row goes last, so that a removal that is cut off is finished later. */
bool replica_remove_snapshot(struct replica_thread *t, const char *name, struct err *e) {
    return write_about(t, mark_unfinished, name, e) &&
           bucket_snapshot_delete(&t->bucket, name, e) && write_about(t, forget, name, e);
}

static bool reconcile_row(struct replica_thread *t, const struct bucket_snapshots *listed,
                          const struct own_snapshot *own, struct err *e) {
    if (text_index(own->name, listed->names, listed->count) >= 0)
        return own->is_finished || write_about(t, mark_finished, own->name, e);
    bool exists = false;
    if (!bucket_snapshot_exists(&t->bucket, own->name, &exists, e)) return false;
    if (exists) return fail(e, ERR_RECEIVER, "the store's listing lacks snapshot %s", own->name);
    return replica_remove_snapshot(t, own->name, e);
}

static bool save_foreign_count(struct db *db, void *context, struct err *e) {
    int64_t count = (int64_t)((const struct snapshot_lists *)context)->foreign;
    struct replica_state state;
    return replica_state_read(db, &state, e) &&
           (state.foreign_snapshots == count || replica_state_set_foreign_snapshots(db, count, e));
}

bool replica_list_snapshots(struct replica_thread *t, struct snapshot_lists *lists, struct err *e) {
    if (!bucket_snapshots_list(&t->bucket, &t->arena, &lists->listed, e) ||
        !db_call_read(&t->db, read_own, &lists->own, e)) {
        return false;
    }
    for (size_t i = 0; i < lists->own.count; i++) {
        if (!reconcile_row(t, &lists->listed, &lists->own.items[i], e)) return false;
    }
    if (!db_call_read(&t->db, read_own, &lists->own, e)) return false;
    lists->foreign = pruning_count_foreign(&lists->listed, &lists->own);
    return db_call_write(&t->db, save_foreign_count, lists, e);
}

struct database_copy {
    const char *folder;
    int fd;
    struct buffer needed;
};

static void add_needed(void *needed, const char *sha256) {
    needed_add(needed, sha256);
}

static bool copy_database(struct db *db, void *context, struct err *e) {
    struct database_copy *copy = context;
    return originals_walk(db, add_needed, &copy->needed, e) &&
           copy_make(db, copy->folder, &copy->fd, &(int64_t){0}, e);
}

static bool insert_row(struct db *db, void *name, struct err *e) {
    return replica_snapshots_insert(db, name, e);
}

bool replica_take_snapshot(struct replica_thread *t, int64_t *change_count, struct err *e) {
    struct snapshot_lists lists;
    int64_t count = 0;
    if (!replica_list_snapshots(t, &lists, e) || !replica_read_change_count(t, &count, e))
        return false;
    const char *name = bucket_snapshot_name(&t->arena, &lists.listed, clock_wall_ms());
    struct database_copy copy = {t->library->settings->data, .fd = -1};
    bool ok = write_about(t, insert_row, name, e) &&
              db_call_read(&t->db, copy_database, &copy, e) &&
              replica_check_trusted(t->library, e) &&
              bucket_snapshot_put(&t->bucket, name, copy.fd, &copy.needed, e) &&
              SYS("replica.snapshot", 0, e) && write_about(t, mark_finished, name, e);
    if (copy.fd >= 0) close(copy.fd);
    buffer_release(&copy.needed);
    if (!ok) return false;
    *change_count = count;
    LOG(LOG_INFO, "the bucket has a new snapshot", LOG_TEXT("snapshot", name));
    return true;
}

static bool check_snapshot(struct replica_thread *t, const char *name, struct err *e) {
    struct bucket_manifest manifest;
    return bucket_snapshot_open(&t->bucket, &t->arena, name, &manifest, e) &&
           bucket_check(&t->bucket, manifest.originals, e) &&
           bucket_check(&t->bucket, manifest.database, e);
}

/* A damaged snapshot cannot be made again, so a new one takes its place. One that is foreign is
 * only reported, and so is any other while the bucket has a foreign one. */
bool replica_verify_snapshots(struct replica_thread *t, struct verification *v, struct err *e) {
    struct own_snapshots before;
    struct snapshot_lists lists;
    if (!db_call_read(&t->db, read_own, &before, e) || !replica_list_snapshots(t, &lists, e))
        return false;
    const struct bucket_snapshots *listed = &lists.listed;
    enum err_code *causes = ARENA_ARRAY(&t->arena, enum err_code, listed->count);
    bool needs_new = listed->count == 0;
    for (size_t i = 0; i < listed->count; i++) {
        if (check_snapshot(t, listed->names[i], e)) continue;
        if (!is_object_lost(e)) return false;
        causes[i] = e->code;
        needs_new = true;
    }
    for (const struct own_snapshot *own = before.items; own < before.items + before.count; own++) {
        if (!own->is_finished || text_index(own->name, listed->names, listed->count) >= 0) continue;
        verification_add(v, "snapshot", ERR_NOT_FOUND, own->name, true);
        needs_new = true;
    }
    if (needs_new && !replica_take_snapshot(t, &(int64_t){0}, e)) return false;

    for (size_t i = 0; i < listed->count; i++) {
        if (causes[i] == ERR_NONE) continue;
        if (lists.foreign == 0 && !replica_remove_snapshot(t, listed->names[i], e)) return false;
        verification_add(v, "snapshot", causes[i], listed->names[i], lists.foreign == 0);
    }
    return true;
}
