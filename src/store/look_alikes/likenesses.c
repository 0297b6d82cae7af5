#include "store/look_alikes/likenesses.h"

#include "store/db/query.h"

#define SELECT_LOOK_ALIKES \
    "SELECT l.photo_key, group_key, cells, width, height, v.size_bytes, content_type, kind," \
    " taken_time, (SELECT sha256 FROM renditions" \
    "   WHERE version_key = v.key AND revision = v.revision AND variant = 'l'" \
    "   AND rotation = 0)" \
    " FROM likenesses l CROSS JOIN versions v USING (photo_key, number)"

static void read_look_alike(struct query *q, struct look_alike *photo) {
    *photo = (struct look_alike){0};
    photo->photo_key = col_int(q);
    photo->group_key = col_int(q);
    col_blob(q, &photo->likeness, sizeof photo->likeness);
    photo->size.width = (uint32_t)col_int(q);
    photo->size.height = (uint32_t)col_int(q);
    photo->size_bytes = col_int(q);
    photo->content_type = col_text(q);
    photo->kind = (enum kind)COL_NAME(q, kind_names);
    const char *taken = col_text(q);
    if (!taken || !date_parse(taken, &photo->taken)) photo->taken = (struct taken_time){0};
    photo->thumbnail_sha256 = col_text(q);
}

static bool read_list(struct query q, struct look_alike_list *list, struct err *e) {
    while (list->count < list->most && query_next(&q))
        read_look_alike(&q, &list->items[list->count++]);
    return query_close(&q, e);
}

bool likenesses_save(struct db *db, const struct version *v, const struct likeness *likeness,
                     uint32_t bucket, struct err *e) {
    return RUN(db, e, "DELETE FROM likenesses WHERE photo_key = ? AND number != ?",
               INT(v->photo.key), INT(v->number)) &&
           RUN(db, e,
               "INSERT INTO likenesses (photo_key, number, owner_key, bucket, cells)"
               " VALUES (?, ?, ?, ?, ?)"
               " ON CONFLICT DO UPDATE SET bucket = excluded.bucket, cells = excluded.cells",
               INT(v->photo.key), INT(v->number), INT(v->photo.owner_key), INT(bucket),
               BLOB(likeness, sizeof *likeness));
}

bool likenesses_delete(struct db *db, const struct version *v, struct err *e) {
    return RUN(db, e, "DELETE FROM likenesses WHERE photo_key = ? AND number <= ?",
               INT(v->photo.key), INT(v->number));
}

bool likenesses_find(struct db *db, int64_t photo_key, struct look_alike *photo, struct err *e) {
    struct query q = QUERY(db, SELECT_LOOK_ALIKES " WHERE l.photo_key = ?", INT(photo_key));
    if (query_next(&q)) read_look_alike(&q, photo);
    return query_close_one(&q, "This photo has no likeness.", e);
}

bool likenesses_list_bucket(struct db *db, int64_t owner_key, uint32_t bucket,
                            struct look_alike_list *list, struct err *e) {
    return read_list(QUERY(db,
                           SELECT_LOOK_ALIKES
                           " WHERE l.owner_key = ? AND bucket = ? ORDER BY l.photo_key DESC",
                           INT(owner_key), INT(bucket)),
                     list, e);
}

bool likenesses_list_group(struct db *db, int64_t group_key, struct look_alike_list *list,
                           struct err *e) {
    return read_list(QUERY(db, SELECT_LOOK_ALIKES " WHERE group_key = ?", INT(group_key)), list, e);
}

bool likenesses_count_group(struct db *db, int64_t group_key, int64_t *count, struct err *e) {
    return query_int(
        QUERY(db, "SELECT count(*) FROM likenesses WHERE group_key = ?", INT(group_key)), count, e);
}

bool likenesses_insert_group(struct db *db, int64_t owner_key, int64_t *group_key, struct err *e) {
    return query_int(QUERY(db, "INSERT INTO look_alike_groups (owner_key) VALUES (?) RETURNING key",
                           INT(owner_key)),
                     group_key, e);
}

bool likenesses_set_group(struct db *db, int64_t photo_key, int64_t group_key, struct err *e) {
    return RUN(db, e, "UPDATE likenesses SET group_key = ? WHERE photo_key = ?", INT(group_key),
               INT(photo_key));
}

bool likenesses_set_kept(struct db *db, int64_t photo_key, bool is_kept, struct err *e) {
    return RUN(db, e, "UPDATE likenesses SET is_kept = ?1 WHERE photo_key = ?2 AND is_kept != ?1",
               INT(is_kept), INT(photo_key));
}

bool likenesses_next_open_group(struct db *db, int64_t owner_key, int64_t before_key,
                                int64_t *group_key, struct err *e) {
    return query_int(QUERY(db,
                           "SELECT key FROM look_alike_groups"
                           " WHERE owner_key = ? AND is_open AND key < ? ORDER BY key DESC LIMIT 1",
                           INT(owner_key), INT(before_key ? before_key : INT64_MAX)),
                     group_key, e);
}

bool likenesses_list_shown(struct db *db, int64_t group_key,
                           struct group_member members[LOOK_ALIKES_MAX], size_t *count,
                           struct err *e) {
    struct query q = QUERY(
        db, "SELECT photo_key, is_kept FROM shown_look_alikes WHERE group_key = ?", INT(group_key));
    for (*count = 0; *count < LOOK_ALIKES_MAX && query_next(&q); ++*count) {
        members[*count].photo_key = col_int(&q);
        members[*count].is_kept = col_int(&q);
    }
    return query_close(&q, e);
}

bool likenesses_find_shown_group(struct db *db, int64_t photo_key, int64_t *group_key,
                                 struct err *e) {
    return query_int(
        QUERY(db, "SELECT group_key FROM shown_look_alikes WHERE photo_key = ?", INT(photo_key)),
        group_key, e);
}
