#include "app/lost_files.h"

#include "app/dead_letters.h"
#include "app/queue.h"
#include "store/history.h"
#include "store/versions.h"

static bool can_fail(const struct version *v) {
    return v->status == STATUS_FAILED ? v->reason != REASON_PAYLOAD_MISSING
                                      : status_allows(v->status, MOVE_FAIL);
}

/* It gets a job that is dead at once, so that it is listed and replayed like any other failure. */
static bool fail_version(struct db *db, struct version *v, enum blob_state state, struct err *e) {
    struct failure failure;
    failure_set(&failure, FAILURE_OPERATOR_REQUIRED, REASON_PAYLOAD_MISSING,
                "the stored file is %s", blob_state_names[state]);
    if (v->status == STATUS_FAILED) { /* for another reason, which a dead letter would leave */
        v->reason = failure.reason;
        v->detail = arena_text(db_arena(db), failure.detail);
        if (!versions_save(db, v, v->status, e)) return false;
    }
    struct inbox_row row;
    return history_add(db, v->key, "original lost", failure.detail, e) &&
           queue_withdraw(db, v, e) && queue_resume(db, v, e) &&
           inbox_find_open(db, v->key, &row, e) && dead_letter_add(db, &row, &failure, e);
}

bool lost_file_report(struct db *db, UNUSED struct library *library, const struct version *seen,
                      enum blob_state state, struct err *e) {
    struct version v;
    if (!versions_find(db, seen->key, &v, e)) return e->code == ERR_NOT_FOUND;
    if (!text_equal(v.storage_key, seen->storage_key) || !can_fail(&v)) return true;
    return fail_version(db, &v, state, e);
}
