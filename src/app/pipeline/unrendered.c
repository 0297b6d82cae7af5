#include "app/pipeline/unrendered.h"

#include "app/photos/no_thumbnail.h"
#include "app/pipeline/queue.h"
#include "app/pipeline/transition.h"
#include "store/photos/companions.h"
#include "store/photos/versions.h"

bool version_is_unrendered(const struct version *v) {
    return v->status == STATUS_FAILED && reason_is_unrenderable(v->reason) &&
           version_may_be_read(v);
}

/* Text will never be a picture, and a library may hold a sidecar for every photo. */
bool unrendered_queue(struct db *db, const struct version *v, bool *was_queued, struct err *e) {
    struct inbox_row open;
    *was_queued = false;
    if (!version_is_unrendered(v) || text_equal(v->picture.content_type, "text/plain")) return true;
    if (!allow_missing(inbox_find_open(db, v->key, CONSUMER_BIT(CONSUMER_RENDER), &open, e), e))
        return false;
    if (open.key) return true;
    *was_queued = true;
    db_follow(db, v->correlation_id);
    return queue_stage(db, v, CONSUMER_RENDER, PRIORITY_BACKGROUND, e);
}

/* Withdrawing the job that once failed closes its dead letter. */
static bool forget_failure(struct db *db, const struct version *v, struct err *e) {
    return queue_withdraw(db, v, CONSUMER_BIT(CONSUMER_RENDER), e) &&
           companions_forget_failure(db, v->photo.id, e);
}

bool unrendered_revive(struct db *db, struct version *v, struct err *e) {
    return forget_failure(db, v, e) &&
           transition(db, v, MOVE_RETRY_RENDER, REASON_NONE, "its format can now be read", e);
}

/* The reason may have become more exact, as when a format that is now read proves to be damaged. A
 * crash or a timeout says nothing about the file, so the old reason stays. */
bool unrendered_keep(struct db *db, struct version *v, const struct failure *failure,
                     struct err *e) {
    if (!reason_is_unrenderable(failure->reason)) return true;
    v->reason = failure->reason;
    v->detail = arena_text(db_arena(db), failure->detail);
    if (version_is_pictureless(db_arena(db), v, v->reason) && !forget_failure(db, v, e))
        return false;
    return versions_save(db, v, v->status, e);
}
