#include "store/queue/inbox.h"

#include "store/photos/version_row.h"

#define SELECT_ROW \
    "SELECT i.key, consumer, lane, i.owner_key, i.version_key, event_id," \
    " iif(json_valid(payload), type, NULL), correlation_id, causation_id," \
    " attempt_key, due_steady, attempts, interruptions, i.link_key, is_background" \
    " FROM inbox i CROSS JOIN outbox ON sequence = event_sequence"
#define IS_OPEN "state IN ('ready', 'delayed', 'running')"

/* The values of the column is_background, other than 0. */
enum { BACKGROUND = 1, BACKGROUND_ADVANCED };

/* Takes the text from names_of() as a parameter. */
#define IS_FOR_CONSUMERS "instr(?, ' ' || consumer || ' ')"

static struct arg names_of(struct db *db, consumer_set set) {
    const char *names = " ";
    for (enum consumer_id id = 0; id < CONSUMER_COUNT; id++) {
        if (set & CONSUMER_BIT(id))
            names = arena_printf(db_arena(db), "%s%s ", names, consumers[id].name);
    }
    return TEXT(names);
}

static bool read_row(struct query q, struct inbox_row *row, struct err *e) {
    *row = (struct inbox_row){0};
    if (query_next(&q)) {
        row->key = col_int(&q);
        row->consumer = col_text(&q);
        row->lane = col_text(&q);
        row->owner_key = col_int(&q);
        row->version_key = col_int(&q);
        row->event_id = col_text(&q);
        row->event_name = col_text(&q);
        row->event_type = event_type_of(row->event_name);
        row->correlation_id = col_text(&q);
        row->causation_id = col_text(&q);
        row->attempt_key = col_int(&q);
        row->due_steady_ms = col_int(&q);
        row->attempts = col_int(&q);
        row->interruptions = col_int(&q);
        int64_t link_key = col_int(&q);
        bool is_background = col_int(&q);
        if (!is_background) row->sender = (struct sender){row->owner_key, link_key};
    }
    return query_close_one(&q, "There is no such job.", e);
}

bool inbox_find(struct db *db, int64_t key, struct inbox_row *row, struct err *e) {
    return read_row(QUERY(db, SELECT_ROW " WHERE i.key = ?", INT(key)), row, e);
}

bool inbox_next_ready(struct db *db, const char *lane, struct sender from, struct ready_job *job,
                      struct err *e) {
    *job = (struct ready_job){0};
    struct query q = QUERY(db,
                           "SELECT key, owner_key, link_key FROM inbox"
                           " WHERE state = 'ready' AND lane = ? AND is_background = 0"
                           " AND (owner_key, link_key) >= (?, ?) ORDER BY owner_key, link_key, key",
                           TEXT(lane), INT(from.owner_key), INT(from.link_key));
    if (query_next(&q)) {
        job->key = col_int(&q);
        job->sender.owner_key = col_int(&q);
        job->sender.link_key = col_int(&q);
    }
    return query_close(&q, e);
}

bool inbox_next_background(struct db *db, const char *lane, int64_t *key, struct err *e) {
    *key = 0;
    for (int64_t rank = BACKGROUND_ADVANCED; rank >= BACKGROUND && !*key; rank--) {
        struct query q = QUERY(db,
                               "SELECT key FROM inbox WHERE state = 'ready' AND lane = ?"
                               " AND is_background = ? ORDER BY owner_key, link_key, key",
                               TEXT(lane), INT(rank));
        if (!query_int(q, key, e)) return false;
    }
    return true;
}

bool inbox_advance(struct db *db, int64_t version_key, enum consumer_id consumer, struct err *e) {
    return RUN(db, e,
               "UPDATE inbox SET is_background = ? WHERE version_key = ? AND consumer = ?"
               " AND is_background AND " IS_OPEN,
               INT(BACKGROUND_ADVANCED), INT(version_key), TEXT(consumers[consumer].name));
}

bool inbox_next_expired(struct db *db, int64_t steady_ms, struct inbox_row *row, struct err *e) {
    struct query q =
        QUERY(db, SELECT_ROW " WHERE state = 'running' AND due_steady <= ?", INT(steady_ms));
    return allow_missing(read_row(q, row, e), e);
}

bool inbox_find_open(struct db *db, int64_t version_key, consumer_set of, struct inbox_row *row,
                     struct err *e) {
    return read_row(QUERY(db,
                          SELECT_ROW " WHERE i.version_key = ? AND " IS_OPEN
                                     " AND " IS_FOR_CONSUMERS " ORDER BY i.key",
                          INT(version_key), names_of(db, of)),
                    row, e);
}

bool inbox_find_dead(struct db *db, int64_t version_key, consumer_set of, struct inbox_row *row,
                     struct err *e) {
    return read_row(QUERY(db,
                          SELECT_ROW
                          " WHERE i.version_key = ? AND state = 'dead' AND " IS_FOR_CONSUMERS
                          " ORDER BY i.key DESC",
                          INT(version_key), names_of(db, of)),
                    row, e);
}

bool inbox_save(struct db *db, const struct inbox_row *row, enum inbox_state state, int64_t for_ms,
                struct err *e) {
    static const char *const names[] = {"ready", "delayed", "running", "done", "dead"};
    bool is_timed = state == INBOX_DELAYED || state == INBOX_RUNNING;
    return RUN(db, e,
               "UPDATE inbox SET opened_ms = iif(state = 'dead', ?, opened_ms), state = ?,"
               " due_steady = ?, attempt_key = ?, attempts = ?, interruptions = ? WHERE key = ?",
               NOW(db), TEXT(names[state]), INT_IF(is_timed, db_steady_ms(db) + for_ms),
               INT_IF(state == INBOX_RUNNING, row->attempt_key), INT(row->attempts),
               INT(row->interruptions), INT(row->key));
}

bool inbox_renew(struct db *db, const struct inbox_row *row, int64_t lease_ms, struct err *e) {
    return RUN(db, e,
               "UPDATE inbox SET due_steady = ?1 + ?2"
               " WHERE key = ?3 AND attempt_key = ?4 AND due_steady > ?1",
               STEADY(db), INT(lease_ms), INT(row->key), INT(row->attempt_key));
}

bool inbox_wake_due(struct db *db, struct err *e) {
    return RUN(db, e,
               "UPDATE inbox SET state = 'ready', due_steady = NULL"
               " WHERE state = 'delayed' AND due_steady <= ?",
               STEADY(db));
}

bool inbox_time_to_next(struct db *db, int64_t *wait_ms, struct err *e) {
    return query_int(
        QUERY(db,
              "SELECT coalesce(max(min(due) - ?, 0), -1) FROM ("
              " SELECT min(due_steady) due FROM inbox WHERE state = 'delayed' UNION ALL"
              " SELECT min(due_steady) FROM inbox WHERE state = 'running')",
              STEADY(db)),
        wait_ms, e);
}

bool inbox_has_work_for_photo(struct db *db, int64_t photo_key, consumer_set of, bool *has_work,
                              struct err *e) {
    return query_exists(QUERY(db,
                              "SELECT 1 FROM versions v CROSS JOIN inbox ON version_key = v.key"
                              " WHERE photo_key = ? AND " IS_OPEN " AND " IS_FOR_CONSUMERS,
                              INT(photo_key), names_of(db, of)),
                        has_work, e);
}

bool inbox_list_jobless(struct db *db, consumer_set of, struct version_list *list, struct err *e) {
    return read_versions(QUERY(db,
                               SELECT_VERSION
                               " WHERE " IS_UNFINISHED " AND v.status IN ('scanning', 'scanned')"
                               " AND NOT EXISTS (SELECT 1 FROM inbox WHERE version_key = v.key"
                               "                 AND " IS_OPEN " AND " IS_FOR_CONSUMERS ")",
                               names_of(db, of)),
                         list, e);
}

bool inbox_is_busy(struct db *db, const char *lane, bool *is_busy, struct err *e) {
    return query_exists(
        QUERY(db,
              "SELECT 1 FROM inbox WHERE state = 'ready' AND lane = ?1 AND is_background = 0"
              " UNION ALL"
              " SELECT 1 FROM inbox WHERE state = 'running' AND lane = ?1 AND is_background = 0",
              TEXT(lane)),
        is_busy, e);
}

bool inbox_measure(struct db *db, const char *lane, struct lane_depth *depth, struct err *e) {
    /* Each state has a partial index of its own, and so a branch of its own here. */
    struct query q = QUERY(
        db,
        "SELECT sum(state = 'ready'), sum(state = 'delayed'), sum(state = 'running'),"
        " min(opened_ms)"
        " FROM (SELECT state, opened_ms FROM inbox WHERE state = 'ready' AND lane = ?1"
        " UNION ALL SELECT state, opened_ms FROM inbox WHERE state = 'delayed' AND lane = ?1"
        " UNION ALL SELECT state, opened_ms FROM inbox WHERE state = 'running' AND lane = ?1)",
        TEXT(lane));
    if (query_next(&q)) {
        depth->ready = col_int(&q);
        depth->delayed = col_int(&q);
        depth->running = col_int(&q);
        depth->oldest_ms = col_int(&q);
    }
    return query_close(&q, e);
}
