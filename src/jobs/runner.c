/* The loop's side of the queue: each lane's slots and backoff, and the timer. The database's side
 * is the tick (jobs/tick.h). At most one tick is under way, and a wake-up during it asks for
 * another. */
#include "jobs/runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "jobs/cursor_task.h"
#include "jobs/previewer.h"
#include "jobs/tick.h"

#define BACKOFF_MIN_MS 250
#define BACKOFF_MAX_MS (30 * SECOND_MS)
#define AFTER_ERROR_MS 500
#define REFUSALS_UNTIL_DOWN 5 /* in a row; one event's dead letter would come days later */

struct lane_state {
    char name[LANE_NAME_CAPACITY];
    int64_t running;
    int64_t storing; /* those of them that have released their slot, and only write files */
    bool was_tried;

    /* The worker time of each sender. A tick reads the ledger on the writer's thread, so the loop
     * collects new charges separately, and moves them over between ticks. */
    struct ledger ledger;
    struct ledger new_charges;

    /* After a failure that is no job's fault the lane backs off, for twice as long each time. */
    int64_t backoff_ms;
    int64_t backoff_until_ms;
    struct failure problem;
    int64_t failures_in_a_row;
};

struct runner {
    const struct services *services;
    const struct settings *settings;
    struct lane_state lanes[LANES_MAX];
    size_t lane_count;
    struct job *jobs;
    size_t job_count;
    struct cursor_task *cursor_tasks; /* NULL once it is closing */
    struct previewer *previewer;

    struct tick tick;
    int64_t tick_began_ms;
    bool has_recovered;
    bool is_in_tick;
    bool wants_tick;
    int64_t renewed_ms;
    uv_timer_t timer;

    void (*on_closed)(void *);
    void *context;
    int64_t cancels_at_ms;
};

/* NULL for the lane of a webhook that has been removed. */
static struct lane_state *lane_named(struct runner *runner, const char *name) {
    for (size_t i = 0; i < runner->lane_count; i++) {
        if (text_equal(runner->lanes[i].name, name)) return &runner->lanes[i];
    }
    return NULL;
}

static void adopt_lanes(struct runner *runner, const struct lane_list *list) {
    bool is_same = list->count == runner->lane_count;
    for (size_t i = 0; is_same && i < list->count; i++)
        is_same = text_equal(runner->lanes[i].name, list->items[i].name);
    if (is_same) return;

    struct lane_state lanes[LANES_MAX] = {0};
    for (size_t i = 0; i < list->count; i++) {
        const struct lane_state *known = lane_named(runner, list->items[i].name);
        if (known) lanes[i] = *known;
        TEXT_COPY(lanes[i].name, list->items[i].name);
        runner->wants_tick |= !known;
    }
    memcpy(runner->lanes, lanes, sizeof lanes);
    runner->lane_count = list->count;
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
        if (cancels && !job->is_cancelled) job_cancel(job);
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

static void plan_next_tick(struct runner *runner, int64_t wait_ms) {
    int64_t now_ms = clock_monotonic_ms();
    if (wait_ms >= 0) wake_within(runner, wait_ms);
    if (runner->jobs) wake_within(runner, renews_at_ms(runner) - now_ms);
    if (runner->cancels_at_ms > 0) {
        wake_within(runner, LARGER(runner->cancels_at_ms - now_ms, BACKOFF_MIN_MS));
    }
    for (size_t lane = 0; lane < runner->lane_count; lane++) {
        /* A backoff that ended during the tick still kept its lane out of that tick. */
        int64_t until_ms = runner->lanes[lane].backoff_until_ms;
        if (until_ms > runner->tick_began_ms) wake_within(runner, until_ms - now_ms);
    }
}

static void report_end(const struct job *job) {
    const struct failure *failure = &job->failure;
    bool has_failed = failure->class != FAILURE_NONE;
    LOG(has_failed ? LOG_WARN : LOG_INFO, has_failed ? "attempt failed" : "attempt ended",
        LOG_TEXT("correlationId", job->cause.correlation_id),
        LOG_TEXT("consumer", job->row.consumer), LOG_TEXT("photoId", job->version.photo.id),
        LOG_INT("attempt", job->row.attempts),
        LOG_INT("ms", clock_monotonic_ms() - job->started_ms),
        LOG_TEXT("failureClass", failure_class_names[failure->class]),
        LOG_TEXT("error", has_failed ? failure->detail : NULL));

    char labels[LANE_NAME_CAPACITY + 16];
    struct metrics *metrics = job->services->library->metrics;
    snprintf(labels, sizeof labels, "consumer=\"%s\"", consumers[job->id].name);
    metrics_observe(metrics, "processing_seconds", labels,
                    (double)(clock_monotonic_ms() - job->started_ms) / SECOND_MS);
    if (job->cpu_us > 0)
        metrics_add(metrics, "worker_cpu_seconds_total", labels, (double)job->cpu_us / 1e6);
}

/* Charges the job's sender for the time since the last charge. */
static void charge_time(struct lane_state *lane, struct job *job) {
    int64_t due_ms = clock_monotonic_ms() - job->started_ms - job->charged_ms;
    if (due_ms <= 0) return;
    ledger_charge(&lane->new_charges, job->row.sender, due_ms);
    job->charged_ms += due_ms;
}

static void free_slot(struct lane_state *lane, struct job *job) {
    charge_time(lane, job);
    bool backs_off = job->failure.class == FAILURE_ENVIRONMENT || job->retry_after_ms > 0;
    int64_t wait_ms = LARGER(job->backoff_ms / 2, job->retry_after_ms);
    lane->running--;
    lane->storing -= job->has_released_slot;
    if (job->waits_alone) return;
    lane->was_tried = true;
    lane->problem = job->failure;
    lane->failures_in_a_row = job->failure.class == FAILURE_NONE ? 0 : lane->failures_in_a_row + 1;
    lane->backoff_ms = backs_off ? job->backoff_ms : 0;
    lane->backoff_until_ms = backs_off ? clock_monotonic_ms() + wait_ms : 0;
}

static void on_job_release_slot(struct job *job, void *context) {
    struct runner *runner = context;
    struct lane_state *lane = lane_named(runner, job->row.lane);
    if (lane) lane->storing++;
    runner_wake(runner);
}

static void on_job_end(struct job *job, void *context) {
    struct runner *runner = context;
    if (job->is_unrecorded && !job->is_cancelled) {
        wake_within(runner, AFTER_ERROR_MS);
        return;
    }
    report_end(job);
    struct lane_state *lane = lane_named(runner, job->row.lane);
    if (lane) free_slot(lane, job);

    struct job **link = &runner->jobs;
    while (*link != job) link = &(*link)->next;
    *link = job->next;
    runner->job_count--;
    if (consumer_code[job->id]->release) consumer_code[job->id]->release(job);
    job_free(job);
    runner_wake(runner);
}

/* A postponed job waits twice as long as its lane backs off, so that other jobs go first. */
static void start_job(struct runner *runner, struct job *job) {
    struct lane_state *lane = lane_named(runner, job->row.lane);
    lane->running++;
    job->charged_ms = QUICK_JOB_MS; /* by the tick that claimed it */
    job->backoff_ms = SMALLER(LARGER(2 * lane->backoff_ms, BACKOFF_MIN_MS), BACKOFF_MAX_MS);
    job->on_release_slot = on_job_release_slot;
    job->on_end = on_job_end;
    job->context = runner;
    job->next = runner->jobs;
    runner->jobs = job;
    runner->job_count++;
    job_start(job);
}

static void on_tick_done(struct db_step *step) {
    struct runner *runner = CONTAINER_OF(step, struct runner, tick.step);
    struct tick *tick = &runner->tick;
    bool ok = step->err.code == ERR_NONE;
    if (ok) adopt_lanes(runner, &tick->lanes);
    while (tick->claimed) {
        struct job *job = tick->claimed;
        tick->claimed = job->next;
        if (ok) {
            start_job(runner, job);
        } else {
            job_free(job);
        }
    }
    if (!ok) LOG(LOG_ERROR, "cannot claim jobs", LOG_TEXT("error", step->err.text));

    arena_release(&tick->arena);
    runner->has_recovered |= ok;
    runner->is_in_tick = false;
    plan_next_tick(runner, ok ? tick->wait_ms : AFTER_ERROR_MS);
    if (runner->wants_tick || (runner->on_closed && !runner->jobs)) runner_wake(runner);
}

static const struct worker_health *worker_health(const struct services *services,
                                                 enum worker_id id) {
    return id == WORKER_SCANNER ? &scanner_health(services->scanner)->worker
                                : renderer_health(services->renderer);
}

static int64_t width_of(const struct runner *runner, const char *lane) {
    const struct consumer_row *consumer = consumer_named(lane);
    if (text_equal(lane, consumer->large_file_lane)) return 1;
    return consumer->width ? consumer->width : runner->settings->workers;
}

/* A job that only writes its files has released its slot, so that no core waits for a sync. Each
 * slot may have one such job besides, so a slow disk still stops the lane. Deliveries get no spare
 * slots, since a receiver must get its events in order. */
static struct lane_load measure_load(struct runner *runner, struct lane_state *lane) {
    const struct consumer_row *consumer = consumer_named(lane->name);
    bool is_worker_up = !consumer->worker ||
                        worker_health(runner->services, consumer->worker)->state == WORKER_READY;
    if (runner->on_closed || clock_monotonic_ms() < lane->backoff_until_ms || !is_worker_up)
        return (struct lane_load){0};

    int64_t width = width_of(runner, lane->name);
    size_t capacity = runner->job_count + (size_t)(2 * width) + SPARE_SLOTS;
    struct lane_load load = {
        .width = width,
        .free_slots = width + SMALLER(lane->storing, width) - lane->running,
        .has_spare_slots = consumer->job_kind != JOB_DELIVERY,
        .youngest_ms = INT64_MAX,
        .running = ARENA_ARRAY(&runner->tick.arena, struct sender, capacity),
        .ledger = &lane->ledger,
    };
    for (struct job *job = runner->jobs; job; job = job->next) {
        if (!text_equal(job->row.lane, lane->name)) continue;
        charge_time(lane, job);
        load.running[load.running_count++] = job->row.sender;
        load.youngest_ms = SMALLER(load.youngest_ms, clock_monotonic_ms() - job->started_ms);
    }
    ledger_move(&lane->new_charges, &lane->ledger);
    return load;
}

static void list_renewals(struct runner *runner) {
    struct tick *tick = &runner->tick;
    runner->renewed_ms = clock_monotonic_ms();
    tick->renewals = ARENA_ARRAY(&tick->arena, struct inbox_row, runner->job_count);
    for (const struct job *job = runner->jobs; job; job = job->next) {
        tick->renewals[tick->renewal_count++] =
            (struct inbox_row){.key = job->row.key, .attempt_key = job->row.attempt_key};
    }
}

void runner_wake(struct runner *runner) {
    cursor_tasks_wake(runner->cursor_tasks);
    runner->wants_tick = runner->is_in_tick;
    if (runner->is_in_tick || uv_is_closing((uv_handle_t *)&runner->timer)) return;
    if (runner->on_closed && !runner->jobs) {
        uv_close((uv_handle_t *)&runner->timer, on_timer_closed);
        return;
    }

    struct tick *tick = &runner->tick;
    *tick = (struct tick){
        .step = {.run = tick_run, .done = on_tick_done, .arena = &tick->arena},
        .services = runner->services,
        .is_first = !runner->has_recovered,
        .capacity_count = runner->lane_count,
    };
    runner->tick_began_ms = clock_monotonic_ms();
    for (size_t i = 0; i < runner->lane_count; i++) {
        struct lane_state *lane = &runner->lanes[i];
        tick->capacities[i] = (struct lane_capacity){lane->name, measure_load(runner, lane)};
    }
    if (clock_monotonic_ms() >= renews_at_ms(runner)) list_renewals(runner);
    runner->is_in_tick = true;
    store_write(runner->services->library->store, &tick->step);
}

struct runner *runner_open(const struct services *services) {
    struct runner *runner = HEAP_NEW(struct runner);
    runner->services = services;
    runner->settings = services->library->settings;
    runner->cursor_tasks = cursor_tasks_open(services);
    runner->previewer = previewer_open(services);
    uv_timer_init(services->library->loop, &runner->timer);
    runner->timer.data = runner;
    struct lane_list lanes;
    lane_list_of_consumers(&lanes);
    adopt_lanes(runner, &lanes);
    runner_wake(runner);
    return runner;
}

struct previewer *runner_previewer(const struct runner *runner) {
    return runner->previewer;
}

void runner_expect_upload(const struct runner *runner) {
    scanner_wake(runner->services->scanner);
}

void runner_fill_health(const struct runner *runner, struct health *health) {
    health->has_runner = true;
    health->scanner = *scanner_health(runner->services->scanner);
    health->renderer = *renderer_health(runner->services->renderer);
    health->lane_count = runner->lane_count;
    for (size_t i = 0; i < runner->lane_count; i++) {
        /* A receiver counts as down until it takes an event. Any other lane counts as stopped only
         * while its jobs keep failing. */
        const struct lane_state *lane = &runner->lanes[i];
        bool is_recent = clock_monotonic_ms() < lane->backoff_until_ms + 2 * lane->backoff_ms;
        bool is_down = lane->backoff_ms > 0 || lane->failures_in_a_row >= REFUSALS_UNTIL_DOWN;
        bool has_stopped = consumer_named(lane->name)->job_kind == JOB_DELIVERY
                               ? is_down
                               : lane->backoff_ms > 0 && is_recent;
        TEXT_COPY(health->lanes[i].name, lane->name);
        TEXT_COPY(health->lanes[i].problem, has_stopped ? lane->problem.detail : "");
        health->lanes[i].was_tried = lane->was_tried;
    }
}

void runner_close(struct runner *runner, int64_t grace_ms, void (*on_closed)(void *),
                  void *context) {
    cursor_tasks_close(runner->cursor_tasks);
    runner->cursor_tasks = NULL;
    previewer_close(runner->previewer);
    runner->on_closed = on_closed;
    runner->context = context;
    runner->cancels_at_ms = clock_monotonic_ms() + grace_ms;
    runner_wake(runner);
}
