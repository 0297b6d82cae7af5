#include "store/queue/change_events.h"

#include "base/id.h"
#include "store/db/query.h"
#include "store/queue/changes.h"

#define PHOTO_IDS_MAX 1000 /* as many as one batch may name */
#define EXPIRIES_PER_TICK 100

#define OF_SUBJECT " FROM change_notes WHERE type = ?1 AND subject_id = ?2"
#define UNANNOUNCED_EXPIRIES \
    " FROM shares WHERE expires_steady NOT NULL AND NOT is_expiry_announced"

/* The field of the payload that names the subject. */
static const char *const subject_fields[EVENT_TYPE_COUNT] = {
    [EVENT_ALBUM_CHANGED] = "albumId",         [EVENT_LINK_CHANGED] = "shareId",
    [EVENT_ISSUE_CHANGED] = "issueId",         [EVENT_ACCOUNT_CHANGED] = "accountId",
    [EVENT_CREDENTIALS_CHANGED] = "accountId", [EVENT_PAUSE_CHANGED] = "name",
};

struct note {
    const char *type; /* NULL if no note is due */
    const char *subject_id;
    int64_t owner_key;
    const char *correlation_id;
    const char *causation_id;
};

static bool find_due(struct db *db, struct note *note, struct err *e) {
    struct query q = QUERY(db,
                           "SELECT type, subject_id, owner_key, correlation_id, causation_id"
                           " FROM change_notes WHERE due_steady <= ? ORDER BY due_steady",
                           STEADY(db));
    *note = (struct note){0};
    if (query_next(&q)) {
        note->type = col_text(&q);
        note->subject_id = col_text(&q);
        note->owner_key = col_int(&q);
        note->correlation_id = col_text(&q);
        note->causation_id = col_text(&q);
    }
    return query_close(&q, e);
}

static bool make_payload(struct db *db, const struct note *note, const char **payload,
                         struct err *e) {
    enum event_type type = event_type_of(note->type);
    struct query q =
        type == EVENT_PHOTO_CHANGED
            ? QUERY(db,
                    "SELECT json_object('photoIds', json(iif(count(*) <= ?3"
                    " AND min(photo_id) != '', json_group_array(photo_id), NULL)))" OF_SUBJECT,
                    TEXT(note->type), TEXT(note->subject_id), INT(PHOTO_IDS_MAX))
            : QUERY(db, "SELECT iif(?1 IS NULL, '{}', json_object(?1, ?2))",
                    TEXT(subject_fields[type]), TEXT(note->subject_id));
    if (query_next(&q)) *payload = col_text(&q);
    return query_close(&q, e);
}

static bool append(struct db *db, const struct note *note, struct err *e) {
    const char *payload = NULL;
    int64_t sequence = 0;
    struct arg type = TEXT(note->type);
    struct arg subject_id = TEXT(note->subject_id);
    return make_payload(db, note, &payload, e) &&
           query_int(QUERY(db,
                           "INSERT INTO outbox (owner_key, owner_id, event_id, type,"
                           " correlation_id, causation_id, payload, occurred_ms, occurred_steady)"
                           " VALUES (?1, (SELECT id FROM users WHERE key = ?1),"
                           " ?, ?, ?, ?, ?, ?, ?) RETURNING sequence",
                           INT(note->owner_key), TEXT(id_new(db_arena(db))), type,
                           TEXT(note->correlation_id), TEXT(note->causation_id), TEXT(payload),
                           NOW(db), STEADY(db)),
                     &sequence, e) &&
           RUN(db, e,
               "INSERT OR IGNORE INTO event_audiences"
               " SELECT audience, audience_key, ?3" OF_SUBJECT " AND audience != 'members'"
               " UNION ALL SELECT 'account', user_key, ?3 FROM album_members"
               " WHERE album_key IN (SELECT audience_key" OF_SUBJECT " AND audience = 'members')",
               type, subject_id, INT(sequence)) &&
           RUN(db, e, "DELETE" OF_SUBJECT, type, subject_id);
}

bool change_events_append(struct db *db, struct err *e) {
    struct note note;
    while (find_due(db, &note, e)) {
        if (!note.type) return true;
        if (!append(db, &note, e)) break;
    }
    return false;
}

static bool note_expiry(struct db *db, int64_t link_key, int64_t album_key, struct err *e) {
    const char *id = id_new(db_arena(db));
    const struct cause *outer = db_cause(db);
    const struct cause clock = {"system", "clock", "(clock)", id, id};
    db_act_for(db, db_arena(db), &clock);
    bool ok =
        changes_note_link(db, link_key, e) && changes_note_album_members(db, album_key, e) &&
        RUN(db, e, "UPDATE shares SET is_expiry_announced = true WHERE key = ?", INT(link_key));
    db_act_for(db, db_arena(db), outer);
    return ok;
}

static bool note_expiries(struct db *db, struct err *e) {
    for (int i = 0; i < EXPIRIES_PER_TICK; i++) {
        int64_t link_key = 0;
        int64_t album_key = 0;
        struct query q =
            QUERY(db, "SELECT key, album_key" UNANNOUNCED_EXPIRIES " AND expires_steady <= ?",
                  STEADY(db));
        if (query_next(&q)) {
            link_key = col_int(&q);
            album_key = col_int(&q);
        }
        if (!query_close(&q, e)) return false;
        if (!link_key) break;
        if (!note_expiry(db, link_key, album_key, e)) return false;
    }
    return true;
}

bool change_events_tick(struct db *db, int64_t *wait_ms, struct err *e) {
    return note_expiries(db, e) && change_events_append(db, e) &&
           query_int(QUERY(db,
                           "SELECT coalesce(max(min(due) - ?, 0), -1) FROM ("
                           " SELECT min(due_steady) AS due FROM change_notes"
                           " UNION ALL SELECT min(expires_steady)" UNANNOUNCED_EXPIRIES ")",
                           STEADY(db)),
                     wait_ms, e);
}
