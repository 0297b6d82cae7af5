/* Pausing, resuming, and waiting for what runs. */
#include "app/pipeline/pause.h"

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "app/pipeline/stats.h"
#include "jobs/job.h"

static bool set_paused(struct request *r, bool is_paused, struct err *e) {
    const char *name = NULL;
    const char *reason = NULL;
    json_t *paused = NULL;
    return body_needs_text(r, "name", &name, e) && body_text(r, "reason", &reason, e) &&
           clean_line(r, "reason", REASON_MAX_BYTES, &reason, e) &&
           pause_set(r->db, name, is_paused, reason, e) && pauses_to_json(r->db, &paused, e) &&
           reply_data(r, 200, json_pack("{so}", "paused", paused));
}

bool handle_pause(struct request *r, struct err *e) {
    return set_paused(r, true, e);
}

bool handle_resume(struct request *r, struct err *e) {
    return set_paused(r, false, e);
}

/* A job in a lane that cannot run counts as parked, so that `drain` does not wait for it for ever.
 */
static bool can_run(const struct request *r, const struct listed_lane *lane) {
    const struct health *health = r->health;
    enum consumer_id id = consumer_of(lane->name);
    enum worker_id worker = consumers[id].worker;
    if (worker && health_of_worker(health, worker)->state > WORKER_READY) return false;
    return health->has_runner && !lane->is_paused && !health_lane_problem(health, lane->name) &&
           consumer_is_enabled(id, r->settings);
}

bool handle_drain(struct request *r, struct err *e) {
    struct stats stats;
    if (!query_wait(r, e) || !stats_read(r->db, &stats, e)) return false;
    int64_t busy = r->uploads_in_flight;
    int64_t parked = 0;
    for (size_t i = 0; i < stats.lanes.count; i++) {
        const struct lane_depth *depth = &stats.depths[i];
        *(r->health->has_runner ? &busy : &parked) += depth->running;
        *(can_run(r, &stats.lanes.items[i]) ? &busy : &parked) += depth->ready;
        parked += depth->delayed;
    }
    r->is_waiting = busy > 0 && request_may_wait(r);
    return r->is_waiting || reply_data(r, 200,
                                       json_pack("{sb sI sI}", "drained", busy == 0, "busy",
                                                 (json_int_t)busy, "parked", (json_int_t)parked));
}
