/* The check that moves on whatever is overdue. It commits uploads that were never finalized,
 * expires abandoned ones, purges old trash, and deletes rows that have served their time. */
#include "app/accounts/devices.h"
#include "app/ingest/commit.h"
#include "app/maintenance/cache.h"
#include "app/maintenance/reconcile/batch.h"
#include "app/photos/pair_recheck.h"
#include "app/photos/trash.h"
#include "app/pipeline/transition.h"
#include "store/accounts/notifications.h"
#include "store/ingest/chunks.h"
#include "store/ingest/dav_locks.h"
#include "store/maintenance/prune.h"
#include "store/photos/versions.h"
#include "store/search/index.h"

#define COMMITS_MAX 32
#define COMMIT_BYTES_MAX (512 * MIB)
#define EXPIRIES_MAX 200
#define PURGES_MAX 200
#define PRUNED_MAX 500

struct overdue_uploads {
    struct commit commits[COMMITS_MAX];
    struct err errors[COMMITS_MAX];
    size_t count;
    int64_t read_steady_ms;
};

static bool read_rows(struct db *db, struct batch *batch, void *state, struct err *e) {
    struct overdue_uploads *uploads = state;
    struct version_list overdue = {.most = COMMITS_MAX};
    uploads->read_steady_ms = db_steady_ms(db);

    if (!versions_list_idle(db, STATUS_TRANSFERRED, batch->library->settings->finalize_grace_ms,
                            &overdue, e)) {
        return false;
    }
    for (int64_t bytes = 0; uploads->count < overdue.count && bytes < COMMIT_BYTES_MAX;) {
        struct commit *commit = &uploads->commits[uploads->count];
        *commit = (struct commit){.upload = overdue.items[uploads->count++], .rehashes = true};
        bytes += commit->upload.size_bytes;
        if (!commit_read(db, commit, e)) return false;
    }
    batch->has_more_due |= uploads->count < overdue.count || overdue.count == COMMITS_MAX;
    return true;
}

/* One upload that cannot be read must not keep the batch from doing the others. */
static void examine_files(struct batch *batch, void *state) {
    struct overdue_uploads *uploads = state;
    for (size_t i = 0; i < uploads->count; i++) {
        bool ok = commit_check(batch->library->blobs, &uploads->commits[i], &uploads->errors[i]);
        if (ok) uploads->errors[i].code = ERR_NONE;
        if (!ok) batch->has_more_due = false;
    }
}

static bool commit_overdue(struct db *db, struct batch *batch, struct overdue_uploads *uploads,
                           struct err *e) {
    for (size_t i = 0; i < uploads->count; i++) {
        struct commit *commit = &uploads->commits[i];
        const char *id = commit->upload.photo.id;
        if (uploads->errors[i].code != ERR_NONE) {
            batch_note(batch, "upload_unreadable", id, false, uploads->errors[i].text);
            continue;
        }
        db_follow(db, commit->upload.correlation_id);
        if (!commit_write(db, commit, e)) return false;
        if (commit->was_committed_before) continue;
        batch_note(batch, "upload_not_finalized", id, true,
                   arena_printf(batch->arena, "now %s", status_names[commit->upload.status]));
    }
    return true;
}

/* An upload expires only if it was overdue when the batch began, since batch->in_use does not list
 * the requests that came later. */
static bool expire_abandoned(struct db *db, struct batch *batch, int64_t read_steady_ms,
                             struct err *e) {
    struct version_list idle = {.most = EXPIRIES_MAX};
    int64_t batch_age_ms = db_steady_ms(db) - read_steady_ms;
    int64_t idle_ms = batch->library->settings->upload_expiry_ms + batch_age_ms;
    if (!versions_list_idle(db, STATUS_UPLOADING, idle_ms, &idle, e)) return false;
    for (struct version *v = idle.items; v < idle.items + idle.count; v++) {
        if (batch_is_in_use(batch, v->upload_id)) continue;
        db_follow(db, v->correlation_id);
        if (!transition(db, v, MOVE_EXPIRE, REASON_NONE, "no bytes came within upload_expiry", e)) {
            return false;
        }
        batch_note(batch, "upload_abandoned", v->photo.id, true, "now expired");
        batch->has_more_due |= idle.count == EXPIRIES_MAX;
    }
    return true;
}

static bool purge_overdue(struct db *db, struct batch *batch, struct err *e) {
    int64_t count = 0;
    bool ok = trash_expire(db, batch->library->settings->trash_retention_ms, PURGES_MAX, &count, e);
    batch->has_more_due |= count == PURGES_MAX;
    return ok;
}

static bool act_on_findings(struct db *db, struct batch *batch, void *state, struct err *e) {
    struct overdue_uploads *uploads = state;
    if (batch->is_held) return true;
    bool ok = purge_overdue(db, batch, e) && commit_overdue(db, batch, uploads, e) &&
              expire_abandoned(db, batch, uploads->read_steady_ms, e) &&
              pairs_recheck(db, &batch->has_more_due, &batch->waits_for_jobs, e) &&
              search_backfill(db, &batch->has_more_due, e) && cache_trim(db, batch->library, e) &&
              prune(db, PRUNED_MAX, &batch->rows_pruned, e) &&
              notifications_prune(db, PRUNED_MAX, e) && dav_locks_delete_expired(db, e) &&
              chunks_delete_idle_uploads(db, batch->library->settings->upload_expiry_ms,
                                         EXPIRIES_MAX, e) &&
              devices_report_silent(db, e);
    batch->has_more_due |= batch->rows_pruned >= PRUNED_MAX;
    return ok;
}

const struct check reconcile_overdue = {sizeof(struct overdue_uploads), read_rows, examine_files,
                                        act_on_findings};
