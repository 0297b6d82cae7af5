#include "store/accounts/account_removal.h"

#include "store/db/query.h"

#define SHARED_ALBUMS_LISTED "50"
#define DUPLICATES_COMPARED "16" /* or many equal files would take quadratic time */
#define IS_LIVE_LINK "coalesce(expires_steady > ?2, true)"
#define OTHER_MEMBERS \
    " FROM album_members JOIN users ON users.key = user_key" \
    " WHERE album_key = a.key AND role != 'owner'"
#define SHARED_ALBUMS " FROM albums a WHERE owner_key = ?1 AND EXISTS (SELECT 1" OTHER_MEMBERS ")"
#define OWN_PHOTOS \
    " FROM photos WHERE owner_key = ?1 AND status NOT IN" \
    " ('uploading', 'rejected', 'expired', 'cancelled', 'duplicate')"

bool removal_to_json(struct db *db, int64_t user_key, json_t **json, struct err *e) {
    return query_json(
        QUERY(
            db,
            "SELECT json_object('username', name, 'usedBytes', used_bytes,"
            " 'photos', (SELECT count(*)" OWN_PHOTOS " AND shelf = 0),"
            " 'trashed', (SELECT count(*)" OWN_PHOTOS " AND shelf = 1),"
            " 'held', (SELECT count(*) FROM photos INDEXED BY photos_held"
            "   WHERE owner_key = ?1 AND is_held),"
            " 'albums', (SELECT count(*) FROM albums WHERE owner_key = ?1),"
            " 'sharedAlbumCount', (SELECT count(*)" SHARED_ALBUMS "),"
            " 'sharedAlbums', json((SELECT json_group_array(json(album)) FROM ("
            "   SELECT json_object('title', title, 'members',"
            "     json((SELECT json_group_array(name)" OTHER_MEMBERS "))) AS album" SHARED_ALBUMS
            "   ORDER BY title LIMIT " SHARED_ALBUMS_LISTED "))),"
            " 'photosInOthersAlbums', (SELECT count(DISTINCT photo_key) FROM album_members m"
            "   CROSS JOIN album_photos USING (album_key) CROSS JOIN photos p ON p.key = photo_key"
            "   WHERE user_key = ?1 AND m.role != 'owner' AND p.owner_key = ?1 AND is_shown),"
            " 'links', (SELECT count(*) FROM shares WHERE owner_key = ?1 AND " IS_LIVE_LINK "))"
            " FROM users WHERE key = ?1",
            INT(user_key), STEADY(db)),
        "There is no such account.", json, e);
}

/* Runs a statement that ends in RETURNING, and counts the rows that it changed. */
static bool count_rows(struct query q, int64_t *count, struct err *e) {
    for (*count = 0; query_next(&q);) ++*count;
    return query_close(&q, e);
}

/* The guests' photos are unlinked from them first, a few at a time. Deleting a link would cascade
 * to its guests, and update all of their photos at once. */
static bool delete_links(struct db *db, int64_t user_key, int64_t most, int64_t *count,
                         struct err *e) {
    if (!count_rows(QUERY(db,
                          "UPDATE photos SET guest_key = NULL WHERE key IN (SELECT p.key"
                          " FROM shares s CROSS JOIN guests g ON g.share_key = s.key"
                          " CROSS JOIN photos p ON p.guest_key = g.key"
                          " WHERE s.owner_key = ? LIMIT ?) RETURNING 1",
                          INT(user_key), INT(most)),
                    count, e)) {
        return false;
    }
    if (*count > 0) return true;
    return count_rows(QUERY(db,
                            "DELETE FROM shares WHERE key IN"
                            " (SELECT key FROM shares WHERE owner_key = ? LIMIT ?) RETURNING 1",
                            INT(user_key), INT(most)),
                      count, e);
}

bool removal_delete_records(struct db *db, int64_t user_key, int64_t most, int64_t *count,
                            struct err *e) {
    int64_t links = 0;
    int64_t paths = 0;
    int64_t hashes = 0;
    bool ok = delete_links(db, user_key, most, &links, e) &&
              count_rows(QUERY(db,
                               "DELETE FROM paths WHERE key IN"
                               " (SELECT key FROM paths WHERE owner_key = ? LIMIT ?) RETURNING 1",
                               INT(user_key), INT(most)),
                         &paths, e) &&
              count_rows(QUERY(db,
                               "DELETE FROM purged_hashes WHERE owner_key = ?1 AND sha256 IN"
                               " (SELECT sha256 FROM purged_hashes WHERE owner_key = ?1 LIMIT ?2)"
                               " RETURNING 1",
                               INT(user_key), INT(most)),
                         &hashes, e);
    *count = links + paths + hashes;
    return ok;
}

/* Stacked photos go first, so that no delete cascades to an unbounded number of them. */
bool removal_delete_photos(struct db *db, int64_t user_key, int64_t most, int64_t *count,
                           struct err *e) {
    return count_rows(QUERY(db,
                            "DELETE FROM photos WHERE key IN (SELECT key FROM photos"
                            " WHERE owner_key = ? ORDER BY shelf DESC LIMIT ?) RETURNING 1",
                            INT(user_key), INT(most)),
                      count, e);
}

bool removal_delete_albums(struct db *db, int64_t user_key, int64_t most, int64_t *count,
                           struct err *e) {
    if (!count_rows(QUERY(db,
                          "DELETE FROM album_photos WHERE (photo_key, album_key) IN ("
                          " SELECT photo_key, album_key FROM albums a"
                          " CROSS JOIN album_photos ON album_key = a.key"
                          " WHERE owner_key = ? LIMIT ?) RETURNING 1",
                          INT(user_key), INT(most)),
                    count, e)) {
        return false;
    }
    if (*count > 0) return true;
    return count_rows(QUERY(db,
                            "DELETE FROM albums WHERE key IN"
                            " (SELECT key FROM albums WHERE owner_key = ? LIMIT ?) RETURNING 1",
                            INT(user_key), INT(most)),
                      count, e);
}

#define NEXT_ALBUMS "SELECT key FROM albums WHERE owner_key = ?1 ORDER BY title, key LIMIT ?2"

/* The old owner stays a member, since their photos are in the album until those are given too.
 * The album stops being a target of imports, or the recipient's next import of a folder with its
 * title would show photos to its members. */
bool removal_give_albums(struct db *db, int64_t user_key, int64_t recipient_key, int64_t most,
                         int64_t *count, struct err *e) {
    return RUN(db, e, "DELETE FROM import_albums WHERE album_key IN (" NEXT_ALBUMS ")",
               INT(user_key), INT(most)) &&
           RUN(db, e,
               "UPDATE album_members SET role = 'add'"
               " WHERE user_key = ?1 AND album_key IN (" NEXT_ALBUMS ")",
               INT(user_key), INT(most)) &&
           RUN(db, e,
               "INSERT OR REPLACE INTO album_members (user_key, album_key, role)"
               " SELECT ?3, key, 'owner' FROM (" NEXT_ALBUMS ")",
               INT(user_key), INT(most), INT(recipient_key)) &&
           count_rows(QUERY(db,
                            "UPDATE albums SET owner_key = ?3, updated_ms = ?4"
                            " WHERE key IN (" NEXT_ALBUMS ") RETURNING 1",
                            INT(user_key), INT(most), INT(recipient_key), NOW(db)),
                      count, e);
}

bool removal_next_photo(struct db *db, int64_t user_key, int64_t *photo_key, struct err *e) {
    return query_int(QUERY(db, "SELECT coalesce(parent_key, key) FROM photos WHERE owner_key = ?",
                           INT(user_key)),
                     photo_key, e);
}

#define HAS_NOTHING_STACKED "NOT EXISTS (SELECT 1 FROM photos WHERE parent_key = p.key)"
#define IS_IN_NO_ALBUM "NOT EXISTS (SELECT 1 FROM album_photos WHERE photo_key = p.key)"

/* clang-format off */
#define LAYER(prefix) \
    prefix "title, " prefix "tags, " prefix "people, " prefix "rating, " prefix "archived, " \
    prefix "latitude, " prefix "longitude"
#define ANNOTATIONS_OF(p) \
    LAYER(p ".edited_") ", " LAYER(p ".sidecar_") ", " p ".sidecar_caption, " p ".sidecar_time"
/* clang-format on */

/* In the query, `p` is the photo and `d` is the recipient's duplicate.
 * `p` must have nothing that `d` lacks: no other version, companion, hold or sender, and no
 * annotation or date of its own. If `p` is in an album, `d` must not have those either, or the
 * album's members would see what the recipient wrote in private. */
bool removal_find_duplicate(struct db *db, int64_t photo_key, int64_t recipient_key,
                            int64_t *duplicate_key, struct err *e) {
    return query_key(
        QUERY(db,
              "SELECT d.key FROM photos p CROSS JOIN versions v ON v.photo_key = p.key"
              " CROSS JOIN versions dv ON dv.key IN (SELECT key FROM versions"
              "   WHERE sha256 = v.sha256 AND owner_key = ?2 LIMIT " DUPLICATES_COMPARED ")"
              " CROSS JOIN photos d ON d.key = dv.photo_key AND d.current_number = dv.number"
              " WHERE p.key = ?1 AND p.shelf = 0 AND d.shelf = 0 AND NOT p.is_held"
              " AND v.status = 'ready' AND dv.status = 'ready' AND " HAS_NOTHING_STACKED
              " AND NOT EXISTS (SELECT 1 FROM versions WHERE photo_key = p.key AND key != v.key)"
              " AND ((p.caption, p.guest_name, p.sort_ms) IS (d.caption, d.guest_name, d.sort_ms)"
              "   OR (p.caption, p.guest_name, p.edited_time, d.caption, d.guest_name,"
              "       d.edited_time) IS (NULL, NULL, NULL, NULL, NULL, NULL)"
              "   OR ((p.caption, p.guest_name, p.edited_time) IS (NULL, NULL, NULL)"
              "       AND " IS_IN_NO_ALBUM "))"
              " AND ((" ANNOTATIONS_OF("p") ") IS (" ANNOTATIONS_OF(
                  "d") ")"
                       "   OR (coalesce(" ANNOTATIONS_OF("p") ") IS NULL AND " IS_IN_NO_ALBUM "))",
              INT(photo_key), INT(recipient_key)),
        "There is no such duplicate.", duplicate_key, e);
}

static bool leave_unseen_albums(struct db *db, int64_t photo_key, int64_t recipient_key,
                                struct err *e) {
    return RUN(db, e,
               "DELETE FROM album_photos WHERE photo_key = ? AND NOT EXISTS (SELECT 1"
               " FROM album_members m WHERE user_key = ? AND m.album_key = album_photos.album_key)",
               INT(photo_key), INT(recipient_key));
}

/* An owner's favourite is a column of the photo, so the recipient's row moves there. */
static bool adopt_favourite(struct db *db, int64_t photo_key, int64_t recipient_key,
                            struct err *e) {
    return RUN(db, e,
               "UPDATE photos SET is_favourite = true WHERE key = ?1 AND EXISTS"
               " (SELECT 1 FROM favourites WHERE photo_key = ?1 AND user_key = ?2)",
               INT(photo_key), INT(recipient_key)) &&
           RUN(db, e, "DELETE FROM favourites WHERE photo_key = ? AND user_key = ?", INT(photo_key),
               INT(recipient_key));
}

bool removal_merge_photo(struct db *db, int64_t photo_key, int64_t duplicate_key,
                         int64_t recipient_key, struct err *e) {
    return leave_unseen_albums(db, photo_key, recipient_key, e) &&
           adopt_favourite(db, photo_key, recipient_key, e) &&
           RUN(db, e,
               "INSERT OR IGNORE INTO favourites"
               " SELECT ?2, user_key FROM favourites WHERE photo_key = ?1",
               INT(photo_key), INT(duplicate_key)) &&
           RUN(db, e,
               "UPDATE albums SET cover_key = ?2 WHERE cover_key = ?1"
               " AND key IN (SELECT album_key FROM album_photos WHERE photo_key = ?1)",
               INT(photo_key), INT(duplicate_key)) &&
           RUN(db, e,
               "INSERT INTO album_photos (photo_key, album_key, is_shown)"
               " SELECT ?2, album_key, true FROM album_photos WHERE photo_key = ?1"
               " ON CONFLICT DO NOTHING",
               INT(photo_key), INT(duplicate_key)) &&
           RUN(db, e,
               "UPDATE photos SET is_favourite = true, updated_ms = ?3"
               " WHERE key = ?2 AND (SELECT is_favourite FROM photos WHERE key = ?1)",
               INT(photo_key), INT(duplicate_key), NOW(db)) &&
           RUN(db, e, "DELETE FROM photos WHERE key = ?", INT(photo_key));
}

bool removal_delete_if_fileless(struct db *db, int64_t photo_key, bool *is_deleted, struct err *e) {
    return query_exists(
        QUERY(db,
              "DELETE FROM photos AS p WHERE key = ? AND NOT is_held AND " HAS_NOTHING_STACKED
              " AND NOT EXISTS (SELECT 1 FROM versions WHERE photo_key = p.key"
              "   AND storage_key NOT NULL) RETURNING 1",
              INT(photo_key)),
        is_deleted, e);
}

/* The triggers that keep used_bytes do not watch owner_key, which changes only here. */
static bool add_to_used_bytes(struct db *db, int64_t photo_key, int64_t owner_key, int sign,
                              struct err *e) {
    return RUN(db, e,
               "UPDATE users SET used_bytes = used_bytes"
               " + ?3 * (SELECT coalesce(sum(size_bytes), 0)"
               " FROM versions WHERE photo_key = ?1 AND storage_key NOT NULL) WHERE key = ?2",
               INT(photo_key), INT(owner_key), INT(sign));
}

/* Setting deleted_ms fires the triggers that move the photo between the month counts of the two
 * accounts and index it again. */
bool removal_give_photo(struct db *db, int64_t photo_key, int64_t user_key, int64_t recipient_key,
                        struct err *e) {
    return leave_unseen_albums(db, photo_key, recipient_key, e) &&
           adopt_favourite(db, photo_key, recipient_key, e) &&
           add_to_used_bytes(db, photo_key, user_key, -1, e) &&
           add_to_used_bytes(db, photo_key, recipient_key, 1, e) &&
           RUN(db, e,
               "UPDATE photos SET owner_key = ?2, updated_ms = ?3,"
               " deleted_ms = iif(deleted_ms IS NULL, NULL, ?3),"
               " deleted_steady = iif(deleted_steady IS NULL, NULL, ?4) WHERE key = ?1",
               INT(photo_key), INT(recipient_key), NOW(db), INT(db_running_ms(db))) &&
           RUN(db, e, "UPDATE versions SET owner_key = ?2 WHERE photo_key = ?1", INT(photo_key),
               INT(recipient_key)) &&
           RUN(db, e,
               "UPDATE inbox SET owner_key = ?2 WHERE state != 'done'"
               " AND version_key IN (SELECT key FROM versions WHERE photo_key = ?1)",
               INT(photo_key), INT(recipient_key));
}
