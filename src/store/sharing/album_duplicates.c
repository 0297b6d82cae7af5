#include "store/sharing/album_duplicates.h"

#include "store/db/query.h"

#define IS_FROM_GUEST "(p.guest_name NOT NULL AND p.current_number = 1)"
#define IS_LIVE \
    "(p.deleted_ms IS NULL AND p.role IS NOT 'companion'" \
    " AND p.status IN ('scanning', 'scanned', 'ready', 'failed'))"

/* Triggers note each (album, hash) that may have changed in album_duplicates_stale. Among the
 * photos of such a pair, the first in the order below is shown, and the other guests' uploads are
 * marked. A photo with copies is also compared by its earlier versions, so that retouching it does
 * not bring the copies out. */
bool album_duplicates_refresh(struct db *db, struct err *e) {
    bool is_stale = false;
    if (!query_exists(QUERY(db, "SELECT 1 FROM album_duplicates_stale"), &is_stale, e))
        return false;
    if (!is_stale) return true;
    return RUN(db, e,
               "UPDATE album_photos SET is_duplicate = NOT is_duplicate"
               " WHERE (photo_key, album_key) IN (SELECT photo_key, album_key FROM ("
               "   SELECT a.photo_key, a.album_key, a.is_duplicate AS was_duplicate,"
               "     " IS_FROM_GUEST " AND " IS_LIVE " AND row_number() OVER ("
               "       PARTITION BY s.album_key, s.sha256"
               "       ORDER BY " IS_LIVE " DESC, p.status = 'ready' DESC,"
               "         p.status = 'failed' DESC, " IS_FROM_GUEST ", p.key"
               "     ) > 1 AS is_duplicate_now"
               "   FROM album_duplicates_stale s"
               "   CROSS JOIN albums ON albums.key = s.album_key AND has_guest_photos"
               "   CROSS JOIN versions v ON v.sha256 = s.sha256"
               "   CROSS JOIN album_photos a ON a.photo_key = v.photo_key"
               "     AND a.album_key = s.album_key"
               "   CROSS JOIN photos p ON p.key = v.photo_key"
               "   WHERE v.number = p.current_number"
               "   OR EXISTS (SELECT 1 FROM photos WHERE parent_key = p.key AND role = 'copy'))"
               " WHERE is_duplicate_now != was_duplicate)") &&
           RUN(db, e, "DELETE FROM album_duplicates_stale");
}

bool album_duplicates_remove(struct db *db, int64_t album_key, const struct version *v,
                             struct err *e) {
    return RUN(db, e,
               "DELETE FROM album_photos WHERE album_key = ? AND is_duplicate"
               " AND photo_key IN (SELECT photo_key FROM versions WHERE sha256 = ?)",
               INT(album_key), TEXT(v->sha256));
}

bool album_duplicates_senders(struct db *db, const struct viewer *viewer, const struct version *v,
                              json_t **names, struct err *e) {
    const struct share *link = viewer->link;
    return query_json(
        QUERY(
            db,
            "SELECT json_group_array(guest_name) FROM (SELECT guest_name FROM photos WHERE key IN ("
            "   SELECT ?1"
            "   UNION ALL SELECT key FROM photos WHERE parent_key = ?1 AND role = 'copy'"
            "     AND +owner_key = ?3"
            "   UNION ALL SELECT other.photo_key FROM album_photos own"
            "     CROSS JOIN versions v ON v.sha256 = ?2"
            "     CROSS JOIN album_photos other ON other.photo_key = v.photo_key"
            "       AND other.album_key = own.album_key"
            "     WHERE own.photo_key = ?1 AND other.is_duplicate"
            "     AND (own.album_key = ?4 OR EXISTS (SELECT 1 FROM album_members"
            "       WHERE user_key = ?3 AND album_key = own.album_key)))"
            " AND guest_name NOT NULL GROUP BY guest_name ORDER BY min(key))",
            INT(v->photo.key), TEXT(v->sha256), INT(viewer->user_key),
            INT(link && link->allows_view ? link->album_key : 0)),
        "", names, e);
}
