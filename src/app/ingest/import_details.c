#include "app/ingest/import_details.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "app/photos/companions.h"
#include "app/photos/edits.h"
#include "app/photos/sidecars.h"
#include "app/sharing/albums.h"
#include "base/buffer.h"
#include "base/digest.h"
#include "store/ingest/imports.h"

/* Earlier releases stored an imported caption or date as an edit, and marked the photo. If that
 * edit is gone, the owner has removed it, and it must not come back. A caption that is still the
 * imported one moves to the sidecar's layer, where a later import can change it. */
static bool respect_old_marks(struct db *db, struct version *v, struct import_details *d,
                              struct err *e) {
    const struct photo *photo = &v->photo;
    bool had_date = false;
    bool had_caption = false;
    if (!imports_has_mark(db, photo->key, "date", &had_date, e) ||
        !imports_has_mark(db, photo->key, "caption", &had_caption, e)) {
        return false;
    }
    if (had_date && !photo->edited_time.known && !photo->sidecar_time.known)
        d->values.time = d->edits.time = (struct taken_time){0};
    if (!had_caption) return true;
    if (!photo->edited.caption) d->values.annotations.caption = d->edits.annotations.caption = NULL;
    if (!text_equal(photo->edited.caption, d->values.annotations.caption)) return true;
    return edit_caption(db, v, NULL, e) && imports_unmark(db, photo->key, "caption", e);
}

static const char *or_unset(const char *text) {
    return text ? text : "\1";
}

static const char *mark_of_edits(struct arena *a, const struct sidecar_values *edits) {
    const struct annotations *n = &edits->annotations;
    struct buffer text = {0};
    buffer_printf(&text, "%s\2%s\2%s\2%s\2%d %d %d %d %d %a %a %s", or_unset(n->title),
                  or_unset(n->caption), or_unset(n->tags), or_unset(n->people), n->rating.is_set,
                  n->rating.value, n->archived.is_set, n->archived.value, n->has_place,
                  n->place.latitude, n->place.longitude, date_format(&edits->time).text);
    if (n->rotation) buffer_printf(&text, " %d", n->rotation);
    const char *mark = arena_printf(a, "edits %s", sha256_of(text.bytes, text.size).hex);
    buffer_release(&text);
    return mark;
}

/* The first export fills the fields that the owner has not edited here. A later one replaces the
 * edits only while they are exactly those that an import has left. */
static bool take_edits(struct db *db, struct version *v, struct sidecar_values edits,
                       struct err *e) {
    struct arena *a = db_arena(db);
    int64_t key = v->photo.key;
    struct sidecar_values own = {v->photo.edited, v->photo.edited_time};
    bool is_first = false;
    bool is_untouched = false;
    if (!sidecar_values_differ(a, &edits, &(struct sidecar_values){0})) return true;
    edits.time.is_utc = false; /* as edit_time stores it */
    if (!imports_mark(db, key, "edits", &is_first, e) ||
        !imports_has_mark(db, key, mark_of_edits(a, &own), &is_untouched, e)) {
        return false;
    }
    if (!is_first && !is_untouched) return true;

    struct sidecar_values merged = is_untouched ? edits : sidecar_values_over(own, edits);
    bool is_new = false;
    if (!edit_annotations(db, v, &merged.annotations, e) || !edit_time(db, v, merged.time, e))
        return false;
    bool holds_own_edits = sidecar_values_differ(a, &merged, &edits);
    return holds_own_edits || imports_mark(db, key, mark_of_edits(a, &merged), &is_new, e);
}

static bool take_favourite(struct db *db, struct version *v, struct err *e) {
    bool is_new = false;
    if (!imports_mark(db, v->photo.key, "favourite", &is_new, e)) return false;
    return !is_new || edit_favourite(db, v, true, e);
}

/* Takes over what utf8proc has allocated. */
static const char *keep_title(struct arena *a, utf8proc_uint8_t *title) {
    if (!title) die("cannot normalise a title");
    const char *kept = arena_text(a, (const char *)title);
    free(title);
    return kept;
}

/* A Mac writes an accent as a character of its own, and other systems join it to its letter. New
 * albums get the joined form, but earlier imports kept whichever form came. */
static bool take_album(struct db *db, const struct photo *photo, const struct import_album *given,
                       struct err *e) {
    struct arena *a = db_arena(db);
    const char *title = given->title;
    const char *joined = keep_title(a, utf8proc_NFC((const utf8proc_uint8_t *)title));
    const char *forms[] = {joined, title,
                           keep_title(a, utf8proc_NFD((const utf8proc_uint8_t *)title))};
    struct album album = {
        .owner_key = photo->owner_key, .title = joined, .details = given->details};
    for (size_t i = 0; i < COUNT(forms); i++) {
        bool was_given = false;
        if (!imports_has_mark(db, photo->key, arena_printf(a, "album %s", forms[i]), &was_given, e))
            return false;
        if (was_given) return true;
        if (album.key) continue;
        if (!allow_missing(imports_find_album(db, photo->owner_key, forms[i], &album.key, e), e))
            return false;
        if (album.key) album.title = forms[i];
    }
    bool is_new = false;
    if (!album.key && !album_create(db, &album, e)) return false;
    return imports_mark(db, photo->key, arena_printf(a, "album %s", album.title), &is_new, e) &&
           imports_keep_album(db, album.key, album.title, e) &&
           albums_add_photo(db, album.key, photo->key, e);
}

bool import_details_apply(struct db *db, struct version *current,
                          const struct import_details *details, struct err *e) {
    const struct photo *photo = &current->photo;
    struct import_details d = *details;
    if (photo->deleted_ms || status_is_final(current->status)) return true;
    if (d.keeps_tile && !companion_keep_apart(db, current, e)) return false;
    if (photo->parent_key) return true;

    if (!respect_old_marks(db, current, &d, e) || !sidecar_import(db, current, &d.values, e) ||
        !take_edits(db, current, d.edits, e)) {
        return false;
    }
    if (d.is_favourite && !take_favourite(db, current, e)) return false;
    for (const struct import_album *album = d.albums; album->title; album++) {
        if (!take_album(db, photo, album, e)) return false;
    }
    return companions_pair_photo(db, current, e);
}
