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

/* A partnership has no id of its own, so it goes by those of its two accounts. */
#define PARTNERSHIP_ID "o.id || '/' || p.id"
#define PARTNERSHIPS \
    " FROM partners CROSS JOIN users o ON o.key = owner_key CROSS JOIN users p ON p.key = " \
    "partner_key"

/* The copy has the schema of the release that made it, which may be from before a table. */
static bool has_table(struct db *db, const char *name, bool *has, struct err *e) {
    return query_exists(QUERY(db, "SELECT 1 FROM pragma_table_list(?)", TEXT(name)), has, e);
}

static bool list_links_and_tokens(struct db *snapshot, json_t **grants, struct err *e) {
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

bool restored_copy_list_access(struct db *snapshot, json_t **grants, struct err *e) {
    bool has_partners = false;
    json_t *partners = NULL;
    if (!list_links_and_tokens(snapshot, grants, e) ||
        !has_table(snapshot, "partners", &has_partners, e))
        return false;
    if (!has_partners) return true;
    if (!query_json(QUERY(snapshot, "SELECT json_group_array(json_object('kind', 'partner',"
                                    " 'id', " PARTNERSHIP_ID
                                    ", 'name', p.name, 'owner', o.name))" PARTNERSHIPS),
                    "", &partners, e)) {
        return false;
    }
    json_array_extend(*grants, partners);
    json_decref(partners);
    return true;
}

static bool was_ended(struct db *later, const char *partnership_id, bool *was, struct err *e) {
    return query_exists(
        QUERY(later,
              "SELECT 1 FROM users o, users p WHERE o.id = substr(?1, 1, instr(?1, '/') - 1)"
              " AND p.id = substr(?1, instr(?1, '/') + 1) AND NOT EXISTS"
              " (SELECT 1 FROM partners WHERE owner_key = o.key AND partner_key = p.key)",
              TEXT(partnership_id)),
        was, e);
}

static const char *field_of(const json_t *grant, const char *name) {
    return json_string_value(json_object_get(grant, name));
}

bool restored_copy_was_revoked(struct db *snapshot, struct db *later, const json_t *grant,
                               bool *was_revoked, struct err *e) {
    const char *id = field_of(grant, "id");
    if (text_equal(field_of(grant, "kind"), "partner")) return was_ended(later, id, was_revoked, e);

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
    const char *id = field_of(grant, "id");
    const char *kind = field_of(grant, "kind");
    if (text_equal(kind, "partner")) {
        return RUN(db, e,
                   "DELETE FROM partners WHERE owner_key = (SELECT key FROM users WHERE name = ?)"
                   " AND partner_key = (SELECT key FROM users WHERE name = ?)",
                   TEXT(field_of(grant, "owner")), TEXT(field_of(grant, "name"))) &&
               audit_insert(db, "partner.remove", field_of(grant, "name"), "by the restore", e);
    }
    const char *action = text_equal(kind, "link") ? "share.revoke" : "token.revoke";
    return guests_expire_uploads_of_link(db, id, e) &&
           RUN(db, e, "DELETE FROM shares WHERE id = ?", TEXT(id)) &&
           RUN(db, e, "DELETE FROM tokens WHERE id = ?", TEXT(id)) &&
           audit_insert(db, action, id, "by the restore", e);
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
