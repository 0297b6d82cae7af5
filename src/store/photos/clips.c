#include "store/photos/clips.h"

#include "store/photos/version_row.h"

bool clips_find_companion(struct db *db, int64_t picture_key, struct version *clip, struct err *e) {
    struct query q = QUERY(db,
                           "SELECT " VERSION_COLUMNS " FROM photos p CROSS JOIN versions v"
                           " ON v.photo_key = p.key AND v.number = p.current_number"
                           " WHERE p.parent_key = ? AND p.role = 'companion' AND v.kind = 'video'",
                           INT(picture_key));
    if (query_next(&q)) col_version(&q, clip);
    return query_close_one(&q, "This photo has no video.", e);
}

bool clips_hurry_transcode(struct db *db, int64_t version_key, struct err *e) {
    return RUN(db, e,
               "UPDATE inbox SET is_background = 0, state = 'ready', due_steady = NULL"
               " WHERE version_key = ? AND consumer = 'transcode'"
               " AND (state = 'delayed' OR state = 'ready' AND is_background)",
               INT(version_key));
}

bool clips_forget_copy(struct db *db, int64_t version_key, struct err *e) {
    return RUN(db, e, "DELETE FROM renditions WHERE version_key = ? AND variant = 'playback'",
               INT(version_key)) &&
           RUN(db, e, "DELETE FROM stage_results WHERE version_key = ? AND stage = 'transcode'",
               INT(version_key));
}
