#include "store/sharing/shares.h"

#include "base/id.h"
#include "store/db/query.h"
#include "store/queue/changes.h"

#define TOKEN_DIGITS 32 /* 128 bits, which keep the QR code easy to scan */
#define SELECTED \
    " FROM share_photos CROSS JOIN photos ON key = photo_key" \
    " WHERE share_key = ?1 AND deleted_ms IS NULL AND status IN ('ready', 'failed')"
#define SELECT_SHARE \
    "SELECT s.key, s.id, token, s.owner_key, album_key, a.id, photo_key, p.id," \
    " coalesce(s.title, a.title), password_hash, expires_ms, expires_steady <= ?1, s.created_ms," \
    " allow_view, allow_download, allow_location, allow_upload," \
    " max_files, max_bytes, used_files, used_bytes, spared_files, is_selection, expires_steady " \
    "FROM shares s" \
    " LEFT JOIN albums a ON a.key = album_key LEFT JOIN photos p ON p.key = photo_key"

/* An album shows its members whether it has a link. */
static bool note_change(struct db *db, const struct share *share, struct err *e) {
    return changes_note_link(db, share->key, e) &&
           changes_note_album_members(db, share->album_key, e);
}

bool shares_insert(struct db *db, struct share *share, struct err *e) {
    struct arena *arena = db_arena(db);
    share->id = id_new(arena);
    share->token = arena_copy(arena, secret_new(arena, ""), TOKEN_DIGITS);
    /* clang-format off */
    return query_int(QUERY(db,
        "INSERT INTO shares (id, token, token_hash, owner_key, album_key, photo_key, is_selection,"
        " created_ms, allow_view, allow_download, allow_location, allow_upload, max_files, max_bytes)"
        " VALUES (?, ?, ?, ?, nullif(?, 0), nullif(?, 0), ?, ?, 0, 0, 0, 0, 0, 0) RETURNING key",
        TEXT(share->id), TEXT(share->token), TEXT(secret_hash(arena, share->token)),
        INT(share->owner_key), INT(share->album_key), INT(share->photo_key),
        INT(share->is_selection), NOW(db)),
        &share->key, e) && shares_save_terms(db, share, e) && shares_save_title(db, share, e);
    /* clang-format on */
}

/* The steady deadline is kept while the expiry stays the same, so that a wrong wall clock at the
 * time of another change cannot move it. */
bool shares_save_terms(struct db *db, const struct share *share, struct err *e) {
    int64_t lifetime_ms = share->expires_ms - db_now_ms(db);
    return RUN(db, e,
               "UPDATE shares SET expires_steady = iif(expires_ms IS ?1, expires_steady, ?2),"
               " is_expiry_announced = is_expiry_announced AND expires_ms IS ?1, expires_ms = ?1,"
               " password_hash = ?, allow_view = ?, allow_download = ?, allow_location = ?,"
               " allow_upload = ?, max_files = ?, max_bytes = ? WHERE key = ?",
               INT_IF(share->expires_ms, share->expires_ms),
               INT_IF(share->expires_ms, db_steady_ms(db) + lifetime_ms),
               TEXT(share->password_hash), INT(share->allows_view), INT(share->allows_download),
               INT(share->allows_location), INT(share->allows_upload), INT(share->max_files),
               INT(share->max_bytes), INT(share->key)) &&
           note_change(db, share, e);
}

bool shares_save_title(struct db *db, const struct share *share, struct err *e) {
    return RUN(db, e, "UPDATE shares SET title = nullif(?, '') WHERE key = ?", TEXT(share->title),
               INT(share->key));
}

bool shares_add_photo(struct db *db, int64_t key, int64_t photo_key, struct err *e) {
    return RUN(db, e, "INSERT OR IGNORE INTO share_photos VALUES (?, ?)", INT(key), INT(photo_key));
}

bool shares_selects(struct db *db, int64_t key, int64_t photo_key, bool *selects, struct err *e) {
    return query_exists(
        QUERY(db, "SELECT 1" SELECTED " AND photo_key = ?2", INT(key), INT(photo_key)), selects, e);
}

bool shares_count_selected(struct db *db, int64_t key, int64_t *count, struct err *e) {
    return query_int(QUERY(db, "SELECT count(*)" SELECTED, INT(key)), count, e);
}

bool shares_choose_cover(struct db *db, int64_t key, int64_t *photo_key, struct err *e) {
    return query_int(QUERY(db, "SELECT key" SELECTED " AND status = 'ready'", INT(key)), photo_key,
                     e);
}

bool shares_delete(struct db *db, const struct share *share, struct err *e) {
    return note_change(db, share, e) &&
           RUN(db, e, "DELETE FROM shares WHERE key = ?", INT(share->key));
}

static bool read_share(struct query q, struct share *share, struct err *e) {
    *share = (struct share){0};
    if (query_next(&q)) {
        share->key = col_int(&q);
        share->id = col_text(&q);
        share->token = col_text(&q);
        share->owner_key = col_int(&q);
        share->album_key = col_int(&q);
        share->album_id = col_text(&q);
        share->photo_key = col_int(&q);
        share->photo_id = col_text(&q);
        share->title = col_text(&q);
        share->password_hash = col_text(&q);
        share->expires_ms = col_int(&q);
        share->has_expired = col_int(&q);
        share->created_ms = col_int(&q);
        share->allows_view = col_int(&q);
        share->allows_download = col_int(&q);
        share->allows_location = col_int(&q);
        share->allows_upload = col_int(&q);
        share->max_files = col_int(&q);
        share->max_bytes = col_int(&q);
        share->used_files = col_int(&q);
        share->used_bytes = col_int(&q);
        share->spared_files = col_int(&q);
        share->is_selection = col_int(&q);
        if (!col_is_null(&q)) db_rely_until(q.db, col_int(&q));
    }
    return query_close_one(&q, NO_SUCH_LINK, e);
}

bool shares_find(struct db *db, const char *id, int64_t owner_key, struct share *share,
                 struct err *e) {
    return read_share(QUERY(db, SELECT_SHARE " WHERE s.id = ? AND s.owner_key = ?", STEADY(db),
                            TEXT(id), INT(owner_key)),
                      share, e);
}

/* The token is looked up by its hash, so that the time taken reveals nothing about any token. */
bool shares_find_by_token(struct db *db, const char *token, struct share *share, struct err *e) {
    return read_share(QUERY(db,
                            SELECT_SHARE
                            " WHERE token_hash = ?"
                            " AND NOT (SELECT is_disabled FROM users WHERE key = s.owner_key)",
                            STEADY(db), TEXT(secret_hash(db_arena(db), token))),
                      share, e);
}

bool shares_find_of_guest(struct db *db, int64_t guest_key, struct share *share, struct err *e) {
    return read_share(
        QUERY(db, SELECT_SHARE " WHERE s.key = (SELECT share_key FROM guests WHERE key = ?)",
              STEADY(db), INT(guest_key)),
        share, e);
}

bool shares_find_next(struct db *db, int64_t owner_key, const char *album_id, const char *photo_id,
                      int64_t before_key, struct share *share, struct err *e) {
    return read_share(
        QUERY(db,
              SELECT_SHARE " WHERE s.owner_key = ?2 AND s.key < ?3"
                           " AND (?4 IS NULL OR a.id = ?4) AND (?5 IS NULL OR p.id = ?5"
                           "   OR s.key IN (SELECT share_key FROM share_photos selected WHERE"
                           "     selected.photo_key = (SELECT key FROM photos WHERE id = ?5)))"
                           " ORDER BY s.key DESC",
              STEADY(db), INT(owner_key), INT(before_key), TEXT(album_id), TEXT(photo_id)),
        share, e);
}

bool shares_count(struct db *db, int64_t owner_key, int64_t *count, struct err *e) {
    return query_int(QUERY(db, "SELECT count(*) FROM shares WHERE owner_key = ?", INT(owner_key)),
                     count, e);
}
