/* The part of a pass that gives a job to every unfinished photo that has none. */
#include "app/maintenance/reconcile/batch.h"
#include "app/pipeline/queue.h"
#include "store/photos/versions.h"

#define REQUEUES_MAX 200

bool check_jobs_write(struct db *db, struct batch *batch, struct err *e) {
    struct version_list list = {.most = REQUEUES_MAX};
    if (!versions_list_jobless(db, &list, e)) return false;

    bool repairs = reconcile_may_repair(batch);
    for (const struct version *v = list.items; v < list.items + list.count; v++) {
        db_follow(db, v->correlation_id);
        if (repairs && !(queue_withdraw(db, v, e) && queue_resume(db, v, e))) return false;
        reconcile_note(batch, "job_missing", v->photo.id, repairs,
                       repairs ? "queued" : "`fsck --repair` queues it");
    }
    batch->has_more_due |= repairs && list.count == REQUEUES_MAX;
    return true;
}
