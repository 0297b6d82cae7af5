/* timer -> look at the signature folders (disk) -> review -> timer
 *
 * Events only bring the next look forward; `review` takes every decision. Files are loaded once
 * they have lain still for a moment, and the new engine serves only if a look after its load finds
 * them unchanged. So an update that is caught halfway never replaces a good engine. */
#include "workers/engines.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/text.h"
#include "workers/scratch.h"

/* The official database takes tens of seconds to load, and minutes on a small board. */
#define START_TIMEOUT_MS (15 * MINUTE_MS)
#define SETTLE_MS SECOND_MS
#define LOOK_EVERY_MS (5 * SECOND_MS)

struct engines {
    const struct scanner_config *config;
    struct scanner_health *health;
    struct engine_events events;
    bool is_closing;

    uv_timer_t timer;
    struct task look;
    struct signature_files found; /* the look's own */
    bool has_looked;
    bool is_looking;
    bool wants_look;
    bool follows_load; /* this look began after `loading` had become ready */

    struct signature_files files;
    uint64_t changed_ms;
    bool is_settled;

    LIST_HEAD(, engine) all;
    struct engine *serving; /* it has been ready once; either may be NULL */
    struct engine *loading;
    uint64_t proven_stamp; /* of the last one that served */
    bool is_wanted;
    uint64_t used_ms;
};

static void on_timer(uv_timer_t *timer);

static uint64_t now_ms(const struct engines *s) {
    return uv_now(s->timer.loop);
}

static void look_soon(struct engines *s) {
    s->wants_look = s->is_looking;
    if (!s->is_looking) uv_timer_start(&s->timer, on_timer, 0, 0);
}

static bool is_in_state(const struct engine *engine, enum worker_state state) {
    return engine && engine->health.state == state;
}

static bool has_failed(const struct engine *engine) {
    return is_in_state(engine, WORKER_DOWN) || is_in_state(engine, WORKER_CANNOT_CONFINE);
}

static bool is_up_to_date(const struct engines *s, const struct engine *engine) {
    return engine && engine->stamp == s->files.stamp;
}

static bool has_room_for(const struct engines *s, int64_t bytes) {
    return !s->config->memory_bytes || bytes + OTHERS_BYTES <= s->config->memory_bytes;
}

static bool files_fit(const struct engines *s) {
    return s->files.memory_bytes == 0 ||
           has_room_for(s, s->files.memory_bytes - s->config->swap_bytes);
}

/* Two engines must leave as much again for renders. Where one may not even idle, two may not be. */
static bool may_overlap(const struct engines *s) {
    return !s->config->idle_ms && has_room_for(s, 3 * s->files.memory_bytes);
}

/* Why the files on disk have no engine, if that is known. */
static bool find_obstacle(const struct engines *s, struct worker_health *obstacle) {
    if (!s->is_settled || is_up_to_date(s, s->serving)) return false;
    if (has_failed(s->loading)) *obstacle = s->loading->health;
    if (files_fit(s)) return has_failed(s->loading);

    *obstacle = (struct worker_health){.state = WORKER_DOWN};
    snprintf(obstacle->problem, sizeof obstacle->problem,
             "the signatures do not fit: with them the server needs about %s of memory, and this "
             "machine or cgroup allows %s. Add memory or swap, or set signature_dirs=none to go "
             "on with the baseline, which catches no real malware.",
             text_of_size(s->files.memory_bytes + OTHERS_BYTES).text,
             text_of_size(s->config->memory_bytes + s->config->swap_bytes).text);
    return true;
}

/* With no engine and no obstacle the state stays as it was, so a scanner that is idle or reloading
 * still counts as ready: it takes files, and they wait for it. */
static void publish(struct engines *s) {
    struct scanner_health *health = s->health;
    struct scanner_health was = *health;
    struct worker_health obstacle = {0};
    bool is_blocked = find_obstacle(s, &obstacle);
    bool is_current = s->is_settled && is_up_to_date(s, s->serving);
    if (s->serving) {
        const struct scan_greeting *greeting = &s->serving->greeting;
        health->worker = s->serving->health;
        health->has_official_signatures = greeting->has_official_signatures;
        health->signatures_built_ms = greeting->signatures_built_s * SECOND_MS;
        TEXT_COPY(health->signatures, greeting->signatures);
    } else if (is_blocked) {
        health->worker = obstacle;
    }
    if (is_current || (is_blocked && s->serving))
        TEXT_COPY(health->update_problem, obstacle.problem);

    bool is_asleep = !s->is_wanted && !s->serving && s->is_settled;
    health->activity = is_current || is_blocked ? SCANNER_LOADED
                       : is_asleep              ? SCANNER_IDLE
                                                : SCANNER_LOADING;

    bool has_new_problem = !text_equal(was.worker.problem, health->worker.problem) ||
                           !text_equal(was.update_problem, health->update_problem);
    if (has_new_problem && is_blocked && (s->serving || !files_fit(s)))
        LOG(LOG_WARN, "signatures not loaded", LOG_TEXT("problem", obstacle.problem));
    if (s->config->on_change && (has_new_problem || was.worker.state != health->worker.state ||
                                 was.activity != health->activity))
        s->config->on_change(s->config->context);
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
    if (!TEXT_IS_SOUND(greeting.signatures)) return false;
    engine->greeting = greeting;
    return true;
}

static void on_engine_change(void *context) {
    struct engine *engine = context;
    if (engine->is_retired) return;
    if (engine == engine->engines->serving) publish(engine->engines);
    look_soon(engine->engines);
}

static void on_engine_closed(void *context) {
    struct engine *engine = context;
    look_soon(engine->engines);
    LIST_REMOVE(engine, link);
    free(engine);
}

/* An update that loses the official database is a broken one. */
static const char **arguments_for(struct arena *arena, const struct engines *s) {
    const struct scanner_config *config = s->config;
    bool needs_official = config->require_official_signatures || s->health->has_official_signatures;
    size_t count = 0;
    while (config->signature_dirs[count]) count++;
    const char **arguments = ARENA_ARRAY(arena, const char *, 2 + count + 1);
    arguments[0] = needs_official ? SCAN_OPTION_OFFICIAL : SCAN_OPTION_ANY;
    arguments[1] = config->scratch_dir;
    memcpy(arguments + 2, config->signature_dirs, count * sizeof *arguments);
    return arguments;
}

static struct engine *start_engine(struct engines *s) {
    struct engine *engine = HEAP_NEW(struct engine);
    *engine = (struct engine){.engines = s, .stamp = s->files.stamp};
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
    engine->supervisor = supervisor_open(s->timer.loop, &worker);
    arena_release(&arena);
    return engine;
}

static void promote(struct engines *s) {
    retire(&s->serving);
    s->serving = s->loading;
    s->loading = NULL;
    s->used_ms = now_ms(s);
    if (s->health->worker.state != WORKER_STARTING && s->proven_stamp != s->serving->stamp)
        LOG(LOG_INFO, "signatures reloaded",
            LOG_TEXT("signatures", s->serving->greeting.signatures));
    s->proven_stamp = s->serving->stamp;
}

static bool is_idle(const struct engines *s) {
    return s->config->idle_ms && is_in_state(s->serving, WORKER_READY) && s->serving->users == 0 &&
           is_up_to_date(s, s->serving) && now_ms(s) - s->used_ms >= (uint64_t)s->config->idle_ms;
}

/* New files are loaded even while it is idle, so that a broken update is known before a photo has
 * to wait for it. */
static void review(struct engines *s) {
    if (!is_up_to_date(s, s->loading)) retire(&s->loading);
    if (!s->is_settled) return;
    if (s->follows_load && is_in_state(s->loading, WORKER_READY)) promote(s);
    if (is_idle(s)) {
        retire(&s->serving);
        s->is_wanted = false;
    }
    s->is_wanted |= s->files.stamp != s->proven_stamp;
    if (!s->is_wanted || s->loading || is_up_to_date(s, s->serving)) return;

    if (has_failed(s->serving) || (files_fit(s) && !may_overlap(s))) retire(&s->serving);
    if (files_fit(s) && (may_overlap(s) || LIST_EMPTY(&s->all))) s->loading = start_engine(s);
}

void engines_note(struct engines *s, const struct signature_files *files) {
    if (files->stamp == s->files.stamp) return;
    s->files = *files;
    s->changed_ms = now_ms(s);
    s->is_settled = false;
    look_soon(s);
}

static int64_t time_to_next_look_ms(const struct engines *s) {
    if (s->wants_look) return 0;
    if (!s->is_settled) return SETTLE_MS / 4;
    bool may_idle = s->config->idle_ms && s->serving;
    return may_idle ? SMALLER(s->config->idle_ms, LOOK_EVERY_MS) : LOOK_EVERY_MS;
}

static void run_look(struct task *task, UNUSED void *thread_state) {
    struct engines *s = CONTAINER_OF(task, struct engines, look);
    if (!s->has_looked) scratch_empty(s->config->scratch_dir);
    s->found = signature_files_in(s->config->signature_dirs);
}

static void on_looked(struct task *task) {
    struct engines *s = CONTAINER_OF(task, struct engines, look);
    if (s->has_looked) engines_note(s, &s->found);
    if (!s->has_looked) s->files = s->found;
    s->is_settled |= !s->has_looked || now_ms(s) - s->changed_ms >= SETTLE_MS;
    s->has_looked = true;
    if (!s->is_closing) {
        review(s);
        publish(s);
        s->events.on_review(s->events.context);
    }
    s->is_looking = false;
    uv_timer_start(&s->timer, on_timer, s->is_closing ? 0 : (uint64_t)time_to_next_look_ms(s), 0);
}

static void on_timer_closed(uv_handle_t *timer) {
    struct engines *s = CONTAINER_OF((uv_timer_t *)timer, struct engines, timer);
    struct engine_events events = s->events;
    free(s);
    events.on_closed(events.context);
}

static void on_timer(uv_timer_t *timer) {
    struct engines *s = CONTAINER_OF(timer, struct engines, timer);
    if (s->is_closing) {
        if (LIST_EMPTY(&s->all)) uv_close((uv_handle_t *)timer, on_timer_closed);
        return;
    }
    s->is_looking = true;
    s->wants_look = false;
    s->follows_load = is_in_state(s->loading, WORKER_READY);
    s->look = (struct task){.run = run_look, .done = on_looked};
    pool_submit(s->config->disk, &s->look);
}

struct engines *engines_open(uv_loop_t *loop, const struct scanner_config *config,
                             struct scanner_health *health, const struct engine_events *events) {
    struct engines *s = HEAP_NEW(struct engines);
    *s = (struct engines){.config = config, .health = health, .events = *events, .is_wanted = true};
    uv_timer_init(loop, &s->timer);
    look_soon(s);
    return s;
}

void engines_wake(struct engines *s) {
    s->used_ms = now_ms(s);
    if (!s->is_wanted) look_soon(s);
    s->is_wanted = true;
}

enum engine_answer engines_take(struct engines *s, bool needs_newest, struct engine **engine) {
    struct worker_health obstacle;
    bool is_blocked = find_obstacle(s, &obstacle);
    if (s->health->worker.state != WORKER_READY || (is_blocked && (needs_newest || !s->serving)))
        return ENGINE_REFUSED;
    engines_wake(s);
    if (!is_blocked && !(s->is_settled && is_up_to_date(s, s->serving))) return ENGINE_AWAITED;
    *engine = s->serving;
    s->serving->users++;
    return ENGINE_GRANTED;
}

void engine_release(struct engine *engine) {
    engine->engines->used_ms = now_ms(engine->engines);
    engine->users--;
    close_if_unused(engine);
}

void engines_close(struct engines *s) {
    s->is_closing = true;
    retire(&s->serving);
    retire(&s->loading);
    look_soon(s);
}
