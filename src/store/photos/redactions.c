#include "store/photos/redactions.h"

#include "store/db/query.h"

bool redactions_replace(struct db *db, const struct version *v, struct redaction redaction,
                        struct err *e) {
    if (!redaction_is_valid(redaction, v->size_bytes))
        return RUN(db, e, "DELETE FROM veils WHERE version_key = ?", INT(v->key));
    return RUN(db, e, "INSERT OR REPLACE INTO veils VALUES (?, ?)", INT(v->key),
               BLOB(redaction.bytes, (int64_t)redaction.size));
}

bool redactions_find(struct db *db, const struct version *v, struct redaction *redaction,
                     struct err *e) {
    struct query q =
        QUERY(db, "SELECT length(veil), veil FROM veils WHERE version_key = ?", INT(v->key));
    *redaction = (struct redaction){0};
    if (query_next(&q)) {
        size_t size = (size_t)col_int(&q);
        uint8_t *bytes = arena_new(db_arena(db), size);
        struct redaction found = {bytes, col_blob(&q, bytes, size)};
        if (redaction_is_valid(found, v->size_bytes)) *redaction = found;
    }
    return query_close_one(&q, "There is no such redaction.", e);
}
