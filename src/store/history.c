#include "store/history.h"

#include "store/query.h"

bool history_add(struct db *db, int64_t version_key, const char *what, const char *detail,
                 struct err *e) {
    const struct cause *cause = db_cause(db);
    return RUN(db, e,
               "INSERT INTO history (version_key, at_ms, what, detail, actor, correlation_id)"
               " VALUES (?, ?, ?, ?, ?, ?)",
               INT(version_key), NOW(db), TEXT(what), TEXT(detail), TEXT(cause->actor_name),
               TEXT(cause->correlation_id));
}
