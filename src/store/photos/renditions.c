#include "store/photos/renditions.h"

#include "store/db/query.h"

static bool insert(struct db *db, const struct version *v, enum variant variant,
                   const struct blob *r, struct err *e) {
    return RUN(db, e, "INSERT INTO renditions VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
               INT(v->key), INT(v->revision), TEXT(variant_names[variant]), TEXT(r->key),
               TEXT(r->sha256), INT(r->size_bytes)) &&
           /* A newer encoder may have replaced the file with other bytes. */
           RUN(db, e,
               "UPDATE renditions SET sha256 = ?1, size_bytes = ?2"
               " WHERE storage_key = ?3 AND sha256 != ?1",
               TEXT(r->sha256), INT(r->size_bytes), TEXT(r->key));
}

bool renditions_replace(struct db *db, const struct version *v,
                        const struct blob renditions[VARIANT_COUNT], struct err *e) {
    for (enum variant variant = 0; variant < VARIANT_COUNT; variant++) {
        if (!insert(db, v, variant, &renditions[variant], e)) return false;
    }
    return renditions_drop_obsolete(db, v, e);
}

bool renditions_has_obsolete(struct db *db, const struct version *v, bool *has, struct err *e) {
    return query_exists(QUERY(db,
                              "SELECT 1 FROM renditions WHERE version_key = ? AND revision != ?",
                              INT(v->key), INT(v->revision)),
                        has, e);
}

bool renditions_drop_obsolete(struct db *db, const struct version *v, struct err *e) {
    return RUN(db, e, "DELETE FROM renditions WHERE version_key = ? AND revision != ?", INT(v->key),
               INT(v->revision));
}

bool renditions_find(struct db *db, const struct version *v, enum variant variant,
                     struct blob *rendition, struct err *e) {
    struct query q = QUERY(db,
                           "SELECT storage_key, sha256, size_bytes FROM renditions"
                           " WHERE version_key = ? AND revision = ? AND variant = ?",
                           INT(v->key), INT(v->revision), TEXT(variant_names[variant]));
    if (query_next(&q)) {
        rendition->key = col_text(&q);
        rendition->sha256 = col_text(&q);
        rendition->size_bytes = col_int(&q);
    }
    return query_close_one(&q, "This photo has no thumbnails.", e);
}
