/* The part of a pass that gives a job to every unfinished photo that has none. */
#include "app/maintenance/reconcile/batch.h"
#include "app/pipeline/queue.h"
#include "store/photos/versions.h"

#define REQUEUES_MAX 200

bool jobless_write(struct db *db, struct pass *pass, struct err *e) {
    struct version_list list = {.most = REQUEUES_MAX};
    if (!versions_list_jobless(db, &list, e)) return false;

    bool mends = pass_may_mend(pass);
    for (const struct version *v = list.items; v < list.items + list.count; v++) {
        db_follow(db, v->correlation_id);
        if (mends && !(queue_withdraw(db, v, e) && queue_resume(db, v, e))) return false;
        pass_note(pass, "job_missing", v->photo.id, mends,
                  mends ? "queued" : "`fsck --repair` queues it");
    }
    pass->has_more_due |= mends && list.count == REQUEUES_MAX;
    return true;
}
