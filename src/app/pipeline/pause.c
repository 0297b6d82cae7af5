#include "app/pipeline/pause.h"

#include "base/text.h"
#include "store/accounts/audit.h"
#include "store/queue/lanes.h"

static bool is_known(const struct lane_list *lanes, const char *name) {
    for (size_t i = 0; i < lanes->count; i++) {
        if (text_equal(lanes->items[i].name, name)) return true;
    }
    return text_equal(name, PAUSE_UPLOADS) || text_index(name, consumer_names, CONSUMER_COUNT) >= 0;
}

/* A lane cannot run while its consumer is paused, so saying that it does would mislead. */
static bool check_not_held_by_group(struct db *db, const char *name, struct err *e) {
    const char *group = consumer_names[consumer_of(name)];
    bool is_held = false;
    return !text_after(name, group) || text_equal(name, group) ||
           (pauses_has(db, group, &is_held, e) &&
            (!is_held ||
             fail(e, ERR_CONFLICT, "%s is paused as part of %s; resume that.", name, group)));
}

bool pause_set(struct db *db, const char *name, bool is_paused, const char *reason, struct err *e) {
    struct lane_list lanes;
    if (text_equal(name, "webhooks")) name = consumer_names[CONSUMER_WEBHOOK];
    bool is_everything = !is_paused && text_equal(name, "all");
    if (!lanes_list(db, &lanes, e)) return false;
    if (!is_everything && !is_known(&lanes, name)) {
        return fail(e, ERR_INVALID,
                    "Name uploads, signal, scan, scan-large, render, notifications, redis, webhook "
                    "(all of them) or webhook:ID%s.",
                    is_paused ? "" : "; or all");
    }
    return (is_paused || check_not_held_by_group(db, name, e)) &&
           pauses_set(db, is_everything ? NULL : name, is_paused, e) &&
           audit_add(db, is_paused ? "flow.pause" : "flow.resume", name, reason, e);
}
