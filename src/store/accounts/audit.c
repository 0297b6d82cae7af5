#include "store/accounts/audit.h"

#include "store/db/query.h"
#include "store/queue/changes.h"

bool audit_insert(struct db *db, const char *action, const char *subject, const char *reason,
                  struct err *e) {
    const struct cause *cause = db_cause(db);
    return RUN(db, e,
               "INSERT INTO audit (at_ms, actor, action, subject, reason, correlation_id)"
               " VALUES (?, ?, ?, ?, ?, ?)",
               NOW(db), TEXT(cause->actor_name), TEXT(action), TEXT(subject), TEXT(reason),
               TEXT(cause->correlation_id));
}

bool audit_add(struct db *db, const char *action, const char *subject, const char *reason,
               struct err *e) {
    return audit_insert(db, action, subject, reason, e) &&
           changes_note_for_admins(db, EVENT_AUDIT_CHANGED, e);
}

bool audit_list(struct db *db, struct page *page, struct err *e) {
    return query_page(QUERY(db,
                            "SELECT key, json_object('at', rfc3339(at_ms), 'actor', actor,"
                            " 'action', action, 'subject', subject, 'reason', reason,"
                            " 'correlationId', correlation_id)"
                            " FROM audit WHERE key < ? ORDER BY key DESC",
                            INT(page->cursor ? page->cursor : INT64_MAX)),
                      page, e);
}
