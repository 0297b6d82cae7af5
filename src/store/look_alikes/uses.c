#include "store/look_alikes/uses.h"

#include "store/db/query.h"

#define WITH_GUESTS_UPLOADS \
    "(SELECT ?1 UNION ALL SELECT key FROM photos WHERE parent_key = ?1 AND role = 'copy')"

#define OTHERS_IN_GROUP \
    "(SELECT photo_key FROM shown_look_alikes WHERE photo_key != ?1" \
    " AND group_key = (SELECT group_key FROM likenesses WHERE photo_key = ?1))"

#define ALBUM_IS_SHARED \
    "EXISTS (SELECT 1 FROM shares WHERE album_key = a.album_key UNION ALL" \
    " SELECT 1 FROM album_members WHERE album_key = a.album_key AND user_key != p.owner_key)"

/* Partners see the timeline, and not the archive. */
#define SEEN_BY_PARTNER(shown, hidden) \
    "SELECT 1 FROM photos own CROSS JOIN photos other WHERE own.key = ?1" \
    " AND other.key IN " OTHERS_IN_GROUP " AND NOT " shown ".in_archive AND " hidden ".in_archive" \
    " AND EXISTS (SELECT 1 FROM partners WHERE owner_key = own.owner_key)"

bool uses_has_link(struct db *db, int64_t photo_key, bool *has, struct err *e) {
    return query_exists(
        QUERY(db,
              "SELECT 1 FROM shares WHERE photo_key IN " WITH_GUESTS_UPLOADS
              " UNION ALL SELECT 1 FROM share_photos WHERE photo_key IN " WITH_GUESTS_UPLOADS,
              INT(photo_key)),
        has, e);
}

bool uses_has_companion(struct db *db, int64_t photo_key, bool *has, struct err *e) {
    return query_exists(QUERY(db,
                              "SELECT 1 FROM photos WHERE parent_key = ? AND role = 'companion'",
                              INT(photo_key)),
                        has, e);
}

bool uses_has_other_version(struct db *db, const struct version *current, bool *has,
                            struct err *e) {
    return query_exists(
        QUERY(db,
              "SELECT 1 FROM versions WHERE photo_key = ? AND number != ? AND storage_key NOT NULL",
              INT(current->photo.key), INT(current->number)),
        has, e);
}

bool uses_has_own_text(struct db *db, const struct version *current, bool *has, struct err *e) {
    return query_exists(
        QUERY(db,
              "SELECT 1 FROM texts own CROSS JOIN photos p CROSS JOIN versions v"
              " ON v.photo_key = p.key AND v.number = p.current_number"
              " WHERE own.version_key = ?2 AND p.key IN " OTHERS_IN_GROUP
              " AND own.text IS NOT (SELECT text FROM texts WHERE version_key = v.key)",
              INT(current->photo.key), INT(current->key)),
        has, e);
}

bool uses_has_own_audience(struct db *db, int64_t photo_key, bool *has, struct err *e) {
    return query_exists(QUERY(db,
                              "SELECT 1 FROM album_photos a CROSS JOIN photos p"
                              " WHERE a.photo_key IN " WITH_GUESTS_UPLOADS
                              " AND p.key IN " OTHERS_IN_GROUP
                              " AND NOT EXISTS (SELECT 1 FROM album_photos"
                              "   WHERE album_key = a.album_key AND photo_key = p.key)"
                              " AND " ALBUM_IS_SHARED " UNION ALL " SEEN_BY_PARTNER("own", "other"),
                              INT(photo_key)),
                        has, e);
}

bool uses_lacks_audience(struct db *db, int64_t photo_key, bool *lacks, struct err *e) {
    return query_exists(
        QUERY(db,
              "SELECT 1 FROM photos p CROSS JOIN album_photos a ON a.photo_key = p.key"
              " WHERE p.key IN " OTHERS_IN_GROUP " AND " ALBUM_IS_SHARED
              " AND NOT EXISTS (SELECT 1 FROM album_photos"
              "   WHERE album_key = a.album_key AND photo_key = ?1)"
              " UNION ALL SELECT 1 FROM shares WHERE photo_key IN " OTHERS_IN_GROUP
              " UNION ALL SELECT 1 FROM share_photos WHERE photo_key IN " OTHERS_IN_GROUP
              " UNION ALL " SEEN_BY_PARTNER("other", "own"),
              INT(photo_key)),
        lacks, e);
}

bool uses_next_album(struct db *db, int64_t copy_key, int64_t keeper_key, struct album_use *album,
                     struct err *e) {
    struct query q =
        QUERY(db,
              "SELECT key, id, owner_key, cover_key IN " WITH_GUESTS_UPLOADS ","
              " EXISTS (SELECT 1 FROM album_photos WHERE photo_key = ?2 AND album_key = a.key)"
              " FROM albums a WHERE key = (SELECT min(album_key) FROM album_photos"
              "   WHERE photo_key IN " WITH_GUESTS_UPLOADS " AND album_key > ?3)",
              INT(copy_key), INT(keeper_key), INT(album->key));
    *album = (struct album_use){0};
    if (query_next(&q)) {
        album->key = col_int(&q);
        album->id = col_text(&q);
        album->owner_key = col_int(&q);
        album->is_cover = col_int(&q);
        album->has_keeper = col_int(&q);
    }
    return query_close(&q, e);
}

bool uses_set_cover(struct db *db, int64_t album_key, int64_t photo_key, struct err *e) {
    return RUN(db, e, "UPDATE albums SET cover_key = ? WHERE key = ?", INT(photo_key),
               INT(album_key));
}

bool uses_copy_favourites(struct db *db, int64_t copy_key, int64_t keeper_key, struct err *e) {
    return RUN(db, e,
               "INSERT OR IGNORE INTO favourites"
               " SELECT ?2, user_key FROM favourites WHERE photo_key IN " WITH_GUESTS_UPLOADS,
               INT(copy_key), INT(keeper_key));
}
