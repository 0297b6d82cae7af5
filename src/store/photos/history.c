#include "store/photos/history.h"

#include "store/db/query.h"

bool history_add(struct db *db, int64_t version_key, const char *what, const char *detail,
                 struct err *e) {
    const struct cause *cause = db_cause(db);
    return RUN(db, e,
               "INSERT INTO history (version_key, at_ms, what, detail, actor, correlation_id)"
               " VALUES (?, ?, ?, ?, ?, ?)",
               INT(version_key), NOW(db), TEXT(what), TEXT(detail), TEXT(cause->actor_name),
               TEXT(cause->correlation_id));
}

bool history_to_json(struct db *db, int64_t photo_key, json_t **lines, struct err *e) {
    struct page page = {.limit = HISTORY_LINES_SHOWN};
    bool ok =
        query_page(QUERY(db,
                         "SELECT * FROM (SELECT h.key, json_object('at', rfc3339(at_ms),"
                         " 'version', number, 'what', what, 'detail', h.detail, 'actor', actor,"
                         " 'correlationId', h.correlation_id)"
                         " FROM versions v CROSS JOIN history h ON version_key = v.key"
                         " WHERE photo_key = ? ORDER BY h.key DESC LIMIT ?) ORDER BY 1",
                         INT(photo_key), INT(page.limit)),
                   &page, e);
    *lines = page.items;
    return ok;
}
