#include "store/accounts/audit.h"

#include "store/db/query.h"
#include "store/maintenance/names.h"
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
    const char *about = NULL;
    if (!names_find(db, subject, &about, e) || !audit_insert(db, action, subject, reason, e))
        return false;
    if (about &&
        !RUN(db, e, "UPDATE audit SET about = ? WHERE key = last_insert_rowid()", TEXT(about))) {
        return false;
    }
    return changes_note_for_admins(db, EVENT_AUDIT_CHANGED, e);
}

/* An entry keeps the names of its time, and gets today's if it has none. Its id is taken out once
 * the subject is gone, so that no page links to it. */
static bool complete_names(struct db *db, json_t *entry, struct err *e) {
    json_t *kept = json_object_get(entry, "about");
    const char *subject = json_string_value(json_object_get(entry, "subject"));
    if (json_is_null(kept)) return names_add(db, entry, subject, e);

    const char *today = NULL;
    if (!names_find(db, json_string_value(json_object_get(kept, "id")), &today, e)) return false;
    if (!today) json_object_set_new(kept, "id", json_null());
    return true;
}

bool audit_list(struct db *db, struct page *page, struct err *e) {
    if (!query_page(QUERY(db,
                          "SELECT key, json_object('at', rfc3339(at_ms), 'actor', actor,"
                          " 'action', action, 'subject', subject, 'about', json(about),"
                          " 'reason', reason, 'correlationId', correlation_id)"
                          " FROM audit WHERE key < ? ORDER BY key DESC",
                          INT(page->cursor ? page->cursor : INT64_MAX)),
                    page, e)) {
        return false;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(page->items); i++)
        ok = complete_names(db, json_array_get(page->items, i), e);
    if (!ok) json_decref(page->items);
    return ok;
}
