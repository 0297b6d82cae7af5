/* All the runner's writing is one step, the round: renew the leases of live jobs, take back lapsed
 * ones, wake delayed ones, and claim as many as there are free slots. At most one round is under
 * way; a wake-up during it asks for another. */
#include "jobs/runner.h"

#include <stdlib.h>

#include "app/queue.h"
#include "base/clock.h"
#include "base/text.h"

#define REST_MIN_MS 250
#define REST_MAX_MS (30 * SECOND_MS)
#define AFTER_ERROR_MS 500

struct lane_state {
    int64_t running;
    int64_t last_owner_key; /* owners take turns */

    /* The breaker: after a failure that is no job's fault, the lane rests, longer each time. */
    int64_t rest_ms;
    int64_t rests_until_ms;
    struct failure problem;
};

struct round {
    struct db_step step;
    struct arena arena;
    int64_t began_ms;
    int64_t slots[LANE_COUNT];
    int64_t last_owner_keys[LANE_COUNT];
    struct inbox_row *renewals;
    size_t renewal_count;

    struct job *claimed;
    int64_t wait_ms;
};

struct runner {
    const struct services *services;
    const struct settings *settings;
    struct lane_state lanes[LANE_COUNT];
    struct job *jobs;
    size_t job_count;

    struct round round;
    bool has_recovered;
    bool is_in_round;
    bool wants_round;
    int64_t renewed_ms;
    uv_timer_t timer;

    void (*on_closed)(void *);
    void *context;
    int64_t cancels_at_ms;
};

/* Before the first round no job is live, so every lease is a dead server's. */
static bool take_back_leases(struct runner *runner, struct db *db, struct err *e) {
    struct failure lapse;
    failure_set(&lapse, FAILURE_TRANSIENT, REASON_TIMEOUT, "the lease was not renewed in time");
    int64_t until_ms = runner->has_recovered ? db_steady_ms(db) : INT64_MAX;
    struct inbox_row *row = ARENA_NEW(db_arena(db), struct inbox_row);
    struct cause *cause = ARENA_NEW(db_arena(db), struct cause);
    db_act_for(db, db_arena(db), cause);

    while (inbox_find_lapsed(db, until_ms, row, e)) {
        if (!row->key) return true;
        *cause = queue_cause(row);
        bool ok = runner->has_recovered
                      ? queue_fail(db, row, &lapse, &runner->settings->retry_delays, e)
                      : queue_interrupt(db, row, e);
        if (!ok) break;
    }
    return false;
}

static bool claim_jobs(struct runner *runner, struct db *db, struct err *e) {
    struct round *round = &runner->round;
    struct job **last = &round->claimed;
    for (enum lane lane = 0; lane < LANE_COUNT; lane++) {
        for (int64_t slots = round->slots[lane]; slots > 0; slots--) {
            if (!job_claim(db, runner->services, lane, round->last_owner_keys[lane], last, e)) {
                return false;
            }
            if (!*last) break;
            round->last_owner_keys[lane] = (*last)->row.owner_key;
            last = &(*last)->next;
        }
    }
    return true;
}

static bool run_round(struct db_step *step, struct db *db, struct err *e) {
    struct runner *runner = CONTAINER_OF(step, struct runner, round.step);
    struct round *round = &runner->round;
    for (size_t i = 0; i < round->renewal_count; i++) {
        if (!inbox_renew(db, &round->renewals[i], runner->settings->lease_ms, e)) return false;
    }
    return take_back_leases(runner, db, e) && inbox_wake_due(db, e) && claim_jobs(runner, db, e) &&
           inbox_time_to_next(db, &round->wait_ms, e);
}

static void on_timer_closed(uv_handle_t *timer) {
    struct runner *runner = timer->data;
    runner->on_closed(runner->context);
    free(runner);
}

static void on_timer(uv_timer_t *timer) {
    struct runner *runner = timer->data;
    bool cancels = runner->on_closed && clock_monotonic_ms() >= runner->cancels_at_ms;
    for (struct job *job = runner->jobs; job; job = job->next) {
        if (cancels && !job->is_cancelled) {
            job->is_cancelled = true;
            if (job->consumer->cancel) job->consumer->cancel(job);
        }
        if (job->is_unrecorded) job_finish(job);
    }
    runner_wake(runner);
}

static void wake_within(struct runner *runner, int64_t wait_ms) {
    uint64_t due_ms = (uint64_t)LARGER(wait_ms, 1);
    if (!uv_is_active((uv_handle_t *)&runner->timer) ||
        due_ms < uv_timer_get_due_in(&runner->timer)) {
        uv_timer_start(&runner->timer, on_timer, due_ms, 0);
    }
}

static int64_t renews_at_ms(const struct runner *runner) {
    return runner->renewed_ms + runner->settings->lease_ms / 3;
}

static void plan_next_round(struct runner *runner, int64_t wait_ms) {
    int64_t now_ms = clock_monotonic_ms();
    if (wait_ms >= 0) wake_within(runner, wait_ms);
    if (runner->jobs) wake_within(runner, renews_at_ms(runner) - now_ms);
    if (runner->cancels_at_ms > 0) {
        wake_within(runner, LARGER(runner->cancels_at_ms - now_ms, REST_MIN_MS));
    }
    for (enum lane lane = 0; lane < LANE_COUNT; lane++) {
        /* A rest that ended during the round still kept its lane out of it. */
        int64_t until_ms = runner->lanes[lane].rests_until_ms;
        if (until_ms > runner->round.began_ms) wake_within(runner, until_ms - now_ms);
    }
}

static void log_end(const struct job *job) {
    const struct failure *failure = &job->failure;
    bool has_failed = failure->class != FAILURE_NONE;
    LOG(has_failed ? LOG_WARN : LOG_INFO, has_failed ? "attempt failed" : "attempt ended",
        LOG_TEXT("correlationId", job->cause.correlation_id),
        LOG_TEXT("consumer", job->row.consumer), LOG_TEXT("photoId", job->version.photo.id),
        LOG_INT("attempt", job->row.attempts),
        LOG_INT("ms", clock_monotonic_ms() - job->started_ms),
        LOG_TEXT("failureClass", failure_class_names[failure->class]),
        LOG_TEXT("error", has_failed ? failure->detail : NULL));
}

static void on_job_end(struct job *job, void *context) {
    struct runner *runner = context;
    if (job->is_unrecorded && !job->is_cancelled) {
        wake_within(runner, AFTER_ERROR_MS);
        return;
    }
    log_end(job);

    struct lane_state *lane = &runner->lanes[job->lane];
    bool trips = job->failure.class == FAILURE_NOT_THE_JOBS;
    lane->running--;
    lane->problem = job->failure;
    lane->rest_ms = trips ? job->rest_ms : 0;
    lane->rests_until_ms = trips ? clock_monotonic_ms() + job->rest_ms / 2 : 0;

    struct job **link = &runner->jobs;
    while (*link != job) link = &(*link)->next;
    *link = job->next;
    runner->job_count--;
    if (job->consumer->release) job->consumer->release(job);
    job_free(job);
    runner_wake(runner);
}

/* A postponed job waits twice as long as its lane rests, so that the others go first. */
static void start_job(struct runner *runner, struct job *job) {
    struct lane_state *lane = &runner->lanes[job->lane];
    lane->running++;
    lane->last_owner_key = job->row.owner_key;
    job->rest_ms = SMALLER(LARGER(2 * lane->rest_ms, REST_MIN_MS), REST_MAX_MS);
    job->on_end = on_job_end;
    job->context = runner;
    job->next = runner->jobs;
    runner->jobs = job;
    runner->job_count++;
    job_start(job);
}

static void on_round_done(struct db_step *step) {
    struct runner *runner = CONTAINER_OF(step, struct runner, round.step);
    struct round *round = &runner->round;
    bool ok = step->err.code == ERR_NONE;
    while (round->claimed) {
        struct job *job = round->claimed;
        round->claimed = job->next;
        if (ok) {
            start_job(runner, job);
        } else {
            job_free(job);
        }
    }
    if (!ok) LOG(LOG_ERROR, "cannot claim jobs", LOG_TEXT("error", step->err.text));

    arena_release(&round->arena);
    runner->has_recovered |= ok;
    runner->is_in_round = false;
    plan_next_round(runner, ok ? round->wait_ms : AFTER_ERROR_MS);
    if (runner->wants_round || (runner->on_closed && !runner->jobs)) runner_wake(runner);
}

static int64_t free_slots(const struct runner *runner, enum lane lane) {
    const struct lane_state *state = &runner->lanes[lane];
    const struct consumer *consumer = consumer_of_lane(lane);
    bool is_open = !runner->on_closed && clock_monotonic_ms() >= state->rests_until_ms &&
                   (!consumer->is_ready || consumer->is_ready(runner->services));
    int64_t slots = lane == LANE_SCAN_LARGE ? 1 : runner->settings->workers;
    return is_open ? slots - state->running : 0;
}

static void list_renewals(struct runner *runner) {
    struct round *round = &runner->round;
    runner->renewed_ms = clock_monotonic_ms();
    round->renewals = ARENA_ARRAY(&round->arena, struct inbox_row, runner->job_count);
    for (const struct job *job = runner->jobs; job; job = job->next) {
        round->renewals[round->renewal_count++] =
            (struct inbox_row){.key = job->row.key, .attempt_key = job->row.attempt_key};
    }
}

void runner_wake(struct runner *runner) {
    runner->wants_round = runner->is_in_round;
    if (runner->is_in_round || uv_is_closing((uv_handle_t *)&runner->timer)) return;
    if (runner->on_closed && !runner->jobs) {
        uv_close((uv_handle_t *)&runner->timer, on_timer_closed);
        return;
    }

    struct round *round = &runner->round;
    *round =
        (struct round){.step = {.run = run_round, .done = on_round_done, .arena = &round->arena}};
    round->began_ms = clock_monotonic_ms();
    for (enum lane lane = 0; lane < LANE_COUNT; lane++) {
        round->slots[lane] = free_slots(runner, lane);
        round->last_owner_keys[lane] = runner->lanes[lane].last_owner_key;
    }
    if (clock_monotonic_ms() >= renews_at_ms(runner)) list_renewals(runner);
    runner->is_in_round = true;
    store_write(runner->services->library->store, &round->step);
}

struct runner *runner_open(const struct services *services) {
    struct runner *runner = HEAP_NEW(struct runner);
    runner->services = services;
    runner->settings = services->library->settings;
    uv_timer_init(services->library->loop, &runner->timer);
    runner->timer.data = runner;
    runner_wake(runner);
    return runner;
}

void runner_describe(const struct runner *runner, struct health *health) {
    health->has_runner = true;
    health->scanner = *scanner_health(runner->services->scanner);
    health->renderer = *renderer_health(runner->services->renderer);
    for (enum lane lane = 0; lane < LANE_COUNT; lane++) {
        const struct lane_state *state = &runner->lanes[lane];
        bool is_tripped = clock_monotonic_ms() < state->rests_until_ms + 2 * state->rest_ms;
        TEXT_COPY(health->lane_problems[lane], is_tripped ? state->problem.detail : "");
    }
}

void runner_close(struct runner *runner, int64_t grace_ms, void (*on_closed)(void *),
                  void *context) {
    runner->on_closed = on_closed;
    runner->context = context;
    runner->cancels_at_ms = clock_monotonic_ms() + grace_ms;
    runner_wake(runner);
}
