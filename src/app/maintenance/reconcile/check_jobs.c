/* The check that gives a job to each version that waits for a scan or a render, and has none. */
#include "app/maintenance/reconcile/batch.h"
#include "app/pipeline/queue.h"

#define REQUEUES_MAX 200

static bool queue_missing_jobs(struct db *db, struct batch *batch, UNUSED void *state,
                               struct err *e) {
    struct version_list list = {.most = REQUEUES_MAX};
    if (!inbox_list_jobless(db, consumers_that_gate_ready(), &list, e)) return false;

    bool repairs = batch_may_repair(batch);
    for (const struct version *v = list.items; v < list.items + list.count; v++) {
        db_follow(db, v->correlation_id);
        if (repairs && !queue_restart(db, v, e)) return false;
        batch_note(batch, "job_missing", v->photo.id, repairs,
                   repairs ? "queued" : "`fsck --repair` queues it");
    }
    batch->has_more_due |= repairs && list.count == REQUEUES_MAX;
    return true;
}

const struct check reconcile_jobs = {.write = queue_missing_jobs};
