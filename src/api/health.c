/* Whether the appliance is alive, whether it can work, and how its work stands. */
#include "api/handlers.h"
#include "api/reply.h"
#include "api/views.h"
#include "base/release.h"
#include "store/dead_letters.h"
#include "store/versions.h"

bool health_alive(struct request *r, UNUSED struct err *e) {
    return reply_data(r, 200, json_pack("{ss}", "status", "alive"));
}

bool health_copy(struct request *r, UNUSED struct err *e) {
    struct health *health = ARENA_NEW(r->arena, struct health);
    if (r->api->runner) runner_describe(r->api->runner, health);
    r->health = health;
    return true;
}

/* Strangers learn which part is at fault; the cause, which may name a path, is for admins. */
static bool check_ready(struct request *r, struct err *e) {
    if (!r->health->has_runner) return fail(e, ERR_BUSY, "The server is not running jobs.");
    struct warnings warnings = health_warnings(r->arena, r->health, r->settings);
    for (const struct warning *w = warnings.items; w < warnings.items + warnings.count; w++) {
        if (!w->stops_work) continue;
        bool is_admin = r->caller.permissions & MAY_ADMINISTER;
        return fail(e, ERR_BUSY, "%s", is_admin ? w->message : w->summary);
    }
    return blobs_check_room(r->library->blobs, 1, e) ||
           fail(e, ERR_BUSY, "The disk is nearly full (min_free), so uploads are refused.");
}

bool health_ready(struct request *r, struct err *e) {
    return check_ready(r, e) && reply_data(r, 200, json_pack("{ss}", "status", "ready"));
}

static json_t *counts_json(const char *const *names, const int64_t *counts, size_t count) {
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++) {
        if (names[i]) json_object_set_new(object, names[i], json_integer(counts[i]));
    }
    return object;
}

static json_t *lanes_json(const struct lane_depth depths[LANE_COUNT]) {
    json_t *lanes = json_array();
    for (enum lane lane = 0; lane < LANE_COUNT; lane++) {
        const struct lane_depth *depth = &depths[lane];
        json_array_append_new(lanes, json_pack("{ss sI sI sI so}", "name", lane_names[lane],
                                               "waiting", (json_int_t)depth->ready, "delayed",
                                               (json_int_t)depth->delayed, "running",
                                               (json_int_t)depth->running, "oldestAt",
                                               time_json(depth->oldest_ms)));
    }
    return lanes;
}

static json_t *worker_json(const struct health *health, const struct worker_health *worker) {
    static const char *const states[] = {"starting", "ready", "down", "down"};
    if (!health->has_runner) return json_pack("{ss}", "state", "stopped");
    return json_pack("{ss sb sb}", "state", states[worker->state], "seccomp", worker->has_seccomp,
                     "landlock", worker->has_landlock);
}

static json_t *scanner_json(const struct health *health) {
    json_t *scanner = worker_json(health, &health->scanner.worker);
    if (health->has_runner && health->scanner.worker.state == WORKER_READY) {
        json_object_update_new(scanner, json_pack("{ss sb}", "signatures",
                                                  health->scanner.signatures, "officialSignatures",
                                                  health->scanner.has_official_signatures));
    }
    return scanner;
}

bool health_status(struct request *r, struct err *e) {
    int64_t statuses[STATUS_COUNT] = {0};
    int64_t letters[FAILURE_CLASS_COUNT] = {0};
    struct lane_depth depths[LANE_COUNT] = {0};
    bool ok = versions_count_by_status(r->db, statuses, e) && dead_letters_count(r->db, letters, e);
    for (enum lane lane = 0; ok && lane < LANE_COUNT; lane++) {
        ok = inbox_measure(r->db, lane, &depths[lane], e);
    }
    if (!ok) return false;

    struct err why_not;
    /* clang-format off */
    return reply_data(r, 200, json_pack("{ss sb sb so so so so so s{sI sI} so}",
        "version", SLEETGARDEN_VERSION,
        "serving", r->health->has_runner,
        "ready", check_ready(r, &why_not),
        "photos", counts_json(status_names, statuses, STATUS_COUNT),
        "lanes", lanes_json(depths),
        "deadLetters", counts_json(failure_class_names, letters, FAILURE_CLASS_COUNT),
        "scanner", scanner_json(r->health),
        "renderer", worker_json(r->health, &r->health->renderer),
        "disk", "freeBytes", (json_int_t)blobs_free_bytes(r->library->blobs),
                "minFreeBytes", (json_int_t)r->settings->min_free_bytes,
        "warnings", warnings_json(r)));
    /* clang-format on */
}
