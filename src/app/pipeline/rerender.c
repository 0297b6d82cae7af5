#include "app/pipeline/rerender.h"

#include "app/pipeline/queue.h"
#include "store/accounts/audit.h"
#include "store/db/meta.h"
#include "store/photos/versions.h"

#define QUEUED_MAX 500
#define RERENDERS "rerenders"
#define NEXT_KEY "rerender_next_key" /* the first version not yet looked at; 0 when none is due */

bool rerender_revision(struct db *db, int64_t *revision, struct err *e) {
    if (!meta_get(db, RERENDERS, revision, e)) return false;
    *revision += TRANSFORM_REVISION;
    return true;
}

bool rerender_start(struct db *db, int64_t *revision, struct err *e) {
    int64_t rerenders = 0;
    bool has_more = false;
    return meta_get(db, RERENDERS, &rerenders, e) && meta_set(db, RERENDERS, rerenders + 1, e) &&
           meta_set(db, NEXT_KEY, 1, e) && rerender_revision(db, revision, e) &&
           audit_add(db, "library.rerender",
                     arena_printf(db_arena(db), "revision %lld", (long long)*revision), NULL, e) &&
           rerender_feed(db, &has_more, e);
}

/* A job that is open already will take the new revision, or ask again when it ends with the old. */
static bool queue_if_outdated(struct db *db, const struct version *v, int64_t revision,
                              struct err *e) {
    struct inbox_row open;
    if (v->status != STATUS_READY || v->revision >= revision) return true;
    db_follow(db, v->correlation_id);
    return allow_missing(inbox_find_open(db, v->key, &open, e), e) &&
           (open.key || (queue_withdraw(db, v, e) && queue_in_background(db, v, e)));
}

bool rerender_feed(struct db *db, bool *has_more, struct err *e) {
    int64_t next_key = 0;
    int64_t revision = 0;
    struct lane_depth depth = {0};
    if (!meta_get(db, NEXT_KEY, &next_key, e)) return false;
    *has_more = next_key != 0;
    if (!*has_more) return true;
    if (!rerender_revision(db, &revision, e) ||
        !inbox_measure(db, lane_names[LANE_RENDER], &depth, e))
        return false;
    if (depth.ready >= QUEUED_MAX) return true;

    struct version_list list = {.most = QUEUED_MAX};
    bool ok = versions_list_after(db, next_key - 1, &list, e);
    for (size_t i = 0; ok && i < list.count; i++)
        ok = queue_if_outdated(db, &list.items[i], revision, e);
    *has_more = list.count == QUEUED_MAX;
    return ok && meta_set(db, NEXT_KEY, *has_more ? list.items[list.count - 1].key + 1 : 0, e);
}
