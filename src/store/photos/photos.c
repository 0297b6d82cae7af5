#include "store/photos/photos.h"

#include "store/photos/dates.h"
#include "store/photos/version_row.h"
#include "store/queue/changes.h"

#define SELECT_VIEW \
    "SELECT " VERSION_COLUMNS ", n.upload_id, n.status, n.reason FROM photos p" \
    " CROSS JOIN versions v ON v.photo_key = p.key AND v.number = p.current_number" \
    " LEFT JOIN versions n ON n.key = (" \
    "   SELECT key FROM versions WHERE photo_key = p.key AND number > p.current_number" \
    "   AND status NOT IN ('cancelled', 'expired') ORDER BY number DESC)"

/* A legal hold on a photo also covers the photos stacked under it, and the one above it. */
#define IS_HELD \
    "(p.is_held OR EXISTS (SELECT 1 FROM photos WHERE parent_key = p.key AND is_held)" \
    " OR EXISTS (SELECT 1 FROM photos WHERE key = p.parent_key AND is_held))"

static bool read_view(struct query q, struct photo_view *view, struct err *e) {
    if (query_next(&q)) {
        col_version(&q, &view->current);
        view->pending.upload_id = col_text(&q);
        view->pending.status = COL_NAME(&q, status_names);
        view->pending.reason = COL_NAME(&q, reason_names);
    }
    return query_close_one(&q, NO_SUCH_PHOTO, e);
}

bool photos_find(struct db *db, const char *id, int64_t owner_key, struct photo_view *view,
                 struct err *e) {
    return read_view(QUERY(db, SELECT_VIEW " WHERE p.id = ? AND ? IN (?, p.owner_key)", TEXT(id),
                           INT(owner_key), INT(ANY_OWNER)),
                     view, e);
}

bool photos_find_key(struct db *db, int64_t key, struct photo_view *view, struct err *e) {
    return read_view(QUERY(db, SELECT_VIEW " WHERE p.key = ?", INT(key)), view, e);
}

bool photos_fail_missing(struct err *e) {
    return fail(e, ERR_NOT_FOUND, NO_SUCH_PHOTO);
}

bool photos_find_thumbnail(struct db *db, const char *id, enum variant variant,
                           struct stored_thumbnail *thumbnail, struct err *e) {
    struct query q = QUERY(
        db,
        "SELECT " VERSION_ACCESS_COLUMNS ", r.storage_key, r.sha256, r.size_bytes FROM photos p"
        " CROSS JOIN versions v ON v.photo_key = p.key AND v.number = p.current_number"
        " LEFT JOIN renditions r ON r.version_key = v.key"
        " AND r.revision = v.revision AND r.variant = ? AND r.rotation = 0 WHERE p.id = ?",
        TEXT(variant_names[variant]), TEXT(id));
    *thumbnail = (struct stored_thumbnail){0};
    if (query_next(&q)) {
        col_version_access(&q, &thumbnail->version);
        thumbnail->blob.key = col_text(&q);
        thumbnail->blob.sha256 = col_text(&q);
        thumbnail->blob.size_bytes = col_int(&q);
    }
    return query_close_one(&q, NO_SUCH_PHOTO, e);
}

bool photos_save_edits(struct db *db, struct version *v, struct err *e) {
    v->photo.updated_ms = db_now_ms(db);
    /* clang-format off */
    return dates_work_out(db, v, e) && RUN(db, e,
        "UPDATE photos SET updated_ms = ?" EDIT_COLUMNS(AS_ASSIGNMENT) DATE_COLUMNS(AS_ASSIGNMENT)
        " WHERE key = ?",
        NOW(db), EDIT_COLUMNS(AS_ARGUMENT) DATE_COLUMNS(AS_ARGUMENT) INT(v->photo.key));
    /* clang-format on */
}

bool photos_stack(struct db *db, struct photo *photo, int64_t parent_key, enum photo_role role,
                  struct err *e) {
    photo->parent_key = parent_key;
    photo->role = role;

    /* The first note reaches the picture that it leaves, and the second the one that it joins. */
    if (!changes_note_photo(db, photo->key, e) ||
        !RUN(db, e,
             "UPDATE photos SET parent_key = nullif(?, 0), role = ?, updated_ms = ?"
             " WHERE key = ?",
             INT(parent_key), TEXT(photo_role_names[role]), NOW(db), INT(photo->key)) ||
        !changes_note_photo(db, photo->key, e)) {
        return false;
    }
    if (!parent_key) return true;
    return RUN(db, e, "UPDATE photos SET parent_key = ? WHERE parent_key = ?", INT(parent_key),
               INT(photo->key));
}

bool photos_set_pairing(struct db *db, struct photo *photo, enum pairing pairing, struct err *e) {
    if (photo->pairing == pairing) return true;
    photo->pairing = pairing;
    return RUN(db, e, "UPDATE photos SET pairing = ? WHERE key = ?", TEXT(pairing_names[pairing]),
               INT(photo->key));
}

bool photos_next_stacked(struct db *db, int64_t parent_key, int64_t after_key, int64_t *key,
                         struct err *e) {
    return query_int(QUERY(db,
                           "SELECT key FROM photos WHERE parent_key = ? AND key > ? ORDER BY key",
                           INT(parent_key), INT(after_key)),
                     key, e);
}

/* Despite its name, the column deleted_steady holds a time from db_running_ms. */
bool photos_set_in_trash(struct db *db, struct photo *photo, bool in_trash, struct err *e) {
    photo->deleted_ms = in_trash ? db_now_ms(db) : 0;
    photo->deleted_running_ms = in_trash ? db_running_ms(db) : 0;
    photo->updated_ms = db_now_ms(db);
    return RUN(db, e,
               "UPDATE photos SET deleted_ms = ?, deleted_steady = ?, updated_ms = ?"
               " WHERE key IN (SELECT ?4 UNION ALL SELECT key FROM photos WHERE parent_key = ?4)",
               INT_IF(in_trash, db_now_ms(db)), INT_IF(in_trash, db_running_ms(db)), NOW(db),
               INT(photo->key));
}

bool photos_restart_trash(struct db *db, int64_t owner_key, struct err *e) {
    return RUN(db, e,
               "UPDATE photos INDEXED BY photos_in_trash SET deleted_steady = ?"
               " WHERE deleted_steady NOT NULL AND ? IN (?, owner_key)",
               INT(db_running_ms(db)), INT(owner_key), INT(ANY_OWNER));
}

bool photos_is_held(struct db *db, const struct photo *photo, bool *is_held, struct err *e) {
    return query_exists(
        QUERY(db, "SELECT 1 FROM photos p WHERE key = ? AND " IS_HELD, INT(photo->key)), is_held,
        e);
}

bool photos_count_held(struct db *db, int64_t owner_key, int64_t *count, struct err *e) {
    return query_int(
        QUERY(db,
              "SELECT count(*) FROM photos INDEXED BY photos_held WHERE owner_key = ? AND is_held",
              INT(owner_key)),
        count, e);
}

bool photos_next_overdue(struct db *db, int64_t age_ms, int64_t *key, struct err *e) {
    return query_int(QUERY(db,
                           "SELECT key FROM photos p INDEXED BY photos_in_trash"
                           " WHERE deleted_steady <= ? AND parent_key IS NULL AND NOT " IS_HELD
                           " AND NOT (SELECT is_disabled FROM users WHERE key = p.owner_key)",
                           INT(db_running_ms(db) - age_ms)),
                     key, e);
}

/* The column `shelf` says where a photo has its tile: 0 in the timeline, and 1 in the trash. */
bool photos_next_in_trash(struct db *db, int64_t owner_key, int64_t *key, struct err *e) {
    return query_int(
        QUERY(db, "SELECT key FROM photos p WHERE owner_key = ? AND shelf = 1 AND NOT " IS_HELD,
              INT(owner_key)),
        key, e);
}

bool photos_count_trash(struct db *db, int64_t owner_key, int64_t *purgeable, int64_t *held,
                        struct err *e) {
    struct query q = QUERY(
        db, "SELECT count(*), sum(" IS_HELD ") FROM photos p WHERE owner_key = ? AND shelf = 1",
        INT(owner_key));
    if (query_next(&q)) {
        int64_t all = col_int(&q);
        *held = col_int(&q);
        *purgeable = all - *held;
    }
    return query_close(&q, e);
}

bool photos_delete(struct db *db, const struct photo *photo, struct err *e) {
    return RUN(db, e,
               "INSERT INTO purged_hashes SELECT owner_key, sha256 FROM versions"
               " WHERE photo_key = ? AND sha256 NOT NULL AND storage_key NOT NULL"
               " AND reason IS NOT 'payload_missing' ON CONFLICT DO NOTHING",
               INT(photo->key)) &&
           RUN(db, e, "DELETE FROM photos WHERE key = ?", INT(photo->key));
}

bool photos_was_purged(struct db *db, int64_t owner_key, const char *sha256, bool *was_purged,
                       struct err *e) {
    return query_exists(QUERY(db, "SELECT 1 FROM purged_hashes WHERE owner_key = ? AND sha256 = ?",
                              INT(owner_key), TEXT(sha256)),
                        was_purged, e);
}

bool photos_was_deleted(struct db *db, int64_t owner_key, const char *sha256, bool *was_deleted,
                        struct err *e) {
    return query_exists(
        QUERY(db,
              "SELECT 1 FROM purged_hashes WHERE owner_key = ?1 AND sha256 = ?2"
              " UNION ALL SELECT 1 FROM versions v CROSS JOIN photos p ON p.key = v.photo_key"
              " WHERE v.sha256 = ?2 AND v.owner_key = ?1 AND p.deleted_ms NOT NULL"
              " AND v.storage_key NOT NULL",
              INT(owner_key), TEXT(sha256)),
        was_deleted, e);
}
