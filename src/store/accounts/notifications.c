#include "store/accounts/notifications.h"

#include "store/db/query.h"

#define RETENTION_MS (90 * DAY_MS)
#define IS_FOR_READER " FROM notifications WHERE audience IN (?1, ?2)"
#define LAST_READ "coalesce((SELECT last_read_key FROM notification_readers WHERE user_id = ?1), 0)"
#define IS_READ JSON_BOOL("key <= " LAST_READ)
#define READER(reader) TEXT((reader).user_id), TEXT((reader).is_admin ? AUDIENCE_ADMINS : NULL)

bool notifications_insert(struct db *db, const struct notification *n, bool *is_new,
                          struct err *e) {
    return RUN(db, e, "DELETE FROM notifications WHERE topic = ? AND event_id != ?", TEXT(n->topic),
               TEXT(n->event_id)) &&
           query_exists(
               QUERY(db,
                     "INSERT INTO notifications (event_id, audience, kind, message, photo_id,"
                     " issue_id, album_id, topic, created_ms, created_steady)"
                     " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                     " ON CONFLICT (event_id) DO NOTHING RETURNING 1",
                     TEXT(n->event_id), TEXT(n->audience), TEXT(n->kind), TEXT(n->message),
                     TEXT(n->photo_id), TEXT(n->issue_id), TEXT(n->album_id), TEXT(n->topic),
                     NOW(db), STEADY(db)),
               is_new, e);
}

bool notifications_drop_failures(struct db *db, const char *photo_id, const char *upload_id,
                                 struct err *e) {
    return RUN(db, e,
               "DELETE FROM notifications WHERE photo_id = ?"
               " AND (kind = 'upload_failed' OR +topic = ?)",
               TEXT(photo_id), TEXT(upload_id));
}

bool notifications_list(struct db *db, struct reader reader, struct page *page, struct err *e) {
    return query_page(
        QUERY(db,
              "SELECT key, json_object('id', event_id, 'eventId', event_id, 'kind', kind,"
              " 'message', message, 'photoId', photo_id, 'issueId', issue_id, 'albumId', album_id,"
              " 'read', " IS_READ ", 'createdAt', rfc3339(created_ms))" IS_FOR_READER
              " AND key < ?3 ORDER BY key DESC LIMIT ?4",
              READER(reader), INT(page->cursor ? page->cursor : INT64_MAX), INT(page->limit + 1)),
        page, e);
}

bool notifications_count_unread(struct db *db, struct reader reader, int64_t *count,
                                struct err *e) {
    return query_int(
        QUERY(db, "SELECT count(*)" IS_FOR_READER " AND key > " LAST_READ, READER(reader)), count,
        e);
}

bool notifications_mark_read(struct db *db, struct reader reader, const char *event_id,
                             struct err *e) {
    return RUN(
        db, e,
        "INSERT INTO notification_readers SELECT ?1, coalesce(max(key), 0)" IS_FOR_READER
        " AND coalesce(event_id = ?3, true)"
        " ON CONFLICT DO UPDATE SET last_read_key = max(last_read_key, excluded.last_read_key)",
        READER(reader), TEXT(event_id));
}

bool notifications_prune(struct db *db, int64_t most, struct err *e) {
    return RUN(db, e,
               "DELETE FROM notifications WHERE created_steady < ?"
               " AND key IN (SELECT key FROM notifications ORDER BY key LIMIT ?)",
               INT(db_steady_ms(db) - RETENTION_MS), INT(most));
}
