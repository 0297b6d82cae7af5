#include "store/photos/versions.h"

#include "store/photos/dates.h"
#include "store/photos/sidecars.h"
#include "store/photos/version_row.h"

static bool insert_photo(struct db *db, struct version *v, struct err *e) {
    struct photo *photo = &v->photo;
    photo->id = v->upload_id;
    photo->current_number = 1;
    photo->created_ms = photo->updated_ms = db_now_ms(db);
    /* clang-format off */
    return dates_work_out(db, v, e) && query_int(QUERY(db,
        "INSERT INTO photos (id, owner_key, status, created_ms, updated_ms, guest_key, guest_name"
        DATE_COLUMNS(AS_SELECTED) ")"
        " VALUES (?1, ?2, ?3, ?4, ?4, nullif(?5, 0), ?6" DATE_COLUMNS(AS_PARAMETER) ") RETURNING key",
        TEXT(photo->id), INT(photo->owner_key), TEXT(status_names[v->status]), NOW(db),
        INT(photo->guest.key), TEXT(photo->guest.name), DATE_COLUMNS(AS_ARGUMENT)),
        &photo->key, e);
    /* clang-format on */
}

bool versions_insert(struct db *db, struct version *v, struct err *e) {
    v->created_ms = db_now_ms(db);
    if (!v->photo.key && !insert_photo(db, v, e)) return false;
    v->active_steady_ms = db_steady_ms(db);
    struct query q = QUERY(
        db,
        "INSERT INTO versions (photo_key, number, created_ms, status_ms, upload_id, owner_key,"
        " status, door, filename, file_time_ms, correlation_id, size_bytes, sha256, storage_key,"
        " declared_type, declared_sha256, tus_metadata, commits_on_signal, received_bytes,"
        " active_steady)"
        " VALUES (?1, (SELECT coalesce(max(number), 0) + 1 FROM versions WHERE photo_key = ?1),"
        " ?2, ?2, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING key, number",
        INT(v->photo.key), NOW(db), TEXT(v->upload_id), INT(v->photo.owner_key),
        TEXT(status_names[v->status]), TEXT(v->source), TEXT(v->filename),
        INT_IF(v->file_time_ms != TIME_UNKNOWN, v->file_time_ms), TEXT(v->correlation_id),
        INT(v->size_bytes), TEXT(v->sha256), TEXT(v->storage_key), TEXT(v->declared_type),
        TEXT(v->declared_sha256), TEXT(v->tus_metadata), INT(v->commits_on_signal),
        INT(v->received_bytes), STEADY(db));
    if (query_next(&q)) {
        v->key = col_int(&q);
        v->number = col_int(&q);
    }
    return query_close(&q, e);
}

static bool save_photo(struct db *db, struct version *v, struct err *e) {
    struct photo *photo = &v->photo;
    photo->updated_ms = db_now_ms(db);
    if (v->number != photo->current_number) {
        return RUN(db, e, "UPDATE photos SET updated_ms = ? WHERE key = ?", NOW(db),
                   INT(photo->key));
    }
    /* clang-format off */
    return dates_work_out(db, v, e) && RUN(db, e,
        "UPDATE photos SET current_number = ?, status = ?, updated_ms = ?"
        DATE_COLUMNS(AS_ASSIGNMENT) " WHERE key = ?",
        INT(v->number), TEXT(status_names[v->status]), NOW(db),
        DATE_COLUMNS(AS_ARGUMENT) INT(photo->key));
    /* clang-format on */
}

bool versions_save(struct db *db, struct version *v, enum status was, struct err *e) {
    /* clang-format off */
    struct query q = QUERY(db,
        "UPDATE versions SET status_ms = iif(status = ?1, status_ms, ?2), status = ?1,"
        " sha256 = ?, revision = nullif(?, 0)" STATE_COLUMNS(AS_ASSIGNMENT)
        " WHERE key = ? AND status = ? RETURNING 1",
        TEXT(status_names[v->status]), NOW(db), TEXT(v->sha256), INT(v->revision),
        STATE_COLUMNS(AS_ARGUMENT) INT(v->key), TEXT(status_names[was]));
    /* clang-format on */
    bool is_saved = false;
    if (!query_exists(q, &is_saved, e)) return false;
    if (!is_saved) return fail(e, ERR_CONFLICT, "The photo is no longer %s.", status_names[was]);
    return save_photo(db, v, e);
}

#define COPY_VALUE(type, name) v->description.name = description->name;
#define COPY_TEXT(name, bytes) \
    v->description.name = *description->name ? arena_text(db_arena(db), description->name) : NULL;

bool versions_save_metadata(struct db *db, struct version *v, const struct description *description,
                            struct err *e) {
    DESCRIPTION_MEMBERS(COPY_VALUE, COPY_TEXT)
    if (!sidecars_outdate(db, v->photo.key, e)) return false;

    /* The first assignment changes nothing. It is there because each of the others starts with a
     * comma. */
    return RUN(db, e,
               "UPDATE versions SET created_ms = created_ms" METADATA_COLUMNS(
                   AS_ASSIGNMENT) " WHERE key = ?",
               METADATA_COLUMNS(AS_ARGUMENT) INT(v->key));
}

bool versions_rename(struct db *db, struct version *v, const char *filename, struct err *e) {
    v->filename = filename;
    return RUN(db, e, "UPDATE versions SET filename = ? WHERE key = ?", TEXT(filename),
               INT(v->key)) &&
           save_photo(db, v, e);
}

static bool read_one(struct query q, const char *if_missing, struct version *v, struct err *e) {
    if (query_next(&q)) col_version(&q, v);
    return query_close_one(&q, if_missing, e);
}

bool versions_find(struct db *db, int64_t key, struct version *v, struct err *e) {
    return read_one(QUERY(db, SELECT_VERSION " WHERE v.key = ?", INT(key)), NO_SUCH_PHOTO, v, e);
}

bool versions_find_upload(struct db *db, const char *upload_id, int64_t owner_key,
                          struct version *v, struct err *e) {
    return read_one(QUERY(db, SELECT_VERSION " WHERE upload_id = ? AND ? IN (?, v.owner_key)",
                          TEXT(upload_id), INT(owner_key), INT(ANY_OWNER)),
                    NO_SUCH_UPLOAD, v, e);
}

bool versions_find_numbered(struct db *db, int64_t photo_key, int64_t number, struct version *v,
                            struct err *e) {
    return read_one(QUERY(db, SELECT_VERSION " WHERE photo_key = ? AND number = ?", INT(photo_key),
                          INT(number)),
                    "The photo has no version of that number.", v, e);
}

bool versions_list_of_photo(struct db *db, int64_t photo_key, struct version_list *list,
                            struct err *e) {
    int64_t count = 0;
    if (!query_int(QUERY(db, "SELECT count(*) FROM versions WHERE photo_key = ?", INT(photo_key)),
                   &count, e)) {
        return false;
    }
    list->most = (size_t)count;
    return read_versions(
        QUERY(db, SELECT_VERSION " WHERE photo_key = ? ORDER BY number", INT(photo_key)), list, e);
}

bool versions_list_after(struct db *db, int64_t key, struct version_list *list, struct err *e) {
    return read_versions(QUERY(db, SELECT_VERSION " WHERE v.key > ? ORDER BY v.key", INT(key)),
                         list, e);
}

bool versions_list_idle(struct db *db, enum status status, int64_t idle_ms,
                        struct version_list *list, struct err *e) {
    return read_versions(
        QUERY(db, SELECT_VERSION " WHERE " IS_UNFINISHED " AND v.status = ? AND active_steady <= ?",
              TEXT(status_names[status]), INT(db_steady_ms(db) - idle_ms)),
        list, e);
}

bool versions_find_duplicate(struct db *db, const struct version *v, struct version *duplicate,
                             struct err *e) {
    *duplicate = (struct version){0};
    struct query q = QUERY(db,
                           SELECT_VERSION
                           " WHERE v.sha256 = ? AND v.owner_key = ? AND v.number = p.current_number"
                           " AND v.status IN ('scanning', 'scanned', 'ready', 'failed', 'blocked')"
                           " AND (p.role IS NOT 'copy' OR p.guest_key = ?3)"
                           " ORDER BY p.guest_key IS ?3 AND number = 1 AND deleted_ms IS NULL DESC,"
                           " p.role IS 'copy', p.deleted_ms NOT NULL, v.key",
                           TEXT(v->sha256), INT(v->photo.owner_key), INT(v->photo.guest.key));
    return read_one(q, "There is no such duplicate.", duplicate, e);
}

bool versions_find_same_name(struct db *db, const struct version *v, struct version *same_name,
                             struct err *e) {
    *same_name = (struct version){0};
    struct query q = QUERY(
        db,
        SELECT_VERSION " WHERE v.sha256 = ? AND v.owner_key = ? AND v.filename = ? COLLATE NOCASE"
                       " AND v.number = p.current_number AND p.role IS NOT 'copy'"
                       " AND v.status IN ('scanning', 'scanned', 'ready', 'failed', 'blocked')"
                       " ORDER BY v.key DESC",
        TEXT(v->sha256), INT(v->photo.owner_key), TEXT(v->filename));
    return read_one(q, "There is no such duplicate.", same_name, e);
}

bool versions_delete(struct db *db, const struct version *v, struct err *e) {
    return RUN(db, e, "DELETE FROM versions WHERE key = ?", INT(v->key));
}

bool versions_largest_size(struct db *db, int64_t owner_key, int64_t most_bytes,
                           int64_t *size_bytes, struct err *e) {
    return query_int(QUERY(db,
                           "SELECT size_bytes FROM versions WHERE owner_key = ? AND size_bytes <= ?"
                           " AND sha256 NOT NULL AND storage_key NOT NULL ORDER BY size_bytes DESC",
                           INT(owner_key), INT(most_bytes)),
                     size_bytes, e);
}

bool versions_count_open(struct db *db, int64_t owner_key, int64_t guest_key, int64_t *count,
                         struct err *e) {
    return query_int(QUERY(db,
                           "SELECT count(*) FROM versions v INDEXED BY versions_open_by_owner"
                           " CROSS JOIN photos p ON p.key = photo_key"
                           " WHERE v.owner_key = ? AND v.status IN ('uploading', 'transferred')"
                           " AND iif(number = 1 AND guest_name NOT NULL, guest_key, 0) = ?",
                           INT(owner_key), INT(guest_key)),
                     count, e);
}

bool versions_count_by_status(struct db *db, int64_t counts[STATUS_COUNT], struct err *e) {
    struct query q = QUERY(db, "SELECT status, versions FROM status_counts");
    while (query_next(&q)) {
        enum status status = COL_NAME(&q, status_names);
        counts[status] = col_int(&q);
    }
    return query_close(&q, e);
}
