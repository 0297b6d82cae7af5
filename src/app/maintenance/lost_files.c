#include "app/maintenance/lost_files.h"

#include "app/pipeline/dead_letters.h"
#include "app/pipeline/queue.h"
#include "blob/remote.h"
#include "store/maintenance/losses.h"
#include "store/photos/history.h"
#include "store/photos/versions.h"

#define SHARERS_MAX 200 /* any others are marked when they are read, or by `fsck --repair` */

bool lost_file_can_be_marked(const struct version *v) {
    if (v->reason == REASON_PAYLOAD_MISSING) return false;
    return v->status == STATUS_FAILED || v->status == STATUS_SUPERSEDED ||
           status_allows(v->status, MOVE_FAIL);
}

bool lost_file_mark(struct db *db, struct version *v, enum blob_state state, struct err *e) {
    struct failure failure;
    failure_set(&failure, FAILURE_OPERATOR_REQUIRED, REASON_PAYLOAD_MISSING,
                "the stored file is %s", blob_state_names[state]);
    if (!status_allows(v->status, MOVE_FAIL)) { /* so no transition will set the reason */
        v->reason = failure.reason;
        v->detail = arena_text(db_arena(db), failure.detail);
        if (!versions_save(db, v, v->status, e)) return false;
    }
    if (!history_add(db, v->key, "original lost", failure.detail, e)) return false;
    if (v->status == STATUS_SUPERSEDED) return true;

    /* It gets a job that is dead at once, so that it is listed and replayed like any failure. */
    struct inbox_row row;
    return queue_restart(db, v, e) &&
           inbox_find_open(db, v->key, consumers_that_gate_ready(), &row, e) &&
           dead_letter_add(db, &row, &failure, e);
}

bool lost_file_report(struct db *db, struct library *library, const struct version *seen,
                      enum blob_state state, struct err *e) {
    struct version v;
    if (!versions_find(db, seen->key, &v, e)) return e->code == ERR_NOT_FOUND;
    if (!text_equal(v.storage_key, seen->storage_key) || !lost_file_can_be_marked(&v)) return true;
    if (blob_discard_fetched(library->blobs, blob_of_version(&v))) return true;
    if (state == BLOB_MISSING) {
        if (!mass_loss_check(db, library, e)) return false;
        bool is_back = blob_size(library->blobs, v.storage_key) == v.size_bytes;
        if (is_back || library->mass_loss != LOSS_NONE) return true;
    }
    struct version_list others = {.most = SHARERS_MAX};
    if (!lost_file_mark(db, &v, state, e) || !losses_list_unmarked_sharers(db, &v, &others, e))
        return false;
    for (struct version *other = others.items; other < others.items + others.count; other++) {
        if (lost_file_can_be_marked(other) && !lost_file_mark(db, other, state, e)) return false;
    }
    return true;
}

bool lost_file_recover(struct db *db, struct version *v, struct err *e) {
    if (!history_add(db, v->key, "repaired", "the stored file is back", e)) return false;
    if (v->status == STATUS_FAILED) return version_retry(db, v, e);
    v->reason = REASON_NONE;
    v->detail = NULL;
    return versions_save(db, v, v->status, e);
}
