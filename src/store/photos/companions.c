#include "store/photos/companions.h"

#include "store/photos/version_row.h"

#define COMPANIONS_MAX 32
#define OF_PICTURE \
    " FROM photos p CROSS JOIN versions v ON v.photo_key = p.key AND v.number = p.current_number" \
    " WHERE p.parent_key = ?1 AND p.role = 'companion' AND v.status != 'rejected'"

static bool has_name(const struct version *items, size_t count, const char *filename) {
    while (count > 0 && !text_equal(items[count - 1].filename, filename)) count--;
    return count > 0;
}

bool companions_list(struct db *db, int64_t picture_key, struct version_list *list, struct err *e) {
    int64_t count = 0;
    if (!query_int(QUERY(db, "SELECT count(*) FROM photos WHERE parent_key = ?", INT(picture_key)),
                   &count, e))
        return false;
    *list = (struct version_list){.most = (size_t)SMALLER(count, COMPANIONS_MAX)};
    if (count == 0) return true;

    list->items = ARENA_ARRAY(db_arena(db), struct version, list->most);
    struct query q =
        QUERY(db, "SELECT " VERSION_COLUMNS OF_PICTURE " ORDER BY " LAST_RECEIVED_FIRST,
              INT(picture_key));
    while (list->count < list->most && query_next(&q)) {
        struct version *v = &list->items[list->count];
        col_version(&q, v);
        list->count += !has_name(list->items, list->count, v->filename);
    }
    return query_close(&q, e);
}

bool companions_measure_stack(struct db *db, int64_t picture_key, int64_t user_key,
                              int64_t *size_bytes, struct err *e) {
    return query_int(
        QUERY(db,
              "SELECT sum(file.size_bytes) FROM photos member JOIN versions file"
              " ON file.photo_key = member.key AND file.number = member.current_number"
              " WHERE member.key = ?1 OR (member.parent_key = ?1 AND +member.owner_key = ?2"
              " AND +member.key = (SELECT max(p.key)" OF_PICTURE
              " AND v.filename IS file.filename))",
              INT(picture_key), INT(user_key)),
        size_bytes, e);
}

bool companions_has_name(struct db *db, int64_t picture_key, const char *filename, bool *has,
                         struct err *e) {
    return query_exists(
        QUERY(db, "SELECT 1" OF_PICTURE " AND v.filename = ?2", INT(picture_key), TEXT(filename)),
        has, e);
}

bool companions_has_video(struct db *db, int64_t picture_key, bool *has, struct err *e) {
    return query_exists(
        QUERY(db, "SELECT 1" OF_PICTURE " AND v.content_type GLOB 'video/*'", INT(picture_key)),
        has, e);
}

bool companions_mark_uploaded_to(struct db *db, int64_t photo_key, int64_t album_key,
                                 struct err *e) {
    return RUN(db, e, "INSERT OR IGNORE INTO import_marks VALUES (?, 'uploaded to ' || ?)",
               INT(photo_key), INT(album_key));
}

#define WAS_EDITED_BY_OWNER \
    "EXISTS (SELECT 1 FROM versions v CROSS JOIN history ON version_key = v.key" \
    " WHERE photo_key = ?1 AND what = 'edited'" \
    " AND actor = (SELECT name FROM users WHERE key = p.owner_key))"
#define WAS_FILED_WITH_PICTURE \
    "(EXISTS (SELECT 1 FROM import_albums i CROSS JOIN import_marks m ON fact = 'album ' || title" \
    " WHERE i.album_key = a.album_key AND m.photo_key = ?1)" \
    " OR EXISTS (SELECT 1 FROM import_marks" \
    " WHERE photo_key = ?1 AND fact = 'uploaded to ' || a.album_key))" \
    " AND EXISTS (SELECT 1 FROM album_photos WHERE photo_key = ?2 AND album_key = a.album_key)"

bool companions_is_in_use(struct db *db, int64_t photo_key, int64_t picture_key, bool *is_in_use,
                          struct err *e) {
    return query_exists(
        QUERY(db,
              "SELECT 1 FROM photos p LEFT JOIN photos picture ON picture.key = ?2"
              " WHERE p.key = ?1 AND (p.guest_name NOT NULL"
              " OR EXISTS (SELECT 1 FROM versions WHERE photo_key = ?1 AND number > 1)"
              " OR EXISTS (SELECT 1 FROM photos WHERE parent_key = ?1 AND role = 'copy')"
              " OR EXISTS (SELECT 1 FROM shares WHERE photo_key = ?1)"
              " OR EXISTS (SELECT 1 FROM share_photos WHERE photo_key = ?1)"
              " OR (p.caption NOT NULL AND p.caption IS NOT picture.caption)"
              " OR coalesce(p.edited_title, p.edited_tags, p.edited_people, p.edited_rating,"
              "   p.edited_archived, p.edited_latitude, p.edited_rotation) NOT NULL"
              " OR (p.is_favourite AND picture.is_favourite IS NOT true)"
              " OR ((p.caption NOT NULL OR p.is_favourite OR p.edited_time NOT NULL)"
              "   AND " WAS_EDITED_BY_OWNER ")"
              " OR EXISTS (SELECT 1 FROM album_photos a WHERE photo_key = ?1"
              "   AND NOT (" WAS_FILED_WITH_PICTURE ")))",
              INT(photo_key), INT(picture_key)),
        is_in_use, e);
}

bool companions_was_restored(struct db *db, int64_t version_key, bool *was, struct err *e) {
    return query_exists(QUERY(db,
                              "SELECT 1 FROM history WHERE version_key = ? AND what = 'restored'",
                              INT(version_key)),
                        was, e);
}

#define UNCHECKED \
    " FROM photos p INDEXED BY photos_with_unchecked_pair WHERE pairing IN ('unchecked', " \
    "'reread')"

bool companions_has_unchecked(struct db *db, bool *has, struct err *e) {
    return query_exists(QUERY(db, "SELECT 1" UNCHECKED), has, e);
}

bool companions_next_unchecked(struct db *db, int64_t *photo_key, struct err *e) {
    return query_int(
        QUERY(db, "SELECT key" UNCHECKED " AND NOT EXISTS (SELECT 1 FROM photos"
                  " WHERE key IN (p.key, p.parent_key) AND status IN ('scanning', 'scanned'))"),
        photo_key, e);
}

bool companions_take_from_backlog(struct db *db, int64_t *photo_key, struct err *e) {
    return query_int(QUERY(db, "DELETE FROM pairing_backlog"
                               " WHERE photo_key = (SELECT min(photo_key) FROM pairing_backlog)"
                               " RETURNING photo_key"),
                     photo_key, e);
}

bool companions_free(struct db *db, int64_t picture_key, struct err *e) {
    return RUN(db, e,
               "UPDATE photos SET parent_key = NULL, role = NULL, pairing = NULL, updated_ms = ?"
               " WHERE parent_key = ? AND role = 'companion'",
               NOW(db), INT(picture_key));
}

bool companions_forget_failure(struct db *db, const char *photo_id, struct err *e) {
    return RUN(db, e, "DELETE FROM notifications WHERE photo_id = ? AND kind = 'upload_failed'",
               TEXT(photo_id));
}
