#include "app/pipeline/rescan.h"

#include "app/pipeline/malware.h"
#include "store/accounts/audit.h"
#include "store/photos/history.h"
#include "store/photos/scans.h"
#include "store/photos/versions.h"
#include "store/queue/inbox.h"
#include "store/queue/lanes.h"

bool rescan_start(struct db *db, bool is_automatic, struct err *e) {
    struct task_progress progress = {.name = RESCAN_TASK, .is_automatic = is_automatic};
    return cursor_tasks_start(db, &progress, e) &&
           audit_add(db, "library.rescan", "every stored file",
                     is_automatic ? "the official signatures have arrived" : NULL, e);
}

bool rescan_must_wait(struct db *db, bool *must_wait, struct err *e) {
    struct lane_list lanes;
    if (!lanes_list(db, &lanes, e)) return false;
    *must_wait = lane_list_find(&lanes, consumers[CONSUMER_SCAN].name)->is_paused;
    for (size_t i = 0; i < lanes.count && !*must_wait; i++) {
        const struct listed_lane *lane = &lanes.items[i];
        const struct consumer_row *consumer = consumer_named(lane->name);
        if (consumer->job_kind != JOB_STAGE || !consumer->gates_ready || lane->is_paused) continue;
        if (!inbox_is_busy(db, lane->name, must_wait, e)) return false;
    }
    return true;
}

/* A failure is not reported if the file has been deleted or moved meanwhile, or if an admin already
 * knows that it cannot be scanned. */
static bool record_failure(struct db *db, const struct version *scanned,
                           const struct failure *failure, struct task_progress *progress,
                           struct err *e) {
    struct version v;
    struct waivers waivers;
    if (!versions_find(db, scanned->key, &v, e)) return e->code == ERR_NOT_FOUND;
    if (!scans_list_waivers(db, &v, &waivers, e)) return false;
    if (v.reason == failure->reason || !text_equal(v.storage_key, scanned->storage_key) ||
        waivers_cover(&waivers, reason_names[failure->reason]))
        return true;
    progress->failed++;
    db_follow(db, v.correlation_id);
    return history_add(db, v.key, "rescan failed", failure->detail, e) &&
           audit_add(db, "photo.rescan_failed", v.photo.id, failure->detail, e);
}

bool rescan_record(struct db *db, const struct version *scanned, const struct scan *scan,
                   struct task_progress *progress, struct err *e) {
    int64_t blocked = 0;
    progress->cursor = scanned->sha256;
    progress->done++;
    if (scan->failure.class != FAILURE_NONE)
        return record_failure(db, scanned, &scan->failure, progress, e);
    if (scan->infected &&
        !block_copies(db, scanned->sha256, scan->signatures, scan->malware_name, &blocked, e))
        return false;
    progress->found += blocked > 0;
    return true;
}
