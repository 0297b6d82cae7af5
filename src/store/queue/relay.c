#include "store/queue/relay.h"

#include "model/lane.h"
#include "store/db/meta.h"
#include "store/db/query.h"

#define INSERT_JOBS \
    "INSERT OR IGNORE INTO inbox (state, opened_ms, event_sequence, owner_key, consumer, lane," \
    " is_background, version_key, link_key) SELECT 'ready', ?1, sequence, o.owner_key, "
#define NEW_EVENTS " FROM outbox o INDEXED BY outbox_unpublished"
#define HAS_REDIS "has_redis"

/* Work on a version goes when the version does. News of it must still be told. */
static bool relay_inside(struct db *db, const struct subscription *s, struct err *e) {
    struct arg consumer = TEXT(consumer_names[consumer_of(lane_names[s->lane])]);
    struct arg type = TEXT(event_type_names[s->event]);
    if (event_is_public(s->event)) {
        return RUN(db, e,
                   INSERT_JOBS "?2, ?3, false, NULL, 0" NEW_EVENTS
                               " WHERE published_ms IS NULL AND type = ?4 ORDER BY sequence",
                   NOW(db), consumer, TEXT(lane_names[s->lane]), type);
    }
    return RUN(db, e,
               INSERT_JOBS
               "?2, iif(size_bytes > ?3, ?4, ?5), payload ->> 'background' IS 1, version_key,"
               " coalesce((SELECT share_key FROM photos p CROSS JOIN guests g ON g.key = guest_key"
               "           WHERE p.key = versions.photo_key AND versions.number = 1), 0)" NEW_EVENTS
               " CROSS JOIN versions ON versions.key = version_key"
               " WHERE published_ms IS NULL AND type = ?6 ORDER BY sequence",
               NOW(db), consumer, INT(LARGE_FILE_BYTES), TEXT(lane_names[s->large_file_lane]),
               TEXT(lane_names[s->lane]), type);
}

static bool relay_outside(struct db *db, struct err *e) {
    return RUN(db, e,
               INSERT_JOBS
               "receiver, receiver, false, NULL, 0" NEW_EVENTS " CROSS JOIN ("
               "   SELECT '" WEBHOOK_PREFIX "' || id AS receiver, events FROM webhooks UNION ALL"
               "   SELECT ?2, NULL FROM meta WHERE name = '" HAS_REDIS "' AND value)"
               " WHERE published_ms IS NULL AND " EVENT_IS_PUBLIC
               " AND (events IS NULL OR instr(events, json_quote(type))) ORDER BY sequence",
               NOW(db), TEXT(lane_names[LANE_REDIS]));
}

bool relay_publish(struct db *db, struct err *e) {
    unsigned types = 0;
    struct query q = QUERY(db, "SELECT type FROM outbox WHERE published_ms IS NULL");
    while (query_next(&q)) types |= 1U << COL_NAME(&q, event_type_names);
    if (!query_close(&q, e)) return false;
    if (!types) return true;

    for (const struct subscription *s = subscriptions; s->event != EVENT_NONE; s++) {
        if ((types >> s->event & 1) && !relay_inside(db, s, e)) return false;
    }
    return relay_outside(db, e) &&
           RUN(db, e, "UPDATE outbox SET published_ms = ? WHERE published_ms IS NULL", NOW(db));
}

bool relay_set_redis(struct db *db, bool has_redis, struct err *e) {
    return meta_set(db, HAS_REDIS, has_redis, e);
}
