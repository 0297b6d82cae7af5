#include "store/maintenance/restores.h"

#include "store/db/query.h"

bool restores_renumber(struct db *db, struct version *v, int64_t number, struct err *e) {
    v->number = number;
    return RUN(db, e, "UPDATE versions SET number = ? WHERE key = ?", INT(number), INT(v->key));
}

bool restores_backdate_photo(struct db *db, struct version *v, int64_t created_ms, struct err *e) {
    v->photo.current_number = v->number;
    v->photo.created_ms = created_ms;
    if (v->number == 1) v->created_ms = created_ms;
    return RUN(db, e, "UPDATE versions SET created_ms = ? WHERE key = ?", INT(v->created_ms),
               INT(v->key)) &&
           RUN(db, e, "UPDATE photos SET current_number = ?, created_ms = ? WHERE key = ?",
               INT(v->number), INT(created_ms), INT(v->photo.key));
}

bool restores_find_companion(struct db *db, const char *parent_id, const char *sha256, int64_t *key,
                             struct err *e) {
    return query_key(QUERY(db,
                           "SELECT p.key FROM photos p CROSS JOIN versions v"
                           " ON v.photo_key = p.key AND v.number = p.current_number"
                           " WHERE p.parent_key = (SELECT key FROM photos WHERE id = ?)"
                           " AND p.role = 'companion' AND v.sha256 = ? AND v.storage_key NOT NULL",
                           TEXT(parent_id), TEXT(sha256)),
                     "There is no such companion.", key, e);
}

bool restores_find_album(struct db *db, const char *id, struct album *album, struct err *e) {
    int64_t owner_key = 0;
    *album = (struct album){0};
    struct query q = QUERY(db, "SELECT owner_key FROM albums WHERE id = ?", TEXT(id));
    return query_key(q, "There is no such album.", &owner_key, e) &&
           albums_find(db, id, owner_key, album, e);
}

bool restores_set_album_id(struct db *db, struct album *album, const char *id, struct err *e) {
    album->id = id;
    return RUN(db, e, "UPDATE albums SET id = ? WHERE key = ?", TEXT(id), INT(album->key));
}

bool restores_album_has(struct db *db, int64_t album_key, int64_t photo_key, bool *has,
                        struct err *e) {
    return query_exists(QUERY(db,
                              "SELECT 1 FROM album_photos WHERE photo_key = ? AND album_key = ?",
                              INT(photo_key), INT(album_key)),
                        has, e);
}
