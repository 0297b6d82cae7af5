#include "jobs/monitor.h"

#include <stdlib.h>

#include "app/maintenance/database_damage.h"
#include "base/clock.h"
#include "jobs/timed_task.h"
#include "model/places/gazetteer.h"

#define LOOK_EVERY_MS SECOND_MS

/* In units of reconcile_every: by default a day, and ten minutes while there is damage. */
#define UNITS_BETWEEN_CHECKS 1440
#define UNITS_BETWEEN_RECHECKS 10

struct monitor {
    struct library *library;
    struct monitor_hooks hooks;
    int open_tasks;

    /* look at the folders (disk) -> if they changed, estimate the loss (reader) -> if there may be
     * one, decide (writer). An idle library costs a few calls of stat a second, and no query. */
    struct timed_task folders;
    uint64_t fingerprints[2]; /* of originals/ and quarantine/ */
    bool has_changed;
    bool is_in_doubt;
    bool was_paused;

    struct timed_task database;
    int64_t checked_ms; /* 0 before the first check */

    struct timed_task memory;
};

static void end_look(void *owner) {
    struct monitor *m = owner;
    bool is_paused = m->library->mass_loss != LOSS_NONE;
    if (m->was_paused && !is_paused) m->hooks.on_resumed(m->hooks.context);
    m->was_paused = is_paused;
    timed_task_end(&m->folders, LOOK_EVERY_MS);
}

static bool decide_on_loss(struct db *db, void *owner, struct err *e) {
    return mass_loss_check(db, ((struct monitor *)owner)->library, e);
}

static bool estimate_loss(struct db *db, void *owner, struct err *e) {
    struct monitor *m = owner;
    struct loss_estimate estimate;
    struct err ignored;
    if (!mass_loss_estimate(db, m->library->blobs, &estimate, e)) return false;
    m->is_in_doubt = estimate.kind != LOSS_NONE || !blobs_check_areas(m->library->blobs, &ignored);
    return true;
}

static void on_estimated(void *owner) {
    struct monitor *m = owner;
    if (!timed_task_has_failed(&m->folders) && m->is_in_doubt) {
        timed_task_write(&m->folders, decide_on_loss, end_look);
    } else {
        end_look(m);
    }
}

static void look_at_folders(void *owner) {
    static const char *const folders[] = {"originals/", "quarantine/"};
    struct monitor *m = owner;
    struct err ignored;
    database_damage_sync(m->library);
    m->has_changed = !blobs_check_areas(m->library->blobs, &ignored);
    for (size_t i = 0; i < COUNT(folders); i++) {
        uint64_t fingerprint = blob_fingerprint(m->library->blobs, folders[i]);
        m->has_changed |= m->fingerprints[i] && fingerprint != m->fingerprints[i];
        m->fingerprints[i] = fingerprint;
    }
}

static void on_looked(void *owner) {
    struct monitor *m = owner;
    if (m->has_changed) {
        timed_task_read(&m->folders, estimate_loss, on_estimated);
    } else {
        end_look(m);
    }
}

static void begin_look(void *owner) {
    struct monitor *m = owner;
    m->was_paused |= m->library->mass_loss != LOSS_NONE;
    timed_task_on_pool(&m->folders, m->library->disk, look_at_folders, on_looked);
}

static void check_database(void *owner) {
    struct monitor *m = owner;
    database_damage_check(m->library, &m->database.is_closing);
}

static void on_database_checked(void *owner) {
    struct monitor *m = owner;
    m->checked_ms = clock_monotonic_ms();
    timed_task_end(&m->database, LOOK_EVERY_MS);
    m->hooks.on_database_checked(m->hooks.context);
}

/* Any query may find damage and so shorten the interval, which is why it is worked out each second.
 */
static void check_database_if_due(void *owner) {
    struct monitor *m = owner;
    bool is_damaged = store_is_damaged(m->library->store);
    int64_t units = is_damaged ? UNITS_BETWEEN_RECHECKS : UNITS_BETWEEN_CHECKS;
    int64_t unit_ms = SMALLER(m->library->settings->reconcile_every_ms, MINUTE_MS);
    if (!m->checked_ms || clock_monotonic_ms() - m->checked_ms >= units * unit_ms) {
        timed_task_on_pool(&m->database, m->library->disk, check_database, on_database_checked);
    } else {
        timed_task_end(&m->database, LOOK_EVERY_MS);
    }
}

/* A search for a town reads megabytes of the gazetteer, which would stay in the server's resident
 * memory. They remain in the kernel's cache, so the next search has them back at little cost. */
static void release_memory(void *owner) {
    struct monitor *m = owner;
    gazetteer_release_memory();
    timed_task_end(&m->memory, LOOK_EVERY_MS);
}

static void on_task_closed(void *owner) {
    struct monitor *m = owner;
    if (--m->open_tasks == 0) free(m);
}

static void open_task(struct monitor *m, struct timed_task *task, timed_fn *run) {
    *task = (struct timed_task){.library = m->library,
                                .name = "monitor",
                                .owner = m,
                                .run = run,
                                .on_closed = on_task_closed};
    m->open_tasks++;
    timed_task_open(task, 0);
}

struct monitor *monitor_open(struct library *library, const struct monitor_hooks *hooks) {
    struct monitor *m = HEAP_NEW(struct monitor);
    m->library = library;
    m->hooks = *hooks;
    open_task(m, &m->folders, begin_look);
    open_task(m, &m->database, check_database_if_due);
    open_task(m, &m->memory, release_memory);
    return m;
}

void monitor_close(struct monitor *m) {
    timed_task_close(&m->folders);
    timed_task_close(&m->database);
    timed_task_close(&m->memory);
}
