#include "store/db/meta.h"

#include "store/db/query.h"

bool meta_get(struct db *db, const char *name, int64_t *value, struct err *e) {
    return query_int(QUERY(db, "SELECT value FROM meta WHERE name = ?", TEXT(name)), value, e);
}

bool meta_set(struct db *db, const char *name, int64_t value, struct err *e) {
    return RUN(db, e,
               "INSERT INTO meta VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2"
               " WHERE value != ?2",
               TEXT(name), INT(value));
}

bool meta_get_text(struct db *db, const char *name, const char **value, struct err *e) {
    struct query q = QUERY(db, "SELECT value FROM meta WHERE name = ?", TEXT(name));
    if (query_next(&q)) *value = col_text(&q);
    return query_close_one(&q, "the library has no such value", e);
}

bool meta_set_text(struct db *db, const char *name, const char *value, struct err *e) {
    return RUN(db, e, "INSERT OR REPLACE INTO meta VALUES (?, ?)", TEXT(name), TEXT(value));
}

bool meta_set_text_once(struct db *db, const char *name, const char *value, struct err *e) {
    return RUN(db, e, "INSERT INTO meta VALUES (?, ?) ON CONFLICT DO NOTHING", TEXT(name),
               TEXT(value));
}
