#include "store/queue/lanes.h"

#include "base/text.h"
#include "store/db/query.h"

void lane_list_of_consumers(struct lane_list *list) {
    list->count = 0;
    for (enum consumer_id id = 0; id < CONSUMER_WEBHOOK; id++) {
        const char *other_lane = consumers[id].large_file_lane;
        list->items[list->count++] =
            (struct listed_lane){consumers[id].name, false, consumers[id].name};
        if (other_lane)
            list->items[list->count++] = (struct listed_lane){other_lane, false, other_lane};
    }
}

bool lanes_list(struct db *db, struct lane_list *list, struct err *e) {
    lane_list_of_consumers(list);
    struct query q = QUERY(db, "SELECT '" WEBHOOK_PREFIX "' || id, '" WEBHOOK_PREFIX "' || name"
                               " FROM webhooks ORDER BY key");
    while (list->count < LANES_MAX && query_next(&q)) {
        struct listed_lane *lane = &list->items[list->count++];
        *lane = (struct listed_lane){.name = col_text(&q)};
        lane->label = col_text(&q);
    }
    if (!query_close(&q, e)) return false;

    q = QUERY(db, "SELECT name FROM pauses");
    while (query_next(&q)) {
        const char *name = col_text(&q);
        for (struct listed_lane *lane = list->items; lane < list->items + list->count; lane++) {
            lane->is_paused |=
                text_equal(name, lane->name) || text_equal(name, consumer_named(lane->name)->name);
        }
    }
    return query_close(&q, e);
}

const struct listed_lane *lane_list_find(const struct lane_list *list, const char *name) {
    for (size_t i = 0; i < list->count; i++) {
        const struct listed_lane *lane = &list->items[i];
        if (text_equal(lane->name, name) || text_equal(lane->label, name)) return lane;
    }
    return NULL;
}

bool pauses_has(struct db *db, const char *name, bool *has, struct err *e) {
    return query_exists(QUERY(db, "SELECT 1 FROM pauses WHERE name = ?", TEXT(name)), has, e);
}

bool pauses_set(struct db *db, const char *name, bool is_paused, struct err *e) {
    return is_paused
               ? RUN(db, e, "INSERT OR IGNORE INTO pauses VALUES (?, ?)", TEXT(name), NOW(db))
               : RUN(db, e,
                     "DELETE FROM pauses WHERE ?1 IS NULL OR name = ?1 OR name GLOB ?1 || '[-:]*'",
                     TEXT(name));
}

bool pauses_to_json(struct db *db, json_t **names, struct err *e) {
    return query_json(QUERY(db, "SELECT json_group_array(name) FROM pauses"), "", names, e);
}
