#include "store/companions.h"

#include "store/version_row.h"

#define COMPANIONS_MAX 32
#define OF_PICTURE \
    " FROM photos p CROSS JOIN versions v ON v.photo_key = p.key AND v.number = p.current_number" \
    " WHERE p.parent_key = ?1 AND p.role = 'companion' AND v.status != 'rejected'"
#define NOT_TRASHED_ALONE \
    " AND (p.deleted_ms IS NULL OR (SELECT deleted_ms FROM photos WHERE key = ?1) NOT NULL)"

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
        QUERY(db, "SELECT " VERSION_COLUMNS OF_PICTURE NOT_TRASHED_ALONE " ORDER BY p.key DESC",
              INT(picture_key));
    while (list->count < list->most && query_next(&q)) {
        struct version *v = &list->items[list->count];
        col_version(&q, v);
        list->count += !has_name(list->items, list->count, v->filename);
    }
    return query_close(&q, e);
}

bool companions_measure_family(struct db *db, int64_t picture_key, int64_t user_key,
                               int64_t *size_bytes, struct err *e) {
    return query_int(QUERY(db,
                           "SELECT sum(file.size_bytes) FROM photos kin JOIN versions file"
                           " ON file.photo_key = kin.key AND file.number = kin.current_number"
                           " WHERE kin.key = ?1 OR (kin.parent_key = ?1 AND +kin.owner_key = ?2"
                           " AND +kin.key = (SELECT max(p.key)" OF_PICTURE NOT_TRASHED_ALONE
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

bool companions_has_joined(struct db *db, int64_t version_key, bool *has, struct err *e) {
    return query_exists(QUERY(db, "SELECT 1 FROM history WHERE version_key = ? AND what = ?",
                              INT(version_key), TEXT(COMPANION_JOINED)),
                        has, e);
}

bool companions_free(struct db *db, int64_t picture_key, struct err *e) {
    return RUN(db, e,
               "UPDATE photos SET parent_key = NULL, role = NULL, updated_ms = ?"
               " WHERE parent_key = ? AND role = 'companion'",
               NOW(db), INT(picture_key));
}

bool companions_forget_failure(struct db *db, const char *photo_id, struct err *e) {
    return RUN(db, e, "DELETE FROM notifications WHERE photo_id = ? AND kind = 'upload_failed'",
               TEXT(photo_id));
}
