/* The part of a pass that moves on what is overdue. */
#include "app/ingest/commit.h"
#include "app/maintenance/reconcile/batch.h"
#include "app/photos/pair_recheck.h"
#include "app/photos/trash.h"
#include "app/pipeline/rerender.h"
#include "app/pipeline/transition.h"
#include "store/accounts/notifications.h"
#include "store/maintenance/prune.h"
#include "store/photos/search_backfill.h"
#include "store/photos/versions.h"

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

bool expire_read(struct db *db, struct batch *batch, struct err *e) {
    struct overdue_uploads *overdue_uploads = batch->overdue_uploads =
        ARENA_NEW(batch->arena, struct overdue_uploads);
    struct version_list overdue = {.most = COMMITS_MAX};
    overdue_uploads->read_steady_ms = db_steady_ms(db);

    if (!versions_list_idle(db, STATUS_TRANSFERRED, batch->library->settings->finalize_grace_ms,
                            &overdue, e)) {
        return false;
    }
    for (int64_t bytes = 0; overdue_uploads->count < overdue.count && bytes < COMMIT_BYTES_MAX;) {
        struct commit *commit = &overdue_uploads->commits[overdue_uploads->count];
        *commit =
            (struct commit){.upload = overdue.items[overdue_uploads->count++], .rehashes = true};
        bytes += commit->upload.size_bytes;
        if (!commit_read(db, commit, e)) return false;
    }
    batch->has_more_due |= overdue_uploads->count < overdue.count || overdue.count == COMMITS_MAX;
    return true;
}

/* One upload that cannot be read must not keep the pass from all the rest. */
void expire_on_disk(struct batch *batch) {
    struct overdue_uploads *overdue_uploads = batch->overdue_uploads;
    for (size_t i = 0; i < overdue_uploads->count; i++) {
        bool ok = commit_check(batch->library->blobs, &overdue_uploads->commits[i],
                               &overdue_uploads->errors[i]);
        if (ok) overdue_uploads->errors[i].code = ERR_NONE;
        if (!ok) batch->has_more_due = false;
    }
}

static bool commit_overdue(struct db *db, struct batch *batch, struct err *e) {
    struct overdue_uploads *overdue_uploads = batch->overdue_uploads;
    for (size_t i = 0; i < overdue_uploads->count; i++) {
        struct commit *commit = &overdue_uploads->commits[i];
        const char *id = commit->upload.photo.id;
        if (overdue_uploads->errors[i].code != ERR_NONE) {
            reconcile_note(batch, "upload_unreadable", id, false, overdue_uploads->errors[i].text);
            continue;
        }
        db_follow(db, commit->upload.correlation_id);
        if (!commit_write(db, commit, e)) return false;
        if (commit->was_committed_before) continue;
        reconcile_note(batch, "upload_not_finalized", id, true,
                       arena_printf(batch->arena, "now %s", status_names[commit->upload.status]));
    }
    return true;
}

/* Overdue when the pass began, that is: it knows nothing of requests that came later. */
static bool expire_abandoned(struct db *db, struct batch *batch, struct err *e) {
    struct version_list idle = {.most = EXPIRIES_MAX};
    int64_t batch_age_ms = db_steady_ms(db) - batch->overdue_uploads->read_steady_ms;
    int64_t idle_ms = batch->library->settings->upload_expiry_ms + batch_age_ms;
    if (!versions_list_idle(db, STATUS_UPLOADING, idle_ms, &idle, e)) return false;
    for (struct version *v = idle.items; v < idle.items + idle.count; v++) {
        if (reconcile_is_in_use(batch, v->upload_id)) continue;
        db_follow(db, v->correlation_id);
        if (!transition(db, v, MOVE_EXPIRE, REASON_NONE, "no bytes came within upload_expiry", e)) {
            return false;
        }
        reconcile_note(batch, "upload_abandoned", v->photo.id, true, "now expired");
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

bool expire_write(struct db *db, struct batch *batch, struct err *e) {
    bool ok = purge_overdue(db, batch, e) && commit_overdue(db, batch, e) &&
              expire_abandoned(db, batch, e) && rerender_feed(db, &batch->is_rerendering, e) &&
              pairs_recheck(db, &batch->has_more_due, &batch->is_rerendering, e) &&
              search_backfill(db, &batch->has_more_due, e) &&
              prune(db, PRUNED_MAX, &batch->rows_pruned, e) &&
              notifications_prune(db, PRUNED_MAX, e);
    batch->has_more_due |= batch->rows_pruned >= PRUNED_MAX;
    return ok;
}
