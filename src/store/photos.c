#include "store/photos.h"

#include "store/version_row.h"

#define SELECT_VIEW(photos) \
    "SELECT " VERSION_COLUMNS ", n.upload_id, n.status, n.reason FROM " photos \
    " CROSS JOIN versions v ON v.photo_key = p.key AND v.number = p.current_number" \
    " LEFT JOIN versions n ON n.key = (" \
    "   SELECT key FROM versions WHERE photo_key = p.key AND number > p.current_number" \
    "   AND status NOT IN ('cancelled', 'expired') ORDER BY number DESC)"

#define AFTER_CURSOR \
    " AND p.owner_key = ?1 AND (p.sort_ms, p.key) < (?2, ?3) ORDER BY p.sort_ms DESC, p.key DESC"

static void col_view(struct query *q, struct photo_view *view) {
    col_version(q, &view->current);
    view->pending.upload_id = col_text(q);
    view->pending.status = COL_NAME(q, status_names);
    view->pending.reason = COL_NAME(q, reason_names);
}

bool photos_find(struct db *db, const char *id, int64_t owner_key, struct photo_view *view,
                 struct err *e) {
    struct query q = QUERY(db, SELECT_VIEW("photos p") " WHERE p.id = ? AND ? IN (?, p.owner_key)",
                           TEXT(id), INT(owner_key), INT(ANY_OWNER));
    if (query_next(&q)) col_view(&q, view);
    return query_close_one(&q, NO_SUCH_PHOTO, e);
}

/* No status name is part of another, so instr can search such a list. */
static const char *list_statuses(struct arena *arena, unsigned statuses) {
    const char *list = "";
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        if (!(statuses & STATUS_BIT(status))) continue;
        list = arena_printf(arena, "%s%s%s", list, *list ? "," : "", status_names[status]);
    }
    return list;
}

static struct query open_list(struct db *db, const struct photo_filter *f) {
    struct arg owner = INT(f->owner_key);
    struct arg sort = INT(f->after_sort_ms);
    struct arg key = INT(f->after_key);
    struct arg statuses = TEXT(list_statuses(db_arena(db), f->statuses));
    if (f->ids) {
        return QUERY(db,
                     SELECT_VIEW("photos p") " WHERE p.key IN ("
                                             "   SELECT photos.key FROM json_each(?5) j CROSS JOIN "
                                             "photos ON photos.id = j.value)"
                                             " AND instr(?4, p.status) AND +p.owner_key = ?1"
                                             " AND (p.sort_ms, p.key) < (?2, ?3) ORDER BY "
                                             "p.sort_ms DESC, p.key DESC",
                     owner, sort, key, statuses, TEXT(f->ids));
    }
    if (__builtin_popcount(f->statuses) == 1) {
        return QUERY(
            db,
            SELECT_VIEW(
                "photos p INDEXED BY photos_by_status") " WHERE p.status = ?4 AND (p.deleted_ms IS "
                                                        "NULL) = ?5" AFTER_CURSOR,
            owner, sort, key, statuses, INT(!f->in_trash));
    }
    return QUERY(
        db,
        SELECT_VIEW(
            "photos p INDEXED BY photos_by_time") " WHERE instr(?4, p.status) AND (p.deleted_ms IS "
                                                  "NULL) = ?5" AFTER_CURSOR,
        owner, sort, key, statuses, INT(!f->in_trash));
}

bool photos_list(struct db *db, const struct photo_filter *filter, struct photo_view *views,
                 size_t *count, struct err *e) {
    struct query q = open_list(db, filter);
    for (*count = 0; *count < filter->limit && query_next(&q); ++*count)
        col_view(&q, &views[*count]);
    return query_close(&q, e);
}

bool photos_set_in_trash(struct db *db, struct photo *photo, bool in_trash, struct err *e) {
    photo->deleted_ms = in_trash ? db_now_ms(db) : 0;
    photo->updated_ms = db_now_ms(db);
    return RUN(db, e,
               "UPDATE photos SET deleted_ms = ?, deleted_steady = ?, updated_ms = ? WHERE key = ?",
               INT_IF(in_trash, db_now_ms(db)), INT_IF(in_trash, db_steady_ms(db)), NOW(db),
               INT(photo->key));
}

bool photos_delete(struct db *db, const struct photo *photo, struct err *e) {
    return RUN(db, e, "DELETE FROM photos WHERE key = ?", INT(photo->key));
}
