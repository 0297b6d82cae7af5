#include "store/photos/exports.h"

#include "store/photos/version_row.h"

bool exports_list_after(struct db *db, int64_t owner_key, int64_t photo_key,
                        struct version_list *list, struct err *e) {
    struct query q = QUERY(db,
                           "SELECT " VERSION_COLUMNS " FROM photos p CROSS JOIN versions v"
                           " ON v.photo_key = p.key AND v.number = p.current_number"
                           " WHERE p.key > ? AND +p.owner_key = ? AND p.shelf = 0"
                           " AND v.status IN ('scanning', 'scanned', 'ready', 'failed', 'blocked')"
                           " ORDER BY p.key",
                           INT(photo_key), INT(owner_key));
    return read_versions(q, list, e);
}

#define ALBUMS_OF_PHOTO \
    " FROM albums WHERE key IN (SELECT album_key FROM album_photos WHERE photo_key IN (SELECT ?1" \
    " UNION ALL SELECT key FROM photos WHERE parent_key = ?1 AND role = 'copy'))"

bool exports_albums_of(struct db *db, int64_t photo_key, json_t **titles, struct err *e) {
    return query_json(QUERY(db, "SELECT json_group_array(title)" ALBUMS_OF_PHOTO, INT(photo_key)),
                      "", titles, e);
}

bool exports_album_details_of(struct db *db, int64_t photo_key, json_t **details, struct err *e) {
    return query_json(
        QUERY(db,
              "SELECT json_group_object(title, json_object('description', description,"
              " 'order', sort_order))" ALBUMS_OF_PHOTO
              " AND (description NOT NULL OR sort_order != 'newest')",
              INT(photo_key)),
        "", details, e);
}

bool exports_count_in_trash(struct db *db, int64_t owner_key, int64_t *count, struct err *e) {
    return query_int(QUERY(db,
                           "SELECT count(*) FROM photos p CROSS JOIN versions v"
                           " ON v.photo_key = p.key WHERE p.owner_key = ? AND p.shelf > 0"
                           " AND p.deleted_ms NOT NULL AND v.storage_key NOT NULL",
                           INT(owner_key)),
                     count, e);
}
