#include "app/maintenance/health.h"

#include "base/clock.h"
#include "base/text.h"
#include "workers/signature_files.h"

#define STALE_MS (7 * DAY_MS) /* when libclamav itself starts to warn */

bool official_signatures_are_installed(const struct settings *settings) {
    return signature_files_in(settings->signature_dirs.paths).has_official;
}

bool signatures_are_stale(int64_t built_ms) {
    return clock_wall_ms() - built_ms >= STALE_MS;
}

bool disk_is_low(int64_t free_bytes, const struct settings *settings) {
    return free_bytes - settings->min_free_bytes < SMALLER(settings->min_free_bytes, GIB);
}

void health_fill_library(struct health *health, const struct library *library) {
    health->mass_loss = library->mass_loss;
    health->is_database_damaged = store_is_damaged(library->store);
}

const struct worker_health *health_of_worker(const struct health *health, enum worker_id worker) {
    return worker == WORKER_SCANNER ? &health->scanner.worker : &health->renderer;
}

const char *health_lane_problem(const struct health *health, const char *lane) {
    if (health->mass_loss != LOSS_NONE && mass_loss_stops(consumer_of(lane)))
        return "the library is paused";
    for (const struct lane_health *each = health->lanes; each < health->lanes + health->lane_count;
         each++) {
        if (text_equal(each->name, lane) && *each->problem) return each->problem;
    }
    return NULL;
}

struct health_report health_check(const struct health_sources *sources, unsigned outlets) {
    const struct health *health = sources->health;
    struct health_report report = {
        ARENA_ARRAY(sources->arena, struct health_result, HEALTH_RESULTS_MAX), 0};
    for (const struct health_rule *rule = health_rules; rule->name; rule++) {
        if (!(rule->outlets & outlets) || (rule->needs_database && !sources->db)) continue;
        for (size_t i = 0; i < (rule->check_lane ? health->lane_count : 1); i++) {
            struct health_result result = {rule, rule->name, .title = rule->title,
                                           .resolved = rule->resolved};
            if (rule->check_lane)
                result.name =
                    arena_printf(sources->arena, "%s:%s", rule->name, health->lanes[i].name);
            bool is_known = rule->check_lane ? rule->check_lane(sources, &health->lanes[i], &result)
                                             : rule->check(sources, &result);
            if (is_known) report.items[report.count++] = result;
        }
    }
    return report;
}

const char *health_advice(struct arena *a, const struct health_result *result) {
    const char *fix = result->rule->fix;
    return fix ? arena_printf(a, "%s %s", result->message, fix) : result->message;
}

struct warnings health_warnings(struct arena *a, const struct health *health,
                                const struct settings *settings) {
    struct warnings warnings = {0};
    struct health_sources sources = {.arena = a, .health = health, .settings = settings};
    struct health_report report = health_check(&sources, SHOWS_AS_WARNING);
    for (const struct health_result *r = report.items; r < report.items + report.count; r++) {
        if (r->holds)
            warnings.items[warnings.count++] =
                (struct warning){r->rule->name, health_advice(a, r), r->title};
    }
    return warnings;
}
