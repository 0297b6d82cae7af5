#include "store/accounts/issues.h"

#include "store/db/query.h"

#define ISSUE_JSON \
    "json_object('id', id, 'title', title, 'description', description, 'status', status," \
    " 'photoId', photo_id, 'reporter', (SELECT name FROM users WHERE key = owner_key)," \
    " 'replies', (SELECT json_group_array(json_object('author', author, 'text', text," \
    "   'createdAt', rfc3339(r.created_ms))) FROM issue_replies r WHERE issue_key = issues.key)," \
    " 'createdAt', rfc3339(created_ms), 'updatedAt', rfc3339(updated_ms)) FROM issues"
#define NO_SUCH_ISSUE "There is no issue with that id."
#define IS_VISIBLE " WHERE (?1 < 0 OR owner_key = ?1)"

bool issues_insert(struct db *db, const struct issue *issue, struct err *e) {
    return RUN(db, e,
               "INSERT INTO issues (created_ms, updated_ms, status, id, owner_key, title,"
               " description, photo_id)"
               " VALUES (?1, ?1, 'open', ?, ?, ?, ?, ?)",
               NOW(db), TEXT(issue->id), INT(issue->owner_key), TEXT(issue->title),
               TEXT(issue->description), TEXT(issue->photo_id));
}

bool issues_find(struct db *db, const char *id, int64_t owner_key, struct issue *issue,
                 struct err *e) {
    *issue = (struct issue){.id = id};
    struct query q = QUERY(db,
                           "SELECT owner_key, title,"
                           " (SELECT count(*) FROM issue_replies WHERE issue_key = issues.key)"
                           " FROM issues" IS_VISIBLE " AND id = ?2",
                           INT(owner_key), TEXT(id));
    if (query_next(&q)) {
        issue->owner_key = col_int(&q);
        issue->title = col_text(&q);
        issue->reply_count = col_int(&q);
    }
    return query_close_one(&q, NO_SUCH_ISSUE, e);
}

bool issues_add_reply(struct db *db, const char *id, const char *text, struct err *e) {
    return RUN(db, e,
               "INSERT INTO issue_replies (issue_key, author, text, created_ms)"
               " SELECT key, ?, ?, ? FROM issues WHERE id = ?",
               TEXT(db_cause(db)->actor_name), TEXT(text), NOW(db), TEXT(id)) &&
           RUN(db, e, "UPDATE issues SET updated_ms = ? WHERE id = ?", NOW(db), TEXT(id));
}

bool issues_count_open(struct db *db, int64_t owner_key, int64_t *count, struct err *e) {
    return query_int(QUERY(db,
                           "SELECT count(*) FROM issues WHERE owner_key = ? AND status = 'open'",
                           INT(owner_key)),
                     count, e);
}

bool issues_set_status(struct db *db, const char *id, int64_t owner_key, const char *status,
                       bool *has_changed, struct err *e) {
    return query_exists(QUERY(db,
                              "UPDATE issues SET status = ?3, updated_ms = ?4" IS_VISIBLE
                              " AND id = ?2 AND status != ?3 RETURNING 1",
                              INT(owner_key), TEXT(id), TEXT(status), NOW(db)),
                        has_changed, e);
}

bool issues_to_json(struct db *db, const char *id, int64_t owner_key, json_t **json,
                    struct err *e) {
    return query_json(
        QUERY(db, "SELECT " ISSUE_JSON IS_VISIBLE " AND id = ?2", INT(owner_key), TEXT(id)),
        NO_SUCH_ISSUE, json, e);
}

bool issues_list(struct db *db, int64_t owner_key, const char *status, struct page *page,
                 struct err *e) {
    return query_page(QUERY(db,
                            "SELECT key, " ISSUE_JSON IS_VISIBLE
                            " AND key < ?2 AND coalesce(status = ?3, true) ORDER BY key DESC",
                            INT(owner_key), INT(page->cursor ? page->cursor : INT64_MAX),
                            TEXT(status)),
                      page, e);
}
