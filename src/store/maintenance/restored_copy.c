#include "store/maintenance/restored_copy.h"

#include "base/id.h"
#include "base/text.h"
#include "store/accounts/audit.h"
#include "store/db/connection.h"
#include "store/db/meta.h"
#include "store/db/query.h"
#include "store/maintenance/backup_places.h"
#include "store/maintenance/lineage.h"
#include "store/sharing/guests.h"

bool restored_copy_list_access(struct db *snapshot, json_t **grants, struct err *e) {
    return query_json(
        QUERY(snapshot, "SELECT json_group_array(json_object('kind', kind, 'id', id, 'name', name,"
                        " 'owner', (SELECT u.name FROM users u WHERE u.key = user_key))) FROM ("
                        " SELECT 'link' AS kind, id, owner_key AS user_key, coalesce(title,"
                        "   (SELECT a.title FROM albums a WHERE a.key = s.album_key),"
                        "   (SELECT filename FROM versions v WHERE v.photo_key = s.photo_key"
                        "    ORDER BY number DESC)) AS name FROM shares s"
                        " UNION ALL SELECT 'token', id, user_key, name FROM tokens)"),
        "", grants, e);
}

bool restored_copy_was_revoked(struct db *snapshot, struct db *later, const char *id,
                               bool *was_revoked, struct err *e) {
    const char *user_id = NULL;
    const char *album_id = NULL;
    const char *photo_id = NULL;
    struct query q = QUERY(snapshot,
                           "SELECT (SELECT id FROM users WHERE key = s.owner_key),"
                           " (SELECT id FROM albums WHERE key = s.album_key),"
                           " (SELECT id FROM photos WHERE key = s.photo_key)"
                           " FROM shares s WHERE s.id = ?1 UNION ALL"
                           " SELECT (SELECT id FROM users WHERE key = t.user_key), NULL, NULL"
                           " FROM tokens t WHERE t.id = ?1",
                           TEXT(id));
    if (query_next(&q)) {
        user_id = col_text(&q);
        album_id = col_text(&q);
        photo_id = col_text(&q);
    }
    return query_close(&q, e) &&
           query_exists(QUERY(later,
                              "SELECT 1 FROM users WHERE id = ?2"
                              " AND NOT EXISTS (SELECT 1 FROM shares WHERE id = ?1)"
                              " AND NOT EXISTS (SELECT 1 FROM tokens WHERE id = ?1)"
                              " AND (?3 IS NULL OR EXISTS (SELECT 1 FROM albums WHERE id = ?3))"
                              " AND (?4 IS NULL OR EXISTS (SELECT 1 FROM photos WHERE id = ?4))",
                              TEXT(id), TEXT(user_id), TEXT(album_id), TEXT(photo_id)),
                        was_revoked, e);
}

static bool revoke(struct db *db, const json_t *grant, struct err *e) {
    const char *id = json_string_value(json_object_get(grant, "id"));
    const char *kind = json_string_value(json_object_get(grant, "kind"));
    const char *action = text_equal(kind, "link") ? "share.revoke" : "token.revoke";
    return guests_expire_uploads_of_link(db, id, e) &&
           RUN(db, e, "DELETE FROM shares WHERE id = ?", TEXT(id)) &&
           RUN(db, e, "DELETE FROM tokens WHERE id = ?", TEXT(id)) &&
           audit_insert(db, action, id, "by the restore", e);
}

/* The copy has the schema of the release that made it, which may be from before a table. */
static bool has_table(struct db *db, const char *name, bool *has, struct err *e) {
    return query_exists(QUERY(db, "SELECT 1 FROM pragma_table_list(?)", TEXT(name)), has, e);
}

/* An invitation that was used after the snapshot would work again. */
static bool delete_secrets(struct db *db, struct err *e) {
    bool has = false;
    return has_table(db, "secrets", &has, e) && (!has || RUN(db, e, "DELETE FROM secrets"));
}

/* No backup holds the files of chunks, so the apps must send them again. */
static bool delete_chunks(struct db *db, struct err *e) {
    bool has = false;
    return has_table(db, "chunks", &has, e) && (!has || RUN(db, e, "DELETE FROM chunks"));
}

/* The history must branch first. A position in it is the length of the audit trail, to which the
 * later steps add rows. */
static bool apply_restore(struct db *db, const struct restored_copy *changes, struct err *e) {
    bool ok = lineage_branch(db, e) && meta_set(db, "restored_ms", db_now_ms(db), e) &&
              RUN(db, e, "DELETE FROM sessions") && delete_secrets(db, e) && delete_chunks(db, e) &&
              audit_insert(db, "library.restore", changes->snapshot_name, NULL, e);
    for (const struct restored_place *place = changes->places; ok && place->path; place++) {
        ok = backup_places_save(db, place->path, place->mount_point, e);
    }
    for (size_t i = 0; ok && i < json_array_size(changes->revoked); i++) {
        ok = revoke(db, json_array_get(changes->revoked, i), e);
    }
    return ok;
}

bool restored_copy_prepare(const char *path, const struct restored_copy *changes, struct err *e) {
    struct db *db = db_open(path, true, e);
    if (!db) return false;
    struct arena arena = {0};
    struct cause cause = {.actor_name = "(command line)", .correlation_id = id_new(&arena)};
    db_act_for(db, &arena, &cause);
    db_read_clocks(db);

    /* Only the database's own file is moved into place, so its log must be empty by then. */
    bool ok = RUN(db, e, "BEGIN IMMEDIATE") && apply_restore(db, changes, e) &&
              RUN(db, e, "COMMIT") && RUN(db, e, "PRAGMA wal_checkpoint(TRUNCATE)");
    db_close(db);
    arena_release(&arena);
    return ok;
}
