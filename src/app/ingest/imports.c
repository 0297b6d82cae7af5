#include "app/ingest/imports.h"

#include <stdlib.h>

#include "app/photos/companions.h"
#include "app/photos/edits.h"
#include "app/sharing/albums.h"
#include "model/date.h"
#include "store/ingest/imports.h"

#define ZONE_STEP_S (15 * 60LL)
#define ZONE_MAX_S (14 * 3600LL)
#define ROUNDING_S 2

static const char *mark_of_instant(struct db *db, const struct taken_time *time) {
    return arena_printf(db_arena(db), "instant %lld", (long long)date_instant_ms(time));
}

/* A camera that names no zone may have been in any. */
static bool tells_the_same(const struct taken_time *instant, const struct taken_time *own) {
    int64_t gap_s = llabs(date_instant_ms(own) - date_instant_ms(instant)) / SECOND_MS;
    if (own->has_offset) return gap_s <= ROUNDING_S;
    return gap_s <= ZONE_MAX_S + ROUNDING_S && (gap_s + ROUNDING_S) % ZONE_STEP_S <= 2 * ROUNDING_S;
}

bool import_settle_date(struct db *db, struct version *v, struct err *e) {
    const struct taken_time *edited = &v->photo.edited_time;
    bool is_imported = false;
    if (v->number != v->photo.current_number || !edited->known || !v->picture.taken.known ||
        !edited->has_offset || edited->offset_minutes != 0 ||
        !tells_the_same(edited, &v->picture.taken)) {
        return true;
    }
    return imports_has_mark(db, v->photo.key, mark_of_instant(db, edited), &is_imported, e) &&
           (!is_imported || edit_time(db, v, (struct taken_time){0}, e));
}

static bool take_time(struct db *db, struct version *v, const struct details *d, struct err *e) {
    bool is_new = false;
    if (d->time.known && !imports_mark(db, v->photo.key, "date", &is_new, e)) return false;
    if (!is_new || v->photo.edited_time.known) return true;
    return edit_time(db, v, d->time, e) &&
           (!d->is_instant ||
            (imports_mark(db, v->photo.key, mark_of_instant(db, &d->time), &is_new, e) &&
             import_settle_date(db, v, e)));
}

static bool take_caption(struct db *db, struct version *v, const char *caption, struct err *e) {
    bool is_new = false;
    return !caption || (imports_mark(db, v->photo.key, "caption", &is_new, e) &&
                        (!is_new || v->photo.caption || edit_caption(db, v, caption, e)));
}

static bool take_favourite(struct db *db, struct version *v, struct err *e) {
    bool is_new = false;
    return imports_mark(db, v->photo.key, "favourite", &is_new, e) &&
           (!is_new || edit_favourite(db, v, true, e));
}

static bool take_album(struct db *db, const struct photo *photo, const char *title, struct err *e) {
    struct album album = {.owner_key = photo->owner_key, .title = title};
    bool is_new = false;
    if (!imports_mark(db, photo->key, arena_printf(db_arena(db), "album %s", title), &is_new, e)) {
        return false;
    }
    return !is_new ||
           (allow_missing(imports_find_album(db, photo->owner_key, title, &album.key, e), e) &&
            (album.key || album_create(db, &album, e)) &&
            imports_keep_album(db, album.key, title, e) &&
            albums_add_photo(db, album.key, photo->key, e));
}

bool import_details(struct db *db, struct version *current, const struct details *details,
                    struct err *e) {
    const struct photo *photo = &current->photo;
    if (photo->parent_key || photo->deleted_ms || status_is_final(current->status)) return true;
    bool ok = take_time(db, current, details, e) &&
              take_caption(db, current, details->caption, e) &&
              (!details->is_favourite || take_favourite(db, current, e));
    for (const char **title = details->albums; ok && *title; title++) {
        ok = take_album(db, photo, *title, e);
    }
    return ok && companions_pair_photo(db, current, e);
}

bool import_restore_file(struct db *db, struct path_ingest *path_ingest, struct err *e) {
    const struct version *upload = &path_ingest->commit.upload;
    path_ingest->commit.is_unattended = false;
    return imports_forget_purge(db, upload->photo.owner_key, upload->sha256, e) &&
           path_ingest_write(db, path_ingest, e);
}
