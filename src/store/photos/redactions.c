#include "store/photos/redactions.h"

#include "store/db/query.h"

bool veils_replace(struct db *db, const struct version *v, struct veil veil, struct err *e) {
    if (!veil_is_sound(veil, v->size_bytes))
        return RUN(db, e, "DELETE FROM veils WHERE version_key = ?", INT(v->key));
    return RUN(db, e, "INSERT OR REPLACE INTO veils VALUES (?, ?)", INT(v->key),
               BLOB(veil.bytes, (int64_t)veil.size));
}

bool veils_find(struct db *db, const struct version *v, struct veil *veil, struct err *e) {
    struct query q =
        QUERY(db, "SELECT length(veil), veil FROM veils WHERE version_key = ?", INT(v->key));
    *veil = (struct veil){0};
    if (query_next(&q)) {
        size_t size = (size_t)col_int(&q);
        uint8_t *bytes = arena_new(db_arena(db), size);
        struct veil found = {bytes, col_blob(&q, bytes, size)};
        if (veil_is_sound(found, v->size_bytes)) *veil = found;
    }
    return query_close(&q, e);
}
