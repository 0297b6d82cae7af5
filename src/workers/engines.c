/* An engine is a sleetgarden-scan process with one set of signatures loaded. Whatever happens only
 * asks for a look at the signature folders. `review` runs after each look, and makes every
 * decision. Files are loaded once they have stopped changing, and the new engine is used only if
 * they are still unchanged after it has loaded them. So a half-written update never replaces a good
 * one. */
#include "workers/engines.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/text.h"
#include "workers/signature_watch.h"

/* The official database takes tens of seconds to load, and minutes on a small board. */
#define START_TIMEOUT_MS (15 * MINUTE_MS)
#define LOOK_EVERY_MS (5 * SECOND_MS)

struct engines {
    const struct scanner_config *config;
    struct scanner_health *health;
    struct engine_events events;
    uv_loop_t *loop;
    struct signature_watch watch;
    bool is_closing;

    LIST_HEAD(, engine) all;
    struct engine *serving; /* takes the scans; either this or `loading` may be NULL */
    struct engine *loading;
    uint64_t proven_fingerprint; /* of the last one that served */
    bool is_wanted;
    uint64_t used_ms;
};

static bool is_in_state(const struct engine *engine, enum worker_state state) {
    return engine && engine->health.state == state;
}

static bool has_failed(const struct engine *engine) {
    return is_in_state(engine, WORKER_DOWN) || is_in_state(engine, WORKER_CANNOT_CONFINE);
}

static bool is_up_to_date(const struct engines *s, const struct engine *engine) {
    return engine && engine->fingerprint == s->watch.files.fingerprint;
}

static bool has_memory_for(const struct engines *s, int64_t bytes) {
    return !s->config->memory_bytes || bytes + OTHERS_BYTES <= s->config->memory_bytes;
}

static bool files_fit(const struct engines *s) {
    return s->watch.files.memory_bytes == 0 ||
           has_memory_for(s, s->watch.files.memory_bytes - s->config->swap_bytes);
}

/* Whether the old engine may go on scanning while the new one loads. That takes memory for two
 * engines, and as much as a third for renders. A machine so small that its scanner exits when idle
 * never has two. */
static bool may_overlap(const struct engines *s) {
    return !s->config->idle_ms && has_memory_for(s, 3 * s->watch.files.memory_bytes);
}

static bool is_current(const struct engines *s) {
    return s->watch.is_settled && is_up_to_date(s, s->serving);
}

/* Returns true, and fills in *problem, if the signatures on disk are known not to load or not to
 * fit. */
static bool find_load_problem(const struct engines *s, struct worker_health *problem) {
    if (!s->watch.is_settled || is_up_to_date(s, s->serving)) return false;
    if (has_failed(s->loading)) *problem = s->loading->health;
    if (files_fit(s)) return has_failed(s->loading);

    *problem = (struct worker_health){.state = WORKER_DOWN};
    snprintf(problem->problem, sizeof problem->problem,
             "the signatures do not fit: with them the server needs about %s of memory, and this "
             "machine or cgroup allows %s. Add memory or swap, or set signature_dirs=none to go "
             "on with the baseline, which catches no real malware.",
             text_of_size(s->watch.files.memory_bytes + OTHERS_BYTES).text,
             text_of_size(s->config->memory_bytes + s->config->swap_bytes).text);
    return true;
}

/* The files on disk count before they are loaded, and while the scanner is idle, so that their
 * memory is free when it is needed. Files that do not fit are never loaded, and take none. */
static int64_t signature_bytes(const struct engines *s) {
    return LARGER(files_fit(s) ? s->watch.files.memory_bytes : 0,
                  s->serving ? s->serving->memory_bytes : 0);
}

/* Updates the scanner's health. With no engine and no problem the state stays as it was, so a
 * scanner that is idle or reloading still counts as ready: it takes files, and they wait for it. */
static void update_health(struct engines *s) {
    struct scanner_health *health = s->health;
    struct scanner_health was = *health;
    struct worker_health problem = {0};
    bool is_blocked = find_load_problem(s, &problem);
    if (s->serving) {
        const struct scan_greeting *greeting = &s->serving->greeting;
        health->worker = s->serving->health;
        health->has_official_signatures = greeting->has_official_signatures;
        health->signatures_built_ms = greeting->signatures_built_s * SECOND_MS;
        TEXT_COPY(health->signatures, greeting->signatures);
    } else if (is_blocked) {
        health->worker = problem;
    }
    if (is_current(s) || (is_blocked && s->serving))
        TEXT_COPY(health->update_problem, problem.problem);

    bool is_asleep = !s->is_wanted && !s->serving && s->watch.is_settled;
    health->activity = is_current(s) || is_blocked ? SCANNER_LOADED
                       : is_asleep                 ? SCANNER_IDLE
                                                   : SCANNER_LOADING;

    health->signature_bytes = signature_bytes(s);

    bool has_new_problem = !text_equal(was.worker.problem, health->worker.problem) ||
                           !text_equal(was.update_problem, health->update_problem);
    if (has_new_problem && is_blocked && (s->serving || !files_fit(s)))
        LOG(LOG_WARN, "signatures not loaded", LOG_TEXT("problem", problem.problem));
    bool has_changed = has_new_problem || was.worker.state != health->worker.state ||
                       was.activity != health->activity ||
                       (was.signature_bytes >= 0 && was.signature_bytes != health->signature_bytes);
    if (has_changed && s->config->on_change) s->config->on_change(s->config->context);
}

static void close_if_unused(struct engine *engine) {
    if (!engine->is_retired || engine->users > 0 || engine->is_closing) return;
    engine->is_closing = true;
    supervisor_close(engine->supervisor);
}

static void retire(struct engine **place) {
    if (!*place) return;
    (*place)->is_retired = true;
    close_if_unused(*place);
    *place = NULL;
}

static bool accept_greeting(void *context, const void *bytes) {
    struct engine *engine = context;
    struct scan_greeting greeting;
    memcpy(&greeting, bytes, sizeof greeting);
    if (!TEXT_IS_VALID(greeting.signatures)) return false;
    engine->greeting = greeting;
    return true;
}

static void on_engine_change(void *context) {
    struct engine *engine = context;
    if (engine->is_retired) return;
    if (engine == engine->engines->serving) update_health(engine->engines);
    signature_watch_look(&engine->engines->watch);
}

static void look_or_close(struct engines *s) {
    if (s->is_closing && LIST_EMPTY(&s->all))
        signature_watch_close(&s->watch);
    else
        signature_watch_look(&s->watch);
}

static void on_engine_closed(void *context) {
    struct engine *engine = context;
    LIST_REMOVE(engine, link);
    look_or_close(engine->engines);
    free(engine);
}

/* Once the official signatures have been loaded they are required, so that an update which loses
 * them counts as broken. */
static const char **arguments_for(struct arena *arena, const struct engines *s) {
    const struct scanner_config *config = s->config;
    bool needs_official = config->require_official_signatures || s->health->has_official_signatures;
    size_t count = 0;
    while (config->signature_dirs[count]) count++;
    const char **arguments = ARENA_ARRAY(arena, const char *, 3 + count + 1);
    arguments[0] = needs_official ? SCAN_OPTION_OFFICIAL : SCAN_OPTION_ANY;
    arguments[1] = config->scratch_dir;
    arguments[2] = config->certs_dir ? config->certs_dir : "";
    memcpy(arguments + 3, config->signature_dirs, count * sizeof *arguments);
    return arguments;
}

static struct engine *start_engine(struct engines *s) {
    struct engine *engine = HEAP_NEW(struct engine);
    *engine = (struct engine){.engines = s,
                              .fingerprint = s->watch.files.fingerprint,
                              .memory_bytes = s->watch.files.memory_bytes};
    LIST_INSERT_HEAD(&s->all, engine, link);

    struct arena arena = {0};
    struct worker_config worker = {
        .name = "scanner",
        .program = s->config->program,
        .arguments = arguments_for(&arena, s),
        .allow_unconfined = s->config->allow_unconfined,
        .start_timeout_ms = START_TIMEOUT_MS,
        .health = &engine->health,
        .accept_greeting = accept_greeting,
        .on_change = on_engine_change,
        .on_closed = on_engine_closed,
        .context = engine,
    };
    engine->supervisor = supervisor_open(s->loop, &worker);
    arena_release(&arena);
    return engine;
}

static void promote(struct engines *s) {
    retire(&s->serving);
    s->serving = s->loading;
    s->loading = NULL;
    s->used_ms = uv_now(s->loop);
    if (s->health->worker.state != WORKER_STARTING &&
        s->proven_fingerprint != s->serving->fingerprint)
        LOG(LOG_INFO, "signatures reloaded",
            LOG_TEXT("signatures", s->serving->greeting.signatures));
    s->proven_fingerprint = s->serving->fingerprint;
}

static bool is_idle(const struct engines *s) {
    return s->config->idle_ms && is_in_state(s->serving, WORKER_READY) && s->serving->users == 0 &&
           is_up_to_date(s, s->serving) &&
           uv_now(s->loop) - s->used_ms >= (uint64_t)s->config->idle_ms;
}

/* Starts, promotes and retires engines. New signatures are loaded even while the scanner is idle,
 * so that a broken update is noticed before a photo has to wait for it. */
static void review(struct engines *s) {
    if (!is_up_to_date(s, s->loading)) retire(&s->loading);
    if (!s->watch.is_settled) return;
    if (is_in_state(s->loading, WORKER_READY)) promote(s);
    if (is_idle(s)) {
        retire(&s->serving);
        s->is_wanted = false;
    }
    s->is_wanted |= s->watch.files.fingerprint != s->proven_fingerprint;
    if (!s->is_wanted || s->loading || is_up_to_date(s, s->serving)) return;

    if (has_failed(s->serving) || (files_fit(s) && !may_overlap(s))) retire(&s->serving);
    if (files_fit(s) && (may_overlap(s) || LIST_EMPTY(&s->all))) s->loading = start_engine(s);
}

static void on_look(struct signature_watch *watch) {
    struct engines *s = CONTAINER_OF(watch, struct engines, watch);
    if (s->is_closing) return;
    review(s);
    bool may_idle = s->config->idle_ms && s->serving;
    watch->look_every_ms = may_idle ? SMALLER(s->config->idle_ms, LOOK_EVERY_MS) : LOOK_EVERY_MS;
    update_health(s);
    s->events.on_review(s->events.context);
}

static void on_watch_closed(struct signature_watch *watch) {
    struct engines *s = CONTAINER_OF(watch, struct engines, watch);
    struct engine_events events = s->events;
    free(s);
    events.on_closed(events.context);
}

struct engines *engines_open(uv_loop_t *loop, const struct scanner_config *config,
                             struct scanner_health *health, const struct engine_events *events) {
    struct engines *s = HEAP_NEW(struct engines);
    *s = (struct engines){
        .config = config,
        .health = health,
        .events = *events,
        .loop = loop,
        .watch = {.dirs = config->signature_dirs,
                  .disk = config->disk,
                  .on_look = on_look,
                  .on_closed = on_watch_closed},
        .is_wanted = true,
    };
    signature_watch_open(&s->watch, loop);
    return s;
}

void engines_note(struct engines *s, const struct signature_files *files) {
    signature_watch_note(&s->watch, files);
}

void engines_wake(struct engines *s) {
    s->used_ms = uv_now(s->loop);
    if (!s->is_wanted) signature_watch_look(&s->watch);
    s->is_wanted = true;
}

enum engine_answer engines_take(struct engines *s, bool needs_newest, struct engine **engine) {
    struct worker_health problem;
    bool is_blocked = find_load_problem(s, &problem);
    if (s->health->worker.state != WORKER_READY || (is_blocked && (needs_newest || !s->serving)))
        return ENGINE_REFUSED;
    engines_wake(s);
    if (!is_blocked && !is_current(s)) return ENGINE_AWAITED;
    *engine = s->serving;
    s->serving->users++;
    return ENGINE_GRANTED;
}

void engine_release(struct engine *engine) {
    engine->engines->used_ms = uv_now(engine->engines->loop);
    engine->users--;
    close_if_unused(engine);
}

void engines_close(struct engines *s) {
    s->is_closing = true;
    retire(&s->serving);
    retire(&s->loading);
    look_or_close(s);
}
