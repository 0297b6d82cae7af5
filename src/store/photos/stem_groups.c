#include "store/photos/stem_groups.h"

#include "store/db/query.h"
#include "store/photos/photos.h"

#define IN_GROUP " WHERE owner_key = ?1 AND stem = ?2 AND way = ?3 AND folder = ?4"

static bool has_photo(const struct stem_group *group, int64_t photo_key) {
    for (size_t i = 0; i < group->count; i++) {
        if (group->files[i]->version.photo.key == photo_key) return true;
    }
    return false;
}

static bool add_file(struct query *q, int64_t owner_key, struct stem_group *group, struct err *e) {
    struct stem_file file = {0};
    struct photo_view view = {0};
    file.name = col_text(q);
    file.modified_ms = col_int(q);
    int64_t photo_key = col_int(q);
    if (photo_key && has_photo(group, photo_key)) return true;
    if (photo_key && !photos_find_key(q->db, photo_key, &view, e)) return false;
    if (status_is_final(view.current.status)) return true;
    if (photo_key && view.current.photo.owner_key != owner_key) return true; /* given away */
    file.version = view.current;
    group->files[group->count] = ARENA_NEW(db_arena(q->db), struct stem_file);
    *group->files[group->count++] = file;
    return true;
}

static bool read_group(struct query q, int64_t owner_key, struct stem_group *group, struct err *e) {
    *group =
        (struct stem_group){ARENA_ARRAY(db_arena(q.db), struct stem_file *, 2 * STEM_GROUP_MAX), 0};
    bool ok = true;
    while (ok && query_next(&q)) ok = add_file(&q, owner_key, group, e);
    return query_close(&q, e) && ok;
}

static struct query query_uploads(struct db *db, const struct path *path) {
    return QUERY(db,
                 "SELECT name, modified_ms, photo_key FROM upload_paths"
                 " WHERE owner_key = ? AND stem = ? AND folder = ? ORDER BY photo_key DESC LIMIT ?",
                 INT(path->owner_key), TEXT(name_stem(db_arena(db), path->name)),
                 TEXT(path->folder), INT(STEM_GROUP_MAX));
}

bool stem_group_read(struct db *db, const struct path *path, struct stem_group *group,
                     struct err *e) {
    struct arena *a = db_arena(db);
    if (path->source == SOURCE_UPLOAD)
        return read_group(query_uploads(db, path), path->owner_key, group, e);
    struct query q = QUERY(
        db,
        "SELECT * FROM (SELECT name, modified_ms, photo_key FROM paths"
        "   INDEXED BY paths_by_stem" IN_GROUP " AND left_out IS NULL AND NOT is_folder"
        "   ORDER BY key LIMIT ?5)"
        " UNION ALL SELECT * FROM (SELECT name, modified_ms, photo_key FROM unpaired_paths" IN_GROUP
        "   ORDER BY photo_key LIMIT ?5)",
        INT(path->owner_key), TEXT(name_stem(a, path->name)), TEXT(path_source_names[path->source]),
        TEXT(path->folder), INT(STEM_GROUP_MAX));
    return read_group(q, path->owner_key, group, e);
}

/* A guest's files are left out. Otherwise a picture from a guest could take a video that its owner
 * has not shared, and show it to that guest and to the link's album. */
bool stem_group_read_identified(struct db *db, int64_t owner_key, const char *content_id,
                                struct stem_group *group, struct err *e) {
    return read_group(QUERY(db,
                            "SELECT filename, v.created_ms, photo_key FROM versions v"
                            " CROSS JOIN photos p ON p.key = photo_key"
                            " WHERE v.owner_key = ? AND content_id = ? AND guest_name IS NULL"
                            " ORDER BY v.key LIMIT ?",
                            INT(owner_key), TEXT(content_id), INT(STEM_GROUP_MAX)),
                      owner_key, group, e);
}

bool stem_group_paths(struct db *db, int64_t photo_key, struct path paths[STEM_GROUP_MAX],
                      size_t *count, struct err *e) {
    struct query q = QUERY(db,
                           "SELECT owner_key, way, folder, name FROM unpaired_paths u"
                           " WHERE photo_key = ?1 AND NOT EXISTS (SELECT 1 FROM paths"
                           "   WHERE (owner_key, way, folder, name, photo_key)"
                           "   = (u.owner_key, u.way, u.folder, u.name, ?1))"
                           " UNION ALL SELECT owner_key, way, folder, name FROM paths"
                           " WHERE photo_key = ?1 AND stem NOT NULL"
                           " UNION ALL SELECT owner_key, ?2, folder, name FROM upload_paths"
                           " WHERE photo_key = ?1",
                           INT(photo_key), TEXT(path_source_names[SOURCE_UPLOAD]));
    for (*count = 0; *count < STEM_GROUP_MAX && query_next(&q); ++*count) {
        struct path *path = &paths[*count];
        path->owner_key = col_int(&q);
        path->source = COL_NAME(&q, path_source_names);
        path->folder = col_text(&q);
        path->name = col_text(&q);
    }
    return query_close(&q, e);
}

bool stem_group_remember(struct db *db, const struct path *path, int64_t modified_ms,
                         int64_t photo_key, struct err *e) {
    const char *stem = name_stem(db_arena(db), path->name);
    if (!stem) return stem_group_forget(db, photo_key, e);
    return RUN(db, e, "INSERT OR REPLACE INTO unpaired_paths VALUES (?, ?, ?, ?, ?, ?, ?)",
               INT(photo_key), INT(path->owner_key), TEXT(path_source_names[path->source]),
               TEXT(path->folder), TEXT(path->name), TEXT(stem), INT(modified_ms));
}

bool stem_group_forget(struct db *db, int64_t photo_key, struct err *e) {
    return RUN(db, e, "DELETE FROM unpaired_paths WHERE photo_key = ?", INT(photo_key));
}

bool stem_group_save_upload(struct db *db, const struct path *path, int64_t modified_ms,
                            int64_t photo_key, struct err *e) {
    const char *stem = name_stem(db_arena(db), path->name);
    if (!stem) return true;
    return RUN(db, e, "INSERT OR REPLACE INTO upload_paths VALUES (?, ?, ?, ?, ?, ?)",
               INT(photo_key), INT(path->owner_key), TEXT(path->folder), TEXT(path->name),
               TEXT(stem), INT(modified_ms));
}

bool stem_group_renew_stems(struct db *db, int64_t photo_key, struct err *e) {
    for (int64_t key = 0;;) {
        struct query q =
            QUERY(db, "SELECT key, name FROM paths WHERE photo_key = ? AND key > ? ORDER BY key",
                  INT(photo_key), INT(key));
        if (!query_next(&q)) return query_close(&q, e);
        key = col_int(&q);
        const char *stem = name_stem(db_arena(db), col_text(&q));
        if (!query_close(&q, e) ||
            !RUN(db, e, "UPDATE paths SET stem = ? WHERE key = ?", TEXT(stem), INT(key))) {
            return false;
        }
    }
}
