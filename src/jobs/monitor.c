/* Each tick may start either of two flows, unless that one is still under way:
 *
 *     look at the folders (disk) -> if they changed, estimate (reader) -> if in doubt, check
 * (writer) check the database (disk)
 *
 * An idle library costs a few calls of stat a second, and no query. */
#include "jobs/monitor.h"

#include <stdlib.h>

#include "app/maintenance/database_damage.h"
#include "base/clock.h"

#define TICK_MS SECOND_MS

/* In units of reconcile_every: by default a day, and ten minutes while there is damage. */
#define PASSES_BETWEEN_CHECKS 1440
#define PASSES_BETWEEN_RECHECKS 10

struct monitor {
    struct library *library;
    struct monitor_hooks hooks;
    uv_timer_t timer;
    atomic_bool is_closing;

    bool is_looking;
    struct task look;
    struct db_step step;
    struct arena arena;
    uint64_t fingerprints[2]; /* of originals/ and quarantine/ */
    bool has_changed;
    bool is_in_doubt;
    bool was_paused;

    bool is_checking;
    struct task check;
    int64_t checked_ms; /* 0 before the first check */
};

static void on_timer_closed(uv_handle_t *timer) {
    free(timer->data);
}

static void close_if_done(struct monitor *m) {
    if (m->is_closing && !m->is_looking && !m->is_checking)
        uv_close((uv_handle_t *)&m->timer, on_timer_closed);
}

static void end_look(struct monitor *m) {
    arena_release(&m->arena);
    m->is_looking = false;
    bool is_paused = m->library->mass_loss != LOSS_NONE;
    if (m->was_paused && !is_paused && !m->is_closing) m->hooks.on_resumed(m->hooks.context);
    m->was_paused = is_paused;
    close_if_done(m);
}

static bool run_check_for_loss(struct db_step *step, struct db *db, struct err *e) {
    return mass_loss_check(db, CONTAINER_OF(step, struct monitor, step)->library, e);
}

static void on_checked_for_loss(struct db_step *step) {
    end_look(CONTAINER_OF(step, struct monitor, step));
}

static bool run_estimate(struct db_step *step, struct db *db, struct err *e) {
    struct monitor *m = CONTAINER_OF(step, struct monitor, step);
    struct loss_estimate estimate;
    struct err ignored;
    if (!mass_loss_estimate(db, m->library->blobs, &estimate, e)) return false;
    m->is_in_doubt = estimate.kind != LOSS_NONE || !blobs_check_areas(m->library->blobs, &ignored);
    return true;
}

static void on_estimated(struct db_step *step) {
    struct monitor *m = CONTAINER_OF(step, struct monitor, step);
    if (step->err.code != ERR_NONE || !m->is_in_doubt || m->is_closing) {
        end_look(m);
        return;
    }
    m->step.run = run_check_for_loss;
    m->step.done = on_checked_for_loss;
    store_write(m->library->store, &m->step);
}

static void run_look(struct task *task, UNUSED void *thread_state) {
    static const char *const folders[] = {"originals/", "quarantine/"};
    struct monitor *m = CONTAINER_OF(task, struct monitor, look);
    struct err ignored;
    database_damage_sync(m->library);
    m->has_changed = !blobs_check_areas(m->library->blobs, &ignored);
    for (size_t i = 0; i < COUNT(folders); i++) {
        uint64_t fingerprint = blob_fingerprint(m->library->blobs, folders[i]);
        m->has_changed |= m->fingerprints[i] && fingerprint != m->fingerprints[i];
        m->fingerprints[i] = fingerprint;
    }
}

static void on_looked(struct task *task) {
    struct monitor *m = CONTAINER_OF(task, struct monitor, look);
    if (!m->has_changed || m->is_closing) {
        end_look(m);
        return;
    }
    m->step = (struct db_step){.run = run_estimate, .done = on_estimated, .arena = &m->arena};
    store_read(m->library->store, &m->step);
}

static void run_database_check(struct task *task, UNUSED void *thread_state) {
    struct monitor *m = CONTAINER_OF(task, struct monitor, check);
    database_damage_check(m->library, &m->is_closing);
}

static void on_database_checked(struct task *task) {
    struct monitor *m = CONTAINER_OF(task, struct monitor, check);
    m->is_checking = false;
    m->checked_ms = clock_monotonic_ms();
    if (!m->is_closing) m->hooks.on_database_checked(m->hooks.context);
    close_if_done(m);
}

static bool is_database_check_due(const struct monitor *m) {
    bool is_damaged = store_is_damaged(m->library->store);
    int64_t passes = is_damaged ? PASSES_BETWEEN_RECHECKS : PASSES_BETWEEN_CHECKS;
    int64_t pace_ms = SMALLER(m->library->settings->reconcile_every_ms, MINUTE_MS);
    return !m->checked_ms || clock_monotonic_ms() - m->checked_ms >= passes * pace_ms;
}

static void on_tick(uv_timer_t *timer) {
    struct monitor *m = timer->data;
    m->was_paused |= m->library->mass_loss != LOSS_NONE;
    if (!m->is_looking) {
        m->is_looking = true;
        m->look = (struct task){.run = run_look, .done = on_looked};
        pool_submit(m->library->disk, &m->look);
    }
    if (!m->is_checking && is_database_check_due(m)) {
        m->is_checking = true;
        m->check = (struct task){.run = run_database_check, .done = on_database_checked};
        pool_submit(m->library->disk, &m->check);
    }
}

struct monitor *monitor_open(struct library *library, const struct monitor_hooks *hooks) {
    struct monitor *m = HEAP_NEW(struct monitor);
    m->library = library;
    m->hooks = *hooks;
    uv_timer_init(library->loop, &m->timer);
    m->timer.data = m;
    uv_timer_start(&m->timer, on_tick, 0, TICK_MS);
    return m;
}

void monitor_close(struct monitor *m) {
    m->is_closing = true;
    uv_timer_stop(&m->timer);
    close_if_done(m);
}
