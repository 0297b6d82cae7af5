#include "store/photos/derived_files.h"

#include "store/db/query.h"

#define OBSOLETE_THUMBNAILS \
    " FROM renditions WHERE version_key = ? AND revision != ? AND variant IN ('s', 'm', 'l')"

bool derived_files_find(struct db *db, const struct version *v, struct recipe recipe,
                        struct blob *file, struct err *e) {
    struct query q =
        QUERY(db,
              "SELECT storage_key, sha256, size_bytes FROM renditions"
              " WHERE version_key = ? AND revision = ? AND variant = ? AND rotation = ?",
              INT(v->key), INT(recipe.revision), TEXT(recipe.kind), INT(recipe.rotation));
    if (query_next(&q)) {
        file->key = col_text(&q);
        file->sha256 = col_text(&q);
        file->size_bytes = col_int(&q);
    }
    return query_close_one(&q, "This photo has no thumbnails.", e);
}

/* A newer encoder may have replaced a shared file with other bytes, so all its rows are updated. */
bool derived_files_replace(struct db *db, const struct version *v, struct recipe recipe,
                           struct blob file, struct err *e) {
    return RUN(db, e,
               "DELETE FROM renditions WHERE version_key = ? AND variant = ?"
               " AND (revision, rotation) != (?, ?)",
               INT(v->key), TEXT(recipe.kind), INT(recipe.revision), INT(recipe.rotation)) &&
           RUN(db, e, "INSERT INTO renditions VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
               INT(v->key), INT(recipe.revision), TEXT(recipe.kind), INT(recipe.rotation),
               TEXT(file.key), TEXT(file.sha256), INT(file.size_bytes)) &&
           RUN(db, e,
               "UPDATE renditions SET sha256 = ?1, size_bytes = ?2"
               " WHERE storage_key = ?3 AND sha256 != ?1",
               TEXT(file.sha256), INT(file.size_bytes), TEXT(file.key));
}

bool derived_files_drop_all(struct db *db, const struct version *v, struct err *e) {
    return RUN(db, e, "DELETE FROM renditions WHERE version_key = ?", INT(v->key));
}

bool thumbnails_has_obsolete(struct db *db, const struct version *v, bool *has, struct err *e) {
    return query_exists(QUERY(db, "SELECT 1" OBSOLETE_THUMBNAILS, INT(v->key), INT(v->revision)),
                        has, e);
}

bool thumbnails_drop_obsolete(struct db *db, const struct version *v, struct err *e) {
    return RUN(db, e, "DELETE" OBSOLETE_THUMBNAILS, INT(v->key), INT(v->revision));
}
