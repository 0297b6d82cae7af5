#include "store/meta.h"

#include "store/query.h"

bool meta_get(struct db *db, const char *name, int64_t *value, struct err *e) {
    return query_int(QUERY(db, "SELECT value FROM meta WHERE name = ?", TEXT(name)), value, e);
}

bool meta_set(struct db *db, const char *name, int64_t value, struct err *e) {
    return RUN(db, e,
               "INSERT INTO meta VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2"
               " WHERE value != ?2",
               TEXT(name), INT(value));
}
