#include "store/sharing/albums.h"

#include "base/id.h"
#include "store/db/query.h"
#include "store/queue/changes.h"

const char *const album_role_names[ALBUM_ROLE_COUNT] = {"view", "add", "owner"};
const char *const album_order_names[ALBUM_ORDER_COUNT] = {"newest", "oldest"};

#define NO_SUCH_ALBUM "There is no album with that id."
#define OF_MEMBER " FROM album_members m JOIN albums a ON a.key = m.album_key WHERE m.user_key = ?1"
#define SELECT_ALBUM \
    "SELECT a.key, id, owner_key, title, description, sort_order, cover_key, m.role" OF_MEMBER
#define PHOTO_AND_COPIES(key) \
    "(SELECT " key " UNION ALL" \
    " SELECT key FROM photos WHERE parent_key = " key " AND role = 'copy')"
#define SHOWN " FROM album_photos WHERE album_key = a.key AND is_shown = 1"
#define IS_READY " AND (SELECT status FROM photos WHERE key = photo_key) = 'ready'"
#define COVER \
    "coalesce((SELECT photo_key" SHOWN IS_READY " AND photo_key = a.cover_key)," \
    " (SELECT photo_key" SHOWN IS_READY " ORDER BY photo_key))"
#define HAS_OPEN_LINK(condition) /* ?2 is the steady clock */ \
    JSON_BOOL("EXISTS (SELECT 1 FROM shares WHERE album_key = a.key AND " condition \
              " AND coalesce(expires_steady > ?2, true))")
#define TAKES_FILES "allow_upload AND used_files < max_files AND used_bytes < max_bytes"

/* clang-format off */
#define ALBUM_JSON \
    "json_object('id', id, 'title', title, 'role', m.role," \
    " 'description', description, 'order', sort_order," \
    " 'owner', (SELECT name FROM users WHERE key = owner_key)," \
    " 'photoCount', (SELECT count(*)" SHOWN "), 'cover', " COVER "," \
    " 'members', json((SELECT json_group_array(json_object('name', name, 'role', role))" \
    "   FROM album_members JOIN users ON users.key = user_key" \
    "   WHERE album_key = a.key AND role != 'owner'))," \
    " 'hasLink', " HAS_OPEN_LINK("allow_view") ", 'hasDropBox', " HAS_OPEN_LINK(TAKES_FILES) "," \
    " 'createdAt', rfc3339(created_ms), 'updatedAt', rfc3339(updated_ms))"
/* clang-format on */

bool albums_insert(struct db *db, struct album *album, struct err *e) {
    album->id = id_new(db_arena(db));
    album->role = ALBUM_OWNER;
    return query_int(
               QUERY(
                   db,
                   "INSERT INTO albums (id, owner_key, title, title_words, created_ms, updated_ms,"
                   " description, sort_order)"
                   " VALUES (?1, ?2, ?3, search_words(?3), ?4, ?4, ?5, ?6) RETURNING key",
                   TEXT(album->id), INT(album->owner_key), TEXT(album->title), NOW(db),
                   TEXT(album->details.description), TEXT(album_order_names[album->details.order])),
               &album->key, e) &&
           albums_set_member(db, album, album->owner_key, ALBUM_OWNER, e);
}

bool albums_save(struct db *db, const struct album *album, struct err *e) {
    return RUN(db, e,
               "UPDATE albums SET title = ?1, title_words = search_words(?1),"
               " description = ?, sort_order = ?, cover_key = nullif(?, 0), updated_ms = ?"
               " WHERE key = ?",
               TEXT(album->title), TEXT(album->details.description),
               TEXT(album_order_names[album->details.order]), INT(album->cover_key), NOW(db),
               INT(album->key)) &&
           changes_note_album(db, album->key, e);
}

bool albums_delete(struct db *db, const struct album *album, struct err *e) {
    return changes_note_album_members(db, album->key, e) &&
           RUN(db, e, "DELETE FROM albums WHERE key = ?", INT(album->key));
}

static struct album_details col_details(struct query *q) {
    const char *description = col_text(q);
    return (struct album_details){description, COL_NAME(q, album_order_names)};
}

static bool read_album(struct query q, struct album *album, struct err *e) {
    if (query_next(&q)) {
        album->key = col_int(&q);
        album->id = col_text(&q);
        album->owner_key = col_int(&q);
        album->title = col_text(&q);
        album->details = col_details(&q);
        album->cover_key = col_int(&q);
        album->role = COL_NAME(&q, album_role_names);
    }
    return query_close_one(&q, NO_SUCH_ALBUM, e);
}

bool albums_find(struct db *db, const char *id, int64_t user_key, struct album *album,
                 struct err *e) {
    return read_album(QUERY(db, SELECT_ALBUM " AND id = ?", INT(user_key), TEXT(id)), album, e);
}

bool albums_find_details(struct db *db, int64_t key, struct album_details *details, struct err *e) {
    struct query q =
        QUERY(db, "SELECT description, sort_order FROM albums WHERE key = ?", INT(key));
    *details = query_next(&q) ? col_details(&q) : (struct album_details){0};
    return query_close(&q, e);
}

bool albums_count(struct db *db, int64_t owner_key, int64_t *count, struct err *e) {
    return query_int(QUERY(db, "SELECT count(*) FROM albums WHERE owner_key = ?", INT(owner_key)),
                     count, e);
}

bool albums_to_json(struct db *db, int64_t key, int64_t user_key, json_t **json, struct err *e) {
    return query_json(QUERY(db, "SELECT " ALBUM_JSON OF_MEMBER " AND m.album_key = ?3",
                            INT(user_key), STEADY(db), INT(key)),
                      NO_SUCH_ALBUM, json, e);
}

bool albums_list(struct db *db, int64_t user_key, int64_t photo_key, struct page *page,
                 struct err *e) {
    return query_page(
        QUERY(db,
              "SELECT a.key, " ALBUM_JSON OF_MEMBER " AND m.album_key < ?4"
              " AND (?3 = 0 OR EXISTS (SELECT 1 FROM album_photos"
              "   WHERE photo_key IN " PHOTO_AND_COPIES("?3") " AND album_key = a.key))"
                                                              " ORDER BY m.album_key DESC",
              INT(user_key), STEADY(db), INT(photo_key),
              INT(page->cursor ? page->cursor : INT64_MAX)),
        page, e);
}

bool albums_choose_cover(struct db *db, int64_t key, int64_t *photo_key, struct err *e) {
    return query_int(QUERY(db, "SELECT " COVER " FROM albums a WHERE key = ?", INT(key)), photo_key,
                     e);
}

bool albums_next_member(struct db *db, int64_t key, int64_t after_user_key, int64_t *user_key,
                        struct err *e) {
    return query_int(QUERY(db,
                           "SELECT user_key FROM album_members WHERE album_key = ?"
                           " AND user_key > ? AND role != 'owner' ORDER BY user_key",
                           INT(key), INT(after_user_key)),
                     user_key, e);
}

bool albums_has_member(struct db *db, int64_t key, int64_t user_key, bool *has, struct err *e) {
    return query_exists(QUERY(db,
                              "SELECT 1 FROM album_members WHERE user_key = ? AND album_key = ?",
                              INT(user_key), INT(key)),
                        has, e);
}

bool albums_set_member(struct db *db, const struct album *album, int64_t user_key,
                       enum album_role role, struct err *e) {
    return RUN(db, e,
               "INSERT INTO album_members VALUES (?, ?, ?3) ON CONFLICT DO UPDATE SET role = ?3",
               INT(user_key), INT(album->key), TEXT(album_role_names[role])) &&
           changes_note_album_members(db, album->key, e);
}

bool albums_remove_member(struct db *db, const struct album *album, int64_t user_key,
                          struct err *e) {
    return changes_note_album_members(db, album->key, e) && changes_note_album(db, album->key, e) &&
           RUN(db, e, "DELETE FROM album_members WHERE user_key = ? AND album_key = ?",
               INT(user_key), INT(album->key)) &&
           RUN(db, e,
               "DELETE FROM album_photos WHERE album_key = ?"
               " AND (SELECT owner_key FROM photos WHERE key = photo_key) = ?",
               INT(album->key), INT(user_key));
}

static bool mark_updated(struct db *db, int64_t key, struct err *e) {
    return RUN(db, e, "UPDATE albums SET updated_ms = ? WHERE key = ?", NOW(db), INT(key)) &&
           changes_note_album(db, key, e);
}

/* The photo counts as updated, for a script that follows the album by ?changedSince=. */
bool albums_add_photo(struct db *db, int64_t key, int64_t photo_key, struct err *e) {
    return RUN(db, e,
               "UPDATE photos SET updated_ms = ?1 WHERE key = ?2 AND NOT EXISTS"
               " (SELECT 1 FROM album_photos WHERE photo_key = ?2 AND album_key = ?3)",
               NOW(db), INT(photo_key), INT(key)) &&
           RUN(db, e,
               "INSERT INTO album_photos (photo_key, album_key, is_shown) SELECT key, ?,"
               " status IN ('ready', 'failed') AND deleted_ms IS NULL AND role IS NOT 'companion'"
               " FROM photos WHERE key = ? ON CONFLICT DO NOTHING",
               INT(key), INT(photo_key)) &&
           mark_updated(db, key, e);
}

bool albums_remove_photo(struct db *db, int64_t key, int64_t photo_key, struct err *e) {
    return RUN(db, e,
               "DELETE FROM album_photos WHERE photo_key IN " PHOTO_AND_COPIES(
                   "?1") " AND album_key = ?2",
               INT(photo_key), INT(key)) &&
           mark_updated(db, key, e);
}

bool albums_shows(struct db *db, int64_t key, int64_t photo_key, bool *shows, struct err *e) {
    return query_exists(
        QUERY(db, "SELECT 1 FROM album_photos WHERE photo_key = ? AND album_key = ? AND is_shown",
              INT(photo_key), INT(key)),
        shows, e);
}

bool albums_find_shown(struct db *db, int64_t key, int64_t photo_key, int64_t *shown_key,
                       struct err *e) {
    return query_key(
        QUERY(db,
              "SELECT photo_key FROM album_photos WHERE photo_key IN " PHOTO_AND_COPIES(
                  "?1") " AND album_key = ?2 AND +is_shown" IS_READY,
              INT(photo_key), INT(key)),
        "There is no such photo in this album.", shown_key, e);
}

bool albums_show_to(struct db *db, int64_t user_key, int64_t photo_key, bool *shows,
                    struct err *e) {
    return query_exists(
        QUERY(db,
              "SELECT 1 FROM album_photos CROSS JOIN album_members USING (album_key)"
              " WHERE photo_key = ? AND is_shown AND user_key = ?",
              INT(photo_key), INT(user_key)),
        shows, e);
}
