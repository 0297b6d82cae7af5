/* Pausing, resuming, and waiting for what runs. */
#include "api/admin/pause.h"

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "app/pipeline/pause.h"
#include "app/pipeline/stats.h"
#include "jobs/job.h"

static bool set_paused(struct request *r, bool is_paused, struct err *e) {
    const char *name = NULL;
    const char *reason = NULL;
    json_t *paused = NULL;
    return body_needs_text(r, "name", &name, e) && body_reason(r, &reason, e) &&
           pause_set(r->db, name, is_paused, reason, e) && pauses_to_json(r->db, &paused, e) &&
           reply_data(r, 200, json_pack("{so}", "paused", paused));
}

bool handle_pause(struct request *r, struct err *e) {
    return set_paused(r, true, e);
}

bool handle_resume(struct request *r, struct err *e) {
    return set_paused(r, false, e);
}

const char *lane_why_parked(const struct request *r, const struct listed_lane *lane) {
    const struct health *health = r->health;
    enum consumer_id id = consumer_of(lane->name);
    enum worker_id worker = consumers[id].worker;
    if (!health->has_runner) return "the server is not running";
    if (lane->is_paused) return "its lane is paused";
    if (worker && health_of_worker(health, worker)->state > WORKER_READY)
        return "its worker is down";
    return consumer_is_enabled(id, r->settings) ? NULL : "its lane is switched off";
}

/* A job in a lane that cannot run counts as parked, so that `drain` does not wait for it for ever.
 */
bool handle_drain(struct request *r, struct err *e) {
    struct stats stats;
    if (!query_wait(r, e) || !stats_read(r->db, &stats, e)) return false;
    int64_t busy = r->uploads_in_flight;
    int64_t parked = 0;
    for (size_t i = 0; i < stats.lanes.count; i++) {
        const struct lane_depth *depth = &stats.depths[i];
        *(r->health->has_runner ? &busy : &parked) += depth->running;
        const struct listed_lane *lane = &stats.lanes.items[i];
        bool is_stuck = lane_why_parked(r, lane) || health_lane_problem(r->health, lane->name);
        *(is_stuck ? &parked : &busy) += depth->ready;
        parked += depth->delayed;
    }
    r->is_waiting = busy > 0 && request_may_wait(r);
    return r->is_waiting || reply_data(r, 200,
                                       json_pack("{sb sI sI}", "drained", busy == 0, "busy",
                                                 (json_int_t)busy, "parked", (json_int_t)parked));
}
