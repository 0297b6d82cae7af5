#include "store/steady.h"

#include <stdlib.h>

#include "base/clock.h"
#include "store/connection.h"
#include "store/meta.h"

#define JUMP_MS SECOND_MS

bool steady_start(struct db *db, struct err *e) {
    int64_t offset_ms = 0;
    int64_t floor_ms = 0;
    if (!meta_get(db, "steady_offset_ms", &offset_ms, e) ||
        !meta_get(db, "steady_floor_ms", &floor_ms, e)) {
        return false;
    }
    int64_t steady_ms = clock_wall_ms() + offset_ms;
    db->steady_lead_ms = LARGER(steady_ms, floor_ms) - clock_monotonic_ms();
    return true;
}

bool steady_save(struct db *db, bool is_writing, struct err *e) {
    int64_t offset_ms = db->steady_ms - db->now_ms;
    int64_t saved_ms = 0;
    return meta_get(db, "steady_offset_ms", &saved_ms, e) &&
           (llabs(offset_ms - saved_ms) < JUMP_MS ||
            meta_set(db, "steady_offset_ms", offset_ms, e)) &&
           (!is_writing ||
            meta_set(db, "steady_floor_ms", db->steady_ms - db->steady_ms % MINUTE_MS, e));
}
