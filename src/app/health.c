#include "app/health.h"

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

static void warn(struct warnings *w, const char *code, const char *message) {
    w->items[w->count++] = (struct warning){.code = code, .message = message};
}

static void warn_of_stop(struct arena *a, struct warnings *w, const char *code, const char *what,
                         const char *cause) {
    w->items[w->count++] = (struct warning){
        .code = code,
        .message = text_repair(a, arena_printf(a, "%s, and photos wait: %s", what, cause), 600),
        .stops_work = true,
        .summary = arena_printf(a, "%s, and photos wait. `sleetgarden status` says why.", what),
    };
}

static void warn_if_down(struct arena *a, struct warnings *w, const char *name,
                         const struct worker_health *worker) {
    if (worker->state == WORKER_READY) return;
    warn_of_stop(a, w, arena_printf(a, "%s_down", name), arena_printf(a, "The %s is down", name),
                 worker->state == WORKER_STARTING ? "it is starting." : worker->problem);
}

static void warn_of_confinement(struct warnings *w, const struct worker_health *worker) {
    if (worker->state != WORKER_READY) return;
    if (!worker->has_seccomp) {
        warn(w, "unconfined",
             "The workers are not confined: this system has no seccomp, and allow_unconfined is "
             "on. A hostile file could take over the account that runs the server.");
    } else if (!worker->has_landlock) {
        warn(w, "less_confined",
             "The scanner is less confined, and so is ffmpeg: this kernel has no Landlock, so a "
             "hostile file that took one over could reach the data folder. Linux 5.13 and later "
             "have it.");
    }
}

static bool lacks_official_signatures(const struct health *health,
                                      const struct settings *settings) {
    if (!health->has_runner) return !official_signatures_are_installed(settings);
    return health->scanner.worker.state == WORKER_READY && !health->scanner.has_official_signatures;
}

const char *health_stale_signatures(struct arena *a, const struct health *health) {
    int64_t built_ms = health->scanner.signatures_built_ms;
    if (health->scanner.worker.state != WORKER_READY || !built_ms ||
        !signatures_are_stale(built_ms))
        return NULL;
    return arena_printf(
        a,
        "The virus signatures are %lld days old, so newer malware will not be caught. Check "
        "that freshclam runs; what it fetches is loaded by itself.",
        (long long)((clock_wall_ms() - built_ms) / DAY_MS));
}

const char *health_refused_update(struct arena *a, const struct health *health) {
    const struct scanner_health *scanner = &health->scanner;
    if (scanner->worker.state != WORKER_READY || !*scanner->update_problem) return NULL;
    return arena_printf(
        a, "The new virus signatures cannot be loaded, so photos are scanned with the old ones: %s",
        scanner->update_problem);
}

const char *health_lane_problem(const struct health *health, const char *lane) {
    for (const struct lane_health *each = health->lanes; each < health->lanes + health->lane_count;
         each++) {
        if (text_equal(each->name, lane) && *each->problem) return each->problem;
    }
    return NULL;
}

/* A receiver that is down holds up no photo. */
static void warn_of_lane(struct arena *a, struct warnings *w, const struct lane_health *lane) {
    if (!*lane->problem) return;
    if (consumer_is_outside(consumer_of(lane->name))) {
        warn(w, "receiver_down",
             arena_printf(a, "The receiver %s is down, and its events wait: %s", lane->name,
                          lane->problem));
    } else {
        warn_of_stop(a, w, "lane_stopped", arena_printf(a, "The %s lane has stopped", lane->name),
                     lane->problem);
    }
}

struct warnings health_warnings(struct arena *a, const struct health *health,
                                const struct settings *settings) {
    struct warnings w = {0};
    if (lacks_official_signatures(health, settings)) {
        warn(&w, "baseline_signatures_only",
             "Real malware will not be caught: ClamAV's official signatures are not installed, and "
             "the built-in baseline knows only the EICAR test file. To get them, run `sudo apt "
             "install clamav-freshclam`; they are loaded as soon as it has downloaded them.");
    }
    if (!health->has_runner) return w;

    warn_if_down(a, &w, "scanner", &health->scanner.worker);
    warn_if_down(a, &w, "renderer", &health->renderer);
    warn_of_confinement(&w, &health->renderer);
    const char *staleness = health_stale_signatures(a, health);
    if (staleness) warn(&w, "signatures_stale", staleness);
    const char *refusal = health_refused_update(a, health);
    if (refusal) warn(&w, "signatures_broken", refusal);
    for (size_t i = 0; i < health->lane_count; i++) warn_of_lane(a, &w, &health->lanes[i]);
    return w;
}
