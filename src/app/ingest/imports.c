#include "app/ingest/imports.h"

#include <stdlib.h>

#include "app/photos/companions.h"
#include "app/photos/edits.h"
#include "app/sharing/albums.h"
#include "model/date.h"
#include "store/ingest/imports.h"
#include "store/photos/photos.h"

#define ZONE_STEP_S (15 * 60LL)
#define ZONE_MAX_S (14 * 3600LL)
#define ROUNDING_S 2

const struct import_state import_absent = {"absent", "the library does not have it", NULL};
const struct import_state import_purged = {"deleted", "its owner has deleted it", NULL};

static struct import_state damaged(const char *photo_id) {
    const char *why = "the library's copy is damaged; run `fsck --repair`, and import it again";
    return (struct import_state){"damaged", why, photo_id};
}

struct import_state import_state_of(struct arena *a, const struct version *v) {
    const char *id = v->photo.id;
    if (v->reason == REASON_MALWARE || v->status == STATUS_BLOCKED) {
        const char *name = v->detail ? v->detail : "no name";
        const char *advice = v->status == STATUS_BLOCKED
                                 ? "; it is kept unserved, and `release` undoes a false alarm"
                                 : "";
        const char *why = arena_printf(a, "it holds malware (%s)%s", name, advice);
        return (struct import_state){"refused", why, id};
    }
    if (v->photo.deleted_ms)
        return (struct import_state){"deleted", "it is in its owner's trash", id};
    if (!v->storage_key) return (struct import_state){import_absent.name, import_absent.why, id};
    if (v->reason == REASON_PAYLOAD_MISSING) return damaged(id);
    if (v->status == STATUS_SCANNING) return (struct import_state){"scanning", NULL, id};
    if (version_may_be_read(v)) return (struct import_state){"stored", NULL, id};
    return (struct import_state){"refused", "it could not be scanned, and stays in quarantine", id};
}

bool import_state_of_path(struct db *db, const struct path_entry *entry, struct import_state *state,
                          struct err *e) {
    if (entry->left_out) {
        *state = (struct import_state){"ignored", entry->left_out, NULL};
    } else if (entry->is_lost) {
        *state = damaged(entry->photo_id);
    } else if (!entry->photo_id) {
        *state = import_purged;
    } else {
        struct photo_view view;
        if (!photos_find(db, entry->photo_id, ANY_OWNER, &view, e)) return false;
        *state = import_state_of(db_arena(db), &view.current);
    }
    return true;
}

bool import_state_of_hash(struct db *db, int64_t owner_key, const char *sha256, struct version *v,
                          struct import_state *state, struct err *e) {
    if (!allow_missing(imports_find_bytes(db, owner_key, sha256, v, e), e)) return false;
    if (v->key) {
        *state = import_state_of(db_arena(db), v);
        return true;
    }
    bool was_deleted = false;
    if (!photos_was_deleted(db, owner_key, sha256, &was_deleted, e)) return false;
    *state = was_deleted ? import_purged : import_absent;
    return true;
}

struct import_state import_state_on_disk(struct blobs *blobs, struct arena *a,
                                         const struct version *v) {
    bool is_intact = blob_examine(blobs, blob_of_version(v), 0) == BLOB_INTACT;
    return is_intact ? import_state_of(a, v) : damaged(v->photo.id);
}

static const char *mark_of_instant(struct db *db, const struct taken_time *time) {
    return arena_printf(db_arena(db), "instant %lld", (long long)date_instant_ms(time));
}

/* If the camera recorded no time zone, the two may differ by the offset of any real zone. */
static bool is_same_moment(const struct taken_time *instant, const struct taken_time *own) {
    int64_t gap_s = llabs(date_instant_ms(own) - date_instant_ms(instant)) / SECOND_MS;
    if (own->has_offset) return gap_s <= ROUNDING_S;
    return gap_s <= ZONE_MAX_S + ROUNDING_S && (gap_s + ROUNDING_S) % ZONE_STEP_S <= 2 * ROUNDING_S;
}

bool import_settle_date(struct db *db, struct version *v, struct err *e) {
    const struct taken_time *edited = &v->photo.edited_time;
    bool is_imported = false;
    if (v->number != v->photo.current_number || !edited->known || !v->picture.taken.known ||
        !edited->has_offset || edited->offset_minutes != 0 ||
        !is_same_moment(edited, &v->picture.taken)) {
        return true;
    }
    if (!imports_has_mark(db, v->photo.key, mark_of_instant(db, edited), &is_imported, e))
        return false;
    return !is_imported || edit_time(db, v, (struct taken_time){0}, e);
}

static bool take_time(struct db *db, struct version *v, const struct details *d, struct err *e) {
    bool is_new = false;
    if (d->time.known && !imports_mark(db, v->photo.key, "date", &is_new, e)) return false;
    if (!is_new || v->photo.edited_time.known) return true;
    if (!edit_time(db, v, d->time, e)) return false;
    if (!d->is_instant) return true;
    return imports_mark(db, v->photo.key, mark_of_instant(db, &d->time), &is_new, e) &&
           import_settle_date(db, v, e);
}

static bool take_caption(struct db *db, struct version *v, const char *caption, struct err *e) {
    bool is_new = false;
    if (caption && !imports_mark(db, v->photo.key, "caption", &is_new, e)) return false;
    if (!is_new || v->photo.edited.caption) return true;
    return edit_caption(db, v, caption, e);
}

static bool take_favourite(struct db *db, struct version *v, bool is_favourite, struct err *e) {
    bool is_new = false;
    if (is_favourite && !imports_mark(db, v->photo.key, "favourite", &is_new, e)) return false;
    return !is_new || edit_favourite(db, v, true, e);
}

static bool take_album(struct db *db, const struct photo *photo, const char *title, struct err *e) {
    struct album album = {.owner_key = photo->owner_key, .title = title};
    bool is_new = false;
    if (!imports_mark(db, photo->key, arena_printf(db_arena(db), "album %s", title), &is_new, e)) {
        return false;
    }
    if (!is_new) return true;
    if (!allow_missing(imports_find_album(db, photo->owner_key, title, &album.key, e), e))
        return false;
    if (!album.key && !album_create(db, &album, e)) return false;
    return imports_keep_album(db, album.key, title, e) &&
           albums_add_photo(db, album.key, photo->key, e);
}

bool import_details(struct db *db, struct version *current, const struct details *details,
                    struct err *e) {
    const struct photo *photo = &current->photo;
    if (photo->parent_key || photo->deleted_ms || status_is_final(current->status)) return true;
    bool ok = take_time(db, current, details, e) &&
              take_caption(db, current, details->caption, e) &&
              take_favourite(db, current, details->is_favourite, e);
    for (const char **title = details->albums; ok && *title; title++) {
        ok = take_album(db, photo, *title, e);
    }
    return ok && companions_pair_photo(db, current, e);
}

bool import_allow_deleted(struct db *db, struct path_ingest *file, struct err *e) {
    const struct version *upload = &file->commit.upload;
    file->commit.is_unattended = false;
    return imports_forget_purge(db, upload->photo.owner_key, upload->sha256, e);
}
