#include "app/pipeline/pause.h"

#include "base/text.h"
#include "store/accounts/audit.h"
#include "store/queue/changes.h"
#include "store/queue/lanes.h"

/* Replaces a lane's label with its name. */
static bool check_name(struct db *db, const char **name, bool is_paused, struct err *e) {
    struct lane_list lanes;
    if (!lanes_list(db, &lanes, e)) return false;
    const struct listed_lane *lane = lane_list_find(&lanes, *name);
    if (lane) *name = lane->name;
    if (lane || text_equal(*name, PAUSE_UPLOADS) ||
        text_equal(*name, consumers[CONSUMER_WEBHOOK].name)) {
        return true;
    }
    const char *names = PAUSE_UPLOADS;
    for (size_t i = 0; i < lanes.count && !text_after(lanes.items[i].name, WEBHOOK_PREFIX); i++)
        names = arena_printf(db_arena(db), "%s, %s", names, lanes.items[i].name);
    return fail(e, ERR_INVALID, "Name %s, webhook (all of them) or webhook:NAME%s.", names,
                is_paused ? "" : "; or all");
}

/* Resuming one lane has no effect while its whole consumer is paused, so that is refused. */
static bool check_consumer_runs(struct db *db, const char *lane, struct err *e) {
    const char *consumer = consumer_named(lane)->name;
    bool is_paused = false;
    if (text_equal(lane, PAUSE_UPLOADS) || text_equal(lane, consumer)) return true;
    if (!pauses_has(db, consumer, &is_paused, e)) return false;
    return !is_paused ||
           fail(e, ERR_CONFLICT, "That lane is paused as part of %s; resume that.", consumer);
}

bool pause_set(struct db *db, const char *name, bool is_paused, const char *reason, struct err *e) {
    if (text_equal(name, "webhooks")) name = consumers[CONSUMER_WEBHOOK].name;
    bool is_everything = !is_paused && text_equal(name, "all");
    if (!is_everything) {
        if (!check_name(db, &name, is_paused, e)) return false;
        if (!is_paused && !check_consumer_runs(db, name, e)) return false;
    }
    bool holds_up_photos = is_everything || text_equal(name, PAUSE_UPLOADS) ||
                           consumer_named(name)->job_kind == JOB_STAGE;
    return pauses_set(db, is_everything ? NULL : name, is_paused, e) &&
           changes_note_pause(db, name, holds_up_photos, e) &&
           audit_add(db, is_paused ? "flow.pause" : "flow.resume", name, reason, e);
}
