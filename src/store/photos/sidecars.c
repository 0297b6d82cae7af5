#include "store/photos/sidecars.h"

#include "store/db/connection.h"
#include "store/photos/dates.h"
#include "store/photos/photos.h"
#include "store/photos/version_row.h"
#include "store/queue/changes.h"

#define XMP_FILES_MAX 8 /* of different names, for one photo */

bool sidecars_find_imported(struct db *db, int64_t photo_key, struct sidecar_values *values,
                            struct err *e) {
    struct annotations *found = &values->annotations;
    struct query q = QUERY(db,
                           "SELECT title, caption, tags, people, rating, archived, latitude,"
                           " longitude, time FROM imported_sidecars WHERE photo_key = ?",
                           INT(photo_key));
    *values = (struct sidecar_values){0};
    if (query_next(&q)) {
        found->title = col_text(&q);
        found->caption = col_text(&q);
        found->tags = col_text(&q);
        found->people = col_text(&q);
        found->rating = col_optional(&q);
        found->archived = col_optional(&q);
        found->has_place = !col_is_null(&q);
        found->place.latitude = col_real(&q);
        found->place.longitude = col_real(&q);
        values->time = col_date(&q);
    }
    return query_close(&q, e);
}

/* Each edit of an XMP file arrives as a new companion of the same name. The latest edit that is not
 * damaged counts. Files of different names, such as those of a RAW file and its JPEG, all count,
 * with the latest on top. A file in the trash counts only if its picture is there too.
 * *created gets their CreateDate. */
static bool read_xmp_files(struct db *db, const struct photo *picture,
                           struct sidecar_values *values, struct taken_time *created,
                           struct err *e) {
    const char *names[XMP_FILES_MAX];
    size_t count = 0;
    struct query q = QUERY(db,
                           "SELECT " VERSION_COLUMNS " FROM photos p CROSS JOIN versions v"
                           " ON v.photo_key = p.key AND v.number = p.current_number"
                           " WHERE p.parent_key = ? AND p.role = 'companion'"
                           " AND v.content_type = '" XMP_CONTENT_TYPE "'"
                           " AND coalesce(v.reason, '') NOT IN"
                           " ('corrupt', 'truncated', 'too_large', 'malware')"
                           " AND (p.deleted_ms IS NULL OR ?) ORDER BY " LAST_RECEIVED_FIRST,
                           INT(picture->key), INT(picture->deleted_ms != 0));
    *values = (struct sidecar_values){0};
    for (struct version xmp; count < COUNT(names) && query_next(&q);) {
        col_version(&q, &xmp);
        if (text_index(xmp.filename, names, count) >= 0) continue;
        names[count++] = xmp.filename;
        struct sidecar_values older = {annotations_of_file(&xmp.description), xmp.picture.taken};
        *values = sidecar_values_over(*values, older);
        if (!created->known) *created = xmp.picture.lesser_time;
    }
    return query_close(&q, e);
}

static bool derive_layer(struct db *db, struct version *v, struct err *e) {
    struct photo *photo = &v->photo;
    struct sidecar_values imported;
    struct sidecar_values from_xmp;
    struct taken_time created = {0};
    if (!sidecars_find_imported(db, photo->key, &imported, e) ||
        !read_xmp_files(db, photo, &from_xmp, &created, e)) {
        return false;
    }
    struct sidecar_values layer = sidecar_values_over(from_xmp, imported);

    /* CreateDate may be the time of a scan or an export, so it never replaces a capture time. */
    if (!layer.time.known && !date_is_plausible(v, &v->picture.taken)) layer.time = created;
    struct sidecar_values was = {photo->sidecar, photo->sidecar_time};
    if (!sidecar_values_differ(db_arena(db), &was, &layer)) return true;
    photo->sidecar = layer.annotations;
    photo->sidecar_time = layer.time;
    photo->updated_ms = db_now_ms(db);
    /* clang-format off */
    return dates_work_out(db, v, e) && changes_note_photo(db, photo->key, e) && RUN(db, e,
        "UPDATE photos SET updated_ms = ?" SIDECAR_COLUMNS(AS_ASSIGNMENT)
        DATE_COLUMNS(AS_ASSIGNMENT) " WHERE key = ?",
        NOW(db), SIDECAR_COLUMNS(AS_ARGUMENT) DATE_COLUMNS(AS_ARGUMENT) INT(photo->key));
    /* clang-format on */
}

bool sidecars_save_imported(struct db *db, struct version *current,
                            const struct sidecar_values *values, struct err *e) {
    const struct annotations *given = &values->annotations;
    return RUN(db, e,
               "INSERT OR REPLACE INTO imported_sidecars VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
               INT(current->photo.key), TEXT(given->title), TEXT(given->caption), TEXT(given->tags),
               TEXT(given->people), SAVE_OPTIONAL(given->rating), SAVE_OPTIONAL(given->archived),
               SAVE_LAYER_LATITUDE(*given), SAVE_LAYER_LONGITUDE(*given),
               SAVE_DATE(values->time)) &&
           derive_layer(db, current, e);
}

bool sidecars_outdate(struct db *db, int64_t photo_key, struct err *e) {
    return RUN(db, e,
               "INSERT OR IGNORE INTO sidecars_stale SELECT parent_key FROM photos"
               " WHERE parent_key = ? AND role = 'companion'",
               INT(photo_key));
}

static bool refresh_photo(struct db *db, int64_t key, struct err *e) {
    struct photo_view view = {0};
    return RUN(db, e, "DELETE FROM sidecars_stale WHERE photo_key = ?", INT(key)) &&
           allow_missing(photos_find_key(db, key, &view, e), e) &&
           (!view.current.key || derive_layer(db, &view.current, e));
}

/* It runs between steps, so it brings an arena of its own. */
bool sidecars_refresh(struct db *db, struct err *e) {
    struct arena *of_last_step = db_arena(db);
    struct arena arena = {0};
    db_act_for(db, &arena, db_cause(db));
    int64_t key = 0;
    bool ok = true;
    do {
        ok = query_int(QUERY(db, "SELECT min(photo_key) FROM sidecars_stale"), &key, e) &&
             (!key || refresh_photo(db, key, e));
        arena_release(&arena);
    } while (ok && key);
    db_act_for(db, of_last_step, db_cause(db));
    return ok;
}
