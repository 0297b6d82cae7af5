#include "store/queue/relay.h"

#include "model/consumer.h"
#include "store/db/meta.h"
#include "store/db/query.h"

#define INSERT_JOBS \
    "INSERT OR IGNORE INTO inbox (state, opened_ms, event_sequence, owner_key, consumer, lane," \
    " is_background, version_key, link_key) SELECT 'ready', ?1, sequence, o.owner_key, "
#define NEW_EVENTS " FROM outbox o INDEXED BY outbox_unpublished"
#define HAS_REDIS "has_redis"

/* A job on a version's file is deleted with the version. A job that reports an event names no
 * version, since the event must be reported even if the version has gone. */
static bool relay_inside(struct db *db, const char *type, struct err *e) {
    enum consumer_id id = consumer_of_event(type);
    if (id == CONSUMER_COUNT) return true;
    const struct consumer_row *consumer = &consumers[id];
    if (consumer->job_kind == JOB_NOTIFICATION) {
        return RUN(db, e,
                   INSERT_JOBS "?2, ?2, false, NULL, 0" NEW_EVENTS
                               " WHERE published_ms IS NULL AND type = ?3 ORDER BY sequence",
                   NOW(db), TEXT(consumer->name), TEXT(type));
    }
    return RUN(db, e,
               INSERT_JOBS
               "?2, iif(size_bytes > ?3, coalesce(?4, ?2), ?2), payload ->> 'background' IS 1,"
               " version_key,"
               " coalesce((SELECT share_key FROM photos p CROSS JOIN guests g ON g.key = guest_key"
               "           WHERE p.key = versions.photo_key AND versions.number = 1), 0)" NEW_EVENTS
               " CROSS JOIN versions ON versions.key = version_key"
               " WHERE published_ms IS NULL AND type = ?5 ORDER BY sequence",
               NOW(db), TEXT(consumer->name), INT(LARGE_FILE_BYTES),
               TEXT(consumer->large_file_lane), TEXT(type));
}

static bool relay_outside(struct db *db, struct err *e) {
    return RUN(db, e,
               INSERT_JOBS "receiver, receiver, false, NULL, 0" NEW_EVENTS " CROSS JOIN ("
                           "   SELECT '" WEBHOOK_PREFIX
                           "' || id AS receiver, events FROM webhooks UNION ALL"
                           "   SELECT ?2, NULL FROM meta WHERE name = '" HAS_REDIS "' AND value)"
                           " WHERE published_ms IS NULL AND " EVENT_IS_PUBLIC
                           " AND coalesce(instr(events, json_quote(type)), " EVENT_IS_NO_CHANGE ")"
                           " ORDER BY sequence",
               NOW(db), TEXT(consumers[CONSUMER_REDIS].name));
}

static bool relay_new_events(struct db *db, struct err *e) {
    const char *types[EVENT_TYPE_COUNT + CONSUMER_COUNT];
    size_t count = 0;
    struct query q = QUERY(db, "SELECT DISTINCT type" NEW_EVENTS " WHERE published_ms IS NULL");
    while (count < COUNT(types) && query_next(&q)) types[count++] = col_text(&q);
    if (!query_close(&q, e)) return false;
    if (count == 0) return true;

    for (size_t i = 0; i < count; i++) {
        if (!relay_inside(db, types[i], e)) return false;
    }
    return relay_outside(db, e) &&
           RUN(db, e, "UPDATE outbox SET published_ms = ? WHERE published_ms IS NULL", NOW(db));
}

/* The end of a batch belongs to no step, and so has no arena. */
bool relay_publish(struct db *db, struct err *e) {
    struct arena *outer = db_arena(db);
    struct arena arena = {0};
    db_act_for(db, &arena, db_cause(db));
    bool ok = relay_new_events(db, e);
    db_act_for(db, outer, db_cause(db));
    arena_release(&arena);
    return ok;
}

bool relay_set_redis(struct db *db, bool has_redis, struct err *e) {
    return meta_set(db, HAS_REDIS, has_redis, e);
}
