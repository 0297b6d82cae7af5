#include "store/db/steady_clock.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "store/db/connection.h"
#include "store/db/meta.h"
#include "store/db/query.h"

#define JUMP_MS SECOND_MS
#define RUNNING_SAVED_EVERY_MS (10 * MINUTE_MS)

static int64_t boot;        /* part of the kernel's boot id; 0 where that is hidden */
static int64_t downtime_ms; /* the steady clock minus the running one; fixed at the start */

static void read_boot(void) {
    char text[9] = "";
    FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");
    if (!file) return;
    if (fgets(text, sizeof text, file)) boot = strtoll(text, NULL, 16);
    fclose(file);
}

/* Measures how far the wall clock has jumped forward while no server ran. That is possible only
 * within one boot, where the monotonic clock has run on. */
static bool measure_unseen_jump(struct db *db, int64_t *jump_ms, struct err *e) {
    read_boot();
    int64_t saved_boot = 0;
    int64_t wall_lead_ms = 0;
    if (!meta_get(db, "steady_boot", &saved_boot, e) ||
        !meta_get(db, "steady_wall_lead_ms", &wall_lead_ms, e)) {
        return false;
    }
    *jump_ms = clock_wall_ms() - clock_monotonic_ms() - wall_lead_ms;
    if (!boot || boot != saved_boot || *jump_ms < JUMP_MS) *jump_ms = 0;
    return true;
}

bool steady_start(struct db *db, struct err *e) {
    int64_t offset_ms = 0;
    int64_t floor_ms = 0;
    int64_t jump_ms = 0;
    int64_t running_ms = 0;
    if (!meta_get(db, "running_ms", &running_ms, e) ||
        !meta_get(db, "steady_offset_ms", &offset_ms, e) ||
        !meta_get(db, "steady_floor_ms", &floor_ms, e) || !measure_unseen_jump(db, &jump_ms, e)) {
        return false;
    }
    int64_t steady_ms = LARGER(clock_wall_ms() + offset_ms - jump_ms, floor_ms);
    db->steady_lead_ms = steady_ms - clock_monotonic_ms();
    downtime_ms = steady_ms - running_ms;
    return true;
}

int64_t db_running_ms(struct db *db) {
    return db->steady_ms - downtime_ms;
}

static bool save_if_moved(struct db *db, const char *name, int64_t value, int64_t by_at_least,
                          struct err *e) {
    int64_t saved = 0;
    if (!meta_get(db, name, &saved, e)) return false;
    return llabs(value - saved) < by_at_least || meta_set(db, name, value, e);
}

/* Time that was not saved before a stop is lost, which only keeps the trash for longer. An idle
 * server with an empty trash has no need to wake the disk for it. */
static bool save_running_clock(struct db *db, bool is_writing, struct err *e) {
    if (is_writing) return meta_set(db, "running_ms", db_running_ms(db), e);
    bool has_trash = false;
    if (!query_exists(QUERY(db, "SELECT 1 FROM photos WHERE deleted_steady NOT NULL"), &has_trash,
                      e))
        return false;
    return !has_trash ||
           save_if_moved(db, "running_ms", db_running_ms(db), RUNNING_SAVED_EVERY_MS, e);
}

bool steady_save(struct db *db, bool is_writing, struct err *e) {
    int64_t offset_ms = db->steady_ms - db->now_ms;
    bool ok =
        save_if_moved(db, "steady_offset_ms", offset_ms, JUMP_MS, e) &&
        save_if_moved(db, "steady_wall_lead_ms", db->steady_lead_ms - offset_ms, JUMP_MS, e) &&
        save_if_moved(db, "steady_boot", boot, 1, e) && save_running_clock(db, is_writing, e);
    if (!ok || !is_writing) return ok;
    return meta_set(db, "steady_floor_ms", db->steady_ms - db->steady_ms % MINUTE_MS, e);
}
