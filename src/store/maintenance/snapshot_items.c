#include "store/maintenance/snapshot_items.h"

#include "store/db/query.h"

/* clang-format off */
#define IS_STORED \
    "v.storage_key NOT NULL AND v.sha256 NOT NULL AND v.status NOT IN ('uploading', 'transferred')"
#define STORED_PHOTOS \
    "photos p CROSS JOIN versions v ON v.photo_key = p.key AND v.number = p.current_number" \
    " AND " IS_STORED
#define OWNER_OF(table) "(SELECT name FROM users WHERE key = " table ".owner_key)"

#define TILES_IN_ALBUM(album_key, trash_owner) \
    "SELECT coalesce(m.parent_key, m.key) FROM album_photos ap" \
    " CROSS JOIN photos m ON m.key = ap.photo_key" \
    " WHERE ap.album_key = " album_key " AND m.role IS NOT 'companion'" \
    " AND (m.deleted_ms IS NULL OR m.owner_key = " trash_owner ")"

/* The members of a JSON object for one layer of annotations, but for the caption. */
#define ANNOTATIONS(prefix) \
    " 'title', " prefix "title, 'tags', json(labels_json(" prefix "tags))," \
    " 'people', json(labels_json(" prefix "people)), 'rating', " prefix "rating," \
    " 'archived', json(CASE " prefix "archived WHEN 1 THEN 'true' WHEN 0 THEN 'false' END)," \
    " 'place', json(iif(" prefix "latitude IS NULL, NULL," \
    "   json_object('latitude', " prefix "latitude, 'longitude', " prefix "longitude)))"

#define SELECT_PHOTOS \
    "SELECT json_group_array(json_object('id', p.id, 'filename', v.filename," \
    " 'owner', " OWNER_OF("p") ", 'date', date(p.sort_ms / 1000, 'unixepoch')," \
    " 'trashed', " JSON_BOOL("p.deleted_ms NOT NULL") ")) FROM " STORED_PHOTOS \
    " WHERE p.parent_key IS NULL"

bool snapshot_list_accounts(struct db *db, const char *user, json_t **accounts, struct err *e) {
    return query_json(QUERY(db,
        "SELECT json_group_array(json_object('name', name, 'sizeBytes', used_bytes,"
        " 'quotaBytes', quota_bytes, 'photos', (SELECT count(*) FROM " STORED_PHOTOS
        "   WHERE p.owner_key = u.key AND p.parent_key IS NULL)))"
        " FROM users u WHERE ?1 IS NULL OR name = ?1",
        TEXT(user)), "", accounts, e);
}

bool snapshot_list_albums(struct db *db, const struct snapshot_filter *filter, json_t **albums,
                          struct err *e) {
    return query_json(QUERY(db,
        "SELECT json_group_array(json_object('id', a.id, 'title', a.title,"
        " 'description', a.description, 'order', a.sort_order,"
        " 'owner', " OWNER_OF("a") ", 'coverId', (SELECT id FROM photos WHERE key = a.cover_key),"
        " 'photos', (SELECT count(*) FROM " STORED_PHOTOS
        "   WHERE p.key IN (" TILES_IN_ALBUM("a.key", "NULL") ")),"
        " 'members', json((SELECT json_group_array(json_object('name', name, 'role', role))"
        "   FROM album_members JOIN users ON users.key = user_key"
        "   WHERE album_key = a.key AND role != 'owner'))))"
        " FROM albums a"
        " WHERE (?1 IS NULL OR a.owner_key = (SELECT key FROM users WHERE name = ?1))"
        " AND (?2 IS NULL OR a.id = ?2 OR a.title = ?2 COLLATE NOCASE)",
        TEXT(filter->user), TEXT(filter->album)), "", albums, e);
}

bool snapshot_list_photos(struct db *db, const struct snapshot_filter *filter, json_t **photos,
                          struct err *e) {
    if (filter->album) {
        return query_json(QUERY(db,
            SELECT_PHOTOS " AND p.key IN (" TILES_IN_ALBUM("(SELECT key FROM albums WHERE id = ?1)",
                                                           "(SELECT key FROM users WHERE name = ?2)") ")",
            TEXT(filter->album), TEXT(filter->user)), "", photos, e);
    }
    return query_json(QUERY(db,
        SELECT_PHOTOS " AND (?1 IS NULL OR p.owner_key = (SELECT key FROM users WHERE name = ?1))"
        " AND (?2 IS NULL OR p.key IN (SELECT coalesce(m.parent_key, m.key) FROM photos m"
        "   CROSS JOIN versions w ON w.photo_key = m.key AND w.number = m.current_number"
        "   WHERE m.id = ?2 OR w.filename = ?2 COLLATE NOCASE))",
        TEXT(filter->user), TEXT(filter->photo)), "", photos, e);
}

/* A companion that was put in the trash without its picture is left there. */
bool snapshot_photo_to_json(struct db *db, const char *id, json_t **photo, struct err *e) {
    return query_json(QUERY(db,
        "SELECT json_object('id', p.id, 'owner', " OWNER_OF("p") ", 'caption', p.caption,"
        " 'takenAt', p.edited_time, 'favourite', " JSON_BOOL("p.is_favourite") ","
        " 'trashed', " JSON_BOOL("p.deleted_ms NOT NULL") ", 'createdAt', p.created_ms,"
        " 'detached', " JSON_BOOL("p.pairing IS 'detached'") ","
        " 'rotation', p.edited_rotation, 'sender', p.guest_name," ANNOTATIONS("p.edited_") ","
        " 'imported', json((SELECT json_object('caption', i.caption, 'takenAt', i.time,"
            ANNOTATIONS("i.") ") FROM imported_sidecars i WHERE i.photo_key = p.key)),"
        " 'albumIds', json((SELECT json_group_array(id) FROM albums WHERE key IN ("
        "   SELECT album_key FROM album_photos WHERE photo_key IN (SELECT p.key UNION ALL"
        "     SELECT key FROM photos WHERE parent_key = p.key AND role = 'copy')))),"
        " 'companionIds', json((SELECT json_group_array(c.id) FROM photos c"
        "   CROSS JOIN versions v ON v.photo_key = c.key AND v.number = c.current_number"
        "   WHERE c.parent_key = p.key AND c.role = 'companion' AND " IS_STORED
        "   AND (c.deleted_ms IS NULL OR p.deleted_ms NOT NULL))),"
        " 'versions', json((SELECT json_group_array(json_object('number', number,"
        "   'filename', filename, 'sha256', sha256, 'size', size_bytes, 'modifiedAt', file_time_ms,"
        "   'blocked', " JSON_BOOL("status = 'blocked'") ")) FROM ("
        "   SELECT *, number != p.current_number AS is_other FROM versions v"
        "   WHERE v.photo_key = p.key AND " IS_STORED " ORDER BY is_other, number))))"
        " FROM photos p WHERE p.id = ?",
        TEXT(id)), "the snapshot has no such photo", photo, e);
}
/* clang-format on */
