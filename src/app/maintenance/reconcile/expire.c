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

struct upkeep {
    struct commit commits[COMMITS_MAX];
    struct err errors[COMMITS_MAX];
    size_t count;
    int64_t read_steady_ms;
};

bool upkeep_read(struct db *db, struct pass *pass, struct err *e) {
    struct upkeep *upkeep = pass->upkeep = ARENA_NEW(pass->arena, struct upkeep);
    struct version_list overdue = {.most = COMMITS_MAX};
    upkeep->read_steady_ms = db_steady_ms(db);

    if (!versions_list_idle(db, STATUS_TRANSFERRED, pass->library->settings->finalize_grace_ms,
                            &overdue, e)) {
        return false;
    }
    for (int64_t bytes = 0; upkeep->count < overdue.count && bytes < COMMIT_BYTES_MAX;) {
        struct commit *commit = &upkeep->commits[upkeep->count];
        *commit = (struct commit){.upload = overdue.items[upkeep->count++], .rehashes = true};
        bytes += commit->upload.size_bytes;
        if (!commit_read(db, commit, e)) return false;
    }
    pass->has_more_due |= upkeep->count < overdue.count || overdue.count == COMMITS_MAX;
    return true;
}

/* One upload that cannot be read must not keep the pass from all the rest. */
void upkeep_check(struct pass *pass) {
    struct upkeep *upkeep = pass->upkeep;
    for (size_t i = 0; i < upkeep->count; i++) {
        bool ok = commit_check(pass->library->blobs, &upkeep->commits[i], &upkeep->errors[i]);
        if (ok) upkeep->errors[i].code = ERR_NONE;
        if (!ok) pass->has_more_due = false;
    }
}

static bool commit_overdue(struct db *db, struct pass *pass, struct err *e) {
    struct upkeep *upkeep = pass->upkeep;
    for (size_t i = 0; i < upkeep->count; i++) {
        struct commit *commit = &upkeep->commits[i];
        const char *id = commit->upload.photo.id;
        if (upkeep->errors[i].code != ERR_NONE) {
            pass_note(pass, "upload_unreadable", id, false, upkeep->errors[i].text);
            continue;
        }
        db_follow(db, commit->upload.correlation_id);
        if (!commit_write(db, commit, e)) return false;
        if (commit->was_committed_before) continue;
        pass_note(pass, "upload_not_finalized", id, true,
                  arena_printf(pass->arena, "now %s", status_names[commit->upload.status]));
    }
    return true;
}

/* Overdue when the pass began, that is: it knows nothing of requests that came later. */
static bool expire_abandoned(struct db *db, struct pass *pass, struct err *e) {
    struct version_list idle = {.most = EXPIRIES_MAX};
    int64_t pass_age_ms = db_steady_ms(db) - pass->upkeep->read_steady_ms;
    int64_t idle_ms = pass->library->settings->upload_expiry_ms + pass_age_ms;
    if (!versions_list_idle(db, STATUS_UPLOADING, idle_ms, &idle, e)) return false;
    for (struct version *v = idle.items; v < idle.items + idle.count; v++) {
        if (pass_is_in_use(pass, v->upload_id)) continue;
        db_follow(db, v->correlation_id);
        if (!transition(db, v, MOVE_EXPIRE, REASON_NONE, "no bytes came within upload_expiry", e)) {
            return false;
        }
        pass_note(pass, "upload_abandoned", v->photo.id, true, "now expired");
        pass->has_more_due |= idle.count == EXPIRIES_MAX;
    }
    return true;
}

static bool purge_overdue(struct db *db, struct pass *pass, struct err *e) {
    int64_t count = 0;
    bool ok = trash_expire(db, pass->library->settings->trash_retention_ms, PURGES_MAX, &count, e);
    pass->has_more_due |= count == PURGES_MAX;
    return ok;
}

bool upkeep_write(struct db *db, struct pass *pass, struct err *e) {
    bool ok = purge_overdue(db, pass, e) && commit_overdue(db, pass, e) &&
              expire_abandoned(db, pass, e) && rerender_feed(db, &pass->is_rerendering, e) &&
              pairs_recheck(db, &pass->has_more_due, &pass->is_rerendering, e) &&
              search_backfill(db, &pass->has_more_due, e) &&
              prune(db, PRUNED_MAX, &pass->rows_pruned, e) &&
              notifications_prune(db, PRUNED_MAX, e);
    pass->has_more_due |= pass->rows_pruned >= PRUNED_MAX;
    return ok;
}
