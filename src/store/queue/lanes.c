#include "store/queue/lanes.h"

#include "base/text.h"
#include "store/db/query.h"

bool lanes_list(struct db *db, struct lane_list *list, struct err *e) {
    for (list->count = 0; list->count < LANE_COUNT; list->count++) {
        list->items[list->count] = (struct listed_lane){lane_names[list->count], false};
    }
    struct query q = QUERY(db, "SELECT '" WEBHOOK_PREFIX "' || id FROM webhooks ORDER BY key");
    while (list->count < LANES_MAX && query_next(&q)) {
        list->items[list->count++] = (struct listed_lane){col_text(&q), false};
    }
    if (!query_close(&q, e)) return false;

    q = QUERY(db, "SELECT name FROM pauses");
    while (query_next(&q)) {
        const char *name = col_text(&q);
        for (struct listed_lane *lane = list->items; lane < list->items + list->count; lane++) {
            lane->is_paused |= text_equal(name, lane->name) ||
                               text_equal(name, consumer_names[consumer_of(lane->name)]);
        }
    }
    return query_close(&q, e);
}

bool pauses_has(struct db *db, const char *name, bool *has, struct err *e) {
    return query_exists(QUERY(db, "SELECT 1 FROM pauses WHERE name = ?", TEXT(name)), has, e);
}

bool pauses_set(struct db *db, const char *name, bool is_paused, struct err *e) {
    return is_paused ? RUN(db, e, "INSERT OR IGNORE INTO pauses VALUES (?, ?)", TEXT(name), NOW(db))
                     : RUN(db, e, "DELETE FROM pauses WHERE ?1 IS NULL OR instr(name, ?1) = 1",
                           TEXT(name));
}

bool pauses_to_json(struct db *db, json_t **names, struct err *e) {
    return query_json(QUERY(db, "SELECT json_group_array(name) FROM pauses"), "", names, e);
}
