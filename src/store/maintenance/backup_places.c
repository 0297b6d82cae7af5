#include "store/maintenance/backup_places.h"

#include "store/db/meta.h"
#include "store/db/query.h"

/* The places are rows of `meta`, because `restore` adds one to a database of any schema. */
#define PREFIX "backup_place:"

bool backup_places_save(struct db *db, const char *path, const char *mount_point, struct err *e) {
    return RUN(db, e, "INSERT OR REPLACE INTO meta VALUES ('" PREFIX "' || ?, coalesce(?, ''))",
               TEXT(path), TEXT(mount_point));
}

bool backup_places_are_unknown(struct db *db, bool *are_unknown, struct err *e) {
    int64_t succeeded_ms = 0;
    int64_t are_known = 0;
    bool ok = meta_get(db, "backup_succeeded_ms", &succeeded_ms, e) &&
              meta_get(db, "backup_places_known", &are_known, e);
    *are_unknown = succeeded_ms && !are_known;
    return ok;
}

bool backup_places_mark_known(struct db *db, struct err *e) {
    return meta_set(db, "backup_places_known", true, e);
}

bool backup_places_list(struct db *db, json_t **places, struct err *e) {
    return query_json(QUERY(db, "SELECT json_group_array(json_object("
                                " 'path', substr(name, length('" PREFIX "') + 1),"
                                " 'mountPoint', nullif(value, '')))"
                                " FROM meta WHERE name GLOB '" PREFIX "*'"),
                      "", places, e);
}
