#include "store/queue/cursor_tasks.h"

#include "store/db/query.h"

bool cursor_tasks_find(struct db *db, const char *name, struct task_progress *progress,
                       struct err *e) {
    *progress = (struct task_progress){0};
    struct query q = QUERY(db,
                           "SELECT key, name, revision, is_automatic, cursor, done, found, failed,"
                           " started_ms, ended_ms FROM cursor_tasks WHERE name = ?",
                           TEXT(name));
    if (query_next(&q)) {
        progress->key = col_int(&q);
        progress->name = col_text(&q);
        progress->revision = col_int(&q);
        progress->is_automatic = col_int(&q);
        progress->cursor = col_text(&q);
        progress->done = col_int(&q);
        progress->found = col_int(&q);
        progress->failed = col_int(&q);
        progress->started_ms = col_int(&q);
        progress->ended_ms = col_int(&q);
    }
    return query_close_one(&q, "That task has never run.", e);
}

bool cursor_tasks_start(struct db *db, struct task_progress *progress, struct err *e) {
    return RUN(db, e,
               "INSERT OR REPLACE INTO cursor_tasks (name, revision, is_automatic, started_ms)"
               " VALUES (?, ?, ?, ?)",
               TEXT(progress->name), INT(progress->revision), INT(progress->is_automatic),
               NOW(db)) &&
           cursor_tasks_find(db, progress->name, progress, e);
}

bool cursor_tasks_save(struct db *db, const struct task_progress *progress, struct err *e) {
    return RUN(db, e,
               "UPDATE cursor_tasks SET cursor = ?, done = ?, found = ?, failed = ?,"
               " ended_ms = nullif(?, 0) WHERE key = ?",
               TEXT(progress->cursor), INT(progress->done), INT(progress->found),
               INT(progress->failed), INT(progress->ended_ms), INT(progress->key));
}

bool cursor_tasks_forget(struct db *db, const char *name, struct err *e) {
    return RUN(db, e, "DELETE FROM cursor_tasks WHERE name = ?", TEXT(name));
}

/* Only a backfill has a revision. Its cursor is the key of a version. */
bool cursor_tasks_backfills_to_json(struct db *db, json_t **list, struct err *e) {
    return query_json(
        QUERY(db,
              "SELECT json_group_array(json_object('stage', name, 'revision', revision,"
              " 'percent', min(100, cursor * 100 / coalesce((SELECT max(key) FROM versions), 1)),"
              " 'queued', found, 'startedAt', rfc3339(started_ms)))"
              " FROM cursor_tasks WHERE name > '' AND revision > 0 AND ended_ms IS NULL"),
        "", list, e);
}
