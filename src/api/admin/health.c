/* /healthz, /readyz and /admin/status: whether the server is alive, whether it can work, and how
 * its work stands. */
#include "api/admin/replica.h"
#include "api/admin/rescans.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/views.h"
#include "app/maintenance/database_damage.h"
#include "app/maintenance/maintenance_runs.h"
#include "app/pipeline/stats.h"
#include "base/release.h"
#include "jobs/job.h"
#include "store/queue/cursor_tasks.h"

bool handle_health_alive(struct request *r, UNUSED struct err *e) {
    return reply_data(r, 200, json_pack("{ss}", "status", "alive"));
}

bool handle_health_snapshot(struct request *r, UNUSED struct err *e) {
    struct health *health = ARENA_NEW(r->arena, struct health);
    if (r->api->runner) runner_fill_health(r->api->runner, health);
    health_fill_library(health, r->library);
    r->health = health;
    return true;
}

/* The damage is read afresh, since this very request may have come upon it. */
static struct health_report check_rules(struct request *r, unsigned outlets) {
    struct health *health = ARENA_NEW(r->arena, struct health);
    *health = *r->health;
    health_fill_library(health, r->library);
    return health_check(
        &(struct health_sources){r->arena, health, r->settings, r->db, r->library->blobs}, outlets);
}

/* Strangers learn which part is at fault; the cause, which may name a path, is for admins. */
static bool check_ready(struct request *r, struct err *e) {
    if (!r->health->has_runner) return fail(e, ERR_BUSY, "The server is not running jobs.");
    struct health_report report = check_rules(r, SHOWS_IN_READYZ);
    for (const struct health_result *it = report.items; it < report.items + report.count; it++) {
        if (!it->holds) continue;
        const struct health_rule *rule = it->rule;
        bool may_see_cause = !rule->summary || (r->caller.permissions & MAY_ADMINISTER);
        return fail(e, rule->refusal ? rule->refusal : ERR_BUSY, "%s",
                    may_see_cause ? it->message : rule->summary);
    }
    return true;
}

bool handle_health_ready(struct request *r, struct err *e) {
    return check_ready(r, e) && reply_data(r, 200, json_pack("{ss}", "status", "ready"));
}

static json_t *counts_json(const char *const *names, const int64_t *counts, size_t count) {
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++) {
        if (names[i]) json_object_set_new(object, names[i], json_integer(counts[i]));
    }
    return object;
}

static json_t *lanes_json(const struct request *r, const struct stats *stats) {
    json_t *lanes = json_array();
    for (size_t i = 0; i < stats->lanes.count; i++) {
        const struct listed_lane *lane = &stats->lanes.items[i];
        const struct lane_depth *depth = &stats->depths[i];
        if (!depth->oldest_ms && !consumer_is_enabled(consumer_of(lane->name), r->settings))
            continue;
        /* clang-format off */
        json_array_append_new(lanes, json_pack("{ss ss sI sI sI so sb ss?}",
            "name", lane->name,
            "label", lane->label,
            "waiting", (json_int_t)depth->ready,
            "delayed", (json_int_t)depth->delayed,
            "running", (json_int_t)depth->running,
            "oldestAt", time_json(depth->oldest_ms),
            "paused", lane->is_paused,
            "problem", health_lane_problem(r->health, lane->name)));
        /* clang-format on */
    }
    return lanes;
}

static json_t *oldest_json(const struct oldest *oldest) {
    json_t *times = json_pack("{so}", "deadLetter", time_json(oldest->dead_letter_ms));
    for (enum status status = STATUS_UPLOADING; status <= STATUS_SCANNED; status++) {
        json_object_set_new(times, status_names[status], time_json(oldest->in_status_ms[status]));
    }
    return times;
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
        static const char *const states[] = {
            [SCANNER_LOADING] = "loading", [SCANNER_LOADED] = "ready", [SCANNER_IDLE] = "idle"};
        /* clang-format off */
        json_object_update_new(scanner, json_pack("{ss ss sb}",
            "state", states[health->scanner.activity],
            "signatures", health->scanner.signatures,
            "officialSignatures", health->scanner.has_official_signatures));
        /* clang-format on */
    }
    return scanner;
}

static json_t *all_warnings_json(struct request *r) {
    json_t *list = json_array();
    struct health_report report = check_rules(r, SHOWS_AS_WARNING);
    for (const struct health_result *it = report.items; it < report.items + report.count; it++) {
        if (!it->holds) continue;
        json_array_append_new(list, json_pack("{ss ss ss sb}", "code", it->rule->name, "title",
                                              it->title, "message", health_advice(r->arena, it),
                                              "fault", it->rule->outlets & SHOWS_AS_FAULT));
    }
    return list;
}

/* If the database is damaged, the figures that cannot be read are zero, and a warning says why. */
bool handle_health_status(struct request *r, struct err *e) {
    struct stats stats = {0};
    json_t *rescan = NULL;
    json_t *backfills = NULL;
    json_t *replica = NULL;
    int64_t backup_ms = 0;
    if (!r->health->has_runner)
        database_damage_check(r->library, NULL); /* no server has checked it */
    bool is_whole = maintenance_last_good_backup(r->db, &backup_ms, e) &&
                    stats_read(r->db, &stats, e) && rescan_to_json(r, &rescan, e) &&
                    cursor_tasks_backfills_to_json(r->db, &backfills, e) &&
                    replica_to_json(r, &replica, e);
    if (!is_whole && !store_is_damaged(r->library->store)) {
        json_decref(rescan);
        json_decref(backfills);
        return false;
    }

    struct err why_not;
    /* clang-format off */
    return reply_data(r, 200, json_pack("{ss sb sb sb so so so so so so? so so s{sI sI} s{sb so} so? so}",
        "version", SLEETGARDEN_VERSION,
        "serving", r->health->has_runner,
        "ready", check_ready(r, &why_not),
        "uploadsPaused", stats.are_uploads_paused,
        "photos", counts_json(status_names, stats.versions, STATUS_COUNT),
        "oldestAt", oldest_json(&stats.oldest),
        "lanes", lanes_json(r, &stats),
        "deadLetters", counts_json(failure_class_names, stats.dead_letters, FAILURE_CLASS_COUNT),
        "scanner", scanner_json(r->health),
        "rescan", rescan,
        "backfills", backfills ? backfills : json_array(),
        "renderer", worker_json(r->health, &r->health->renderer),
        "disk", "freeBytes", (json_int_t)blobs_free_bytes(r->library->blobs),
                "minFreeBytes", (json_int_t)r->settings->min_free_bytes,
        "backup", "scheduled", r->settings->backup_dir != NULL,
                  "lastGoodAt", time_json(backup_ms),
        "replica", replica,
        "warnings", all_warnings_json(r)));
    /* clang-format on */
}
