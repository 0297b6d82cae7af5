#include "app/pipeline/stats.h"

#include "store/photos/versions.h"
#include "store/queue/dead_letters.h"

bool stats_read(struct db *db, struct stats *o, struct err *e) {
    *o = (struct stats){0};
    bool ok = versions_count_by_status(db, o->versions, e) &&
              counters_count_failures(db, &o->versions[STATUS_FAILED], e) &&
              dead_letters_count(db, o->dead_letters, e) &&
              counters_measure_oldest(db, &o->oldest, e) && lanes_list(db, &o->lanes, e) &&
              pauses_has(db, PAUSE_UPLOADS, &o->are_uploads_paused, e);
    for (size_t i = 0; ok && i < o->lanes.count; i++) {
        ok = inbox_measure(db, o->lanes.items[i].name, &o->depths[i], e);
    }
    return ok;
}
