#include "store/relay.h"

#include "model/lane.h"
#include "store/query.h"

static bool deliver(struct db *db, const struct subscription *s, struct err *e) {
    return RUN(db, e,
               "INSERT INTO inbox (consumer, event_sequence, lane, is_background, owner_key,"
               "                   version_key, state, opened_ms)"
               " SELECT ?, sequence, iif(size_bytes > ?, ?, ?), payload ->> 'background' IS 1,"
               "        outbox.owner_key, version_key, 'ready', ?"
               " FROM outbox CROSS JOIN versions ON versions.key = version_key"
               " WHERE published_ms IS NULL AND type = ? ORDER BY sequence"
               " ON CONFLICT DO NOTHING",
               TEXT(consumer_names[s->consumer]), INT(LARGE_FILE_BYTES),
               TEXT(lane_names[s->large_file_lane]), TEXT(lane_names[s->lane]), NOW(db),
               TEXT(event_type_names[s->event]));
}

bool relay_publish(struct db *db, struct err *e) {
    bool has_news = false;
    if (!query_exists(QUERY(db, "SELECT 1 FROM outbox WHERE published_ms IS NULL"), &has_news, e)) {
        return false;
    }
    if (!has_news) return true;

    for (const struct subscription *s = subscriptions; s->event != EVENT_NONE; s++) {
        if (!deliver(db, s, e)) return false;
    }
    return RUN(db, e, "UPDATE outbox SET published_ms = ? WHERE published_ms IS NULL", NOW(db));
}
