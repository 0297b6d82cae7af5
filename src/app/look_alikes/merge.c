#include "app/look_alikes/merge.h"

#include <string.h>

#include "app/photos/edits.h"
#include "app/photos/trash.h"
#include "store/look_alikes/likenesses.h"
#include "store/look_alikes/uses.h"
#include "store/photos/photos.h"
#include "store/sharing/albums.h"

static bool fail_changed(struct err *e) {
    return fail(e, ERR_CONFLICT,
                "These photos have changed since you saw them, or are not look-alikes. None was "
                "moved to the trash.");
}

static bool find_as_seen(struct db *db, const struct merge *merge, struct seen_photo seen,
                         struct photo_view *view, int64_t *group_key, struct err *e) {
    if (!photos_find(db, seen.id, merge->owner_key, view, e) ||
        !likenesses_find_shown_group(db, view->current.photo.key, group_key, e)) {
        return false;
    }
    bool is_being_replaced = view->pending.upload_id && !status_is_final(view->pending.status) &&
                             view->pending.status != STATUS_FAILED;
    return (*group_key && view->current.number == seen.number && !is_being_replaced) ||
           fail_changed(e);
}

static bool check_cautions(struct db *db, const struct version *copy, const struct seen_photo *seen,
                           struct err *e) {
    bool applies[CAUTION_COUNT];
    if (!cautions_find(db, copy, applies, e)) return false;
    for (enum caution caution = 0; caution < CAUTION_COUNT; caution++) {
        if (!applies[caution] || seen->accepts[caution]) continue;
        return fail(e, ERR_CONFLICT, "%s. None was moved to the trash.",
                    caution_sentences[caution]);
    }
    return true;
}

static bool has_text(const char *text) {
    return text && *text;
}

/* Two different captions are both kept, each on its own line. */
static bool carry_caption(struct arena *a, const char *kept, const char *lost,
                          struct photo_edit *edit, struct err *e) {
    if (!has_text(lost) || (has_text(kept) && strstr(kept, lost))) return true;
    bool is_part = !has_text(kept) || strstr(lost, kept);
    const char *caption = is_part ? lost : arena_printf(a, "%s\n%s", kept, lost);
    edit->replaces[EDIT_CAPTION] = true;
    edit->values.annotations.caption = caption;
    return strlen(caption) <= CAPTION_MAX_BYTES ||
           fail(e, ERR_CONFLICT, "The captions are too long to join. Shorten one of them first.");
}

/* If the owner has turned only the copy, the keeper is turned to lie as the copy is shown. */
static bool carry_rotation(struct db *db, const struct photo *keeper, const struct photo *copy,
                           struct photo_edit *edit, struct err *e) {
    struct look_alike of_keeper;
    struct look_alike of_copy;
    if (keeper->edited.rotation || !copy->edited.rotation) return true;
    if (!likenesses_find(db, keeper->key, &of_keeper, e) ||
        !likenesses_find(db, copy->key, &of_copy, e)) {
        return false;
    }
    edit->rotate_by = (copies_rotation(&of_keeper, &of_copy) + copy->edited.rotation) % 360;
    return true;
}

/* What the owner has chosen on the keeper, and on the copies that are merged so far. The keeper's
 * own edits cannot tell, since a value from a copy's file becomes an edit there too. */
struct choices {
    struct annotations edited;
    enum date_source date_source; /* where the keeper's date came from */
};

/* Only an edit replaces a capture time: the sidecar of a chat's copy has the day that it arrived.
 * A year or a month that holds the keeper's own date says less than that date does. */
static bool is_better_date(const struct photo_date *of_copy, const struct photo_date *of_keeper,
                           enum date_source source) {
    bool is_vaguer =
        photo_date_is_taken(of_keeper) &&
        text_after(date_format(&of_keeper->time).text, date_format(&of_copy->time).text);
    bool is_stronger = of_copy->source == DATE_EDIT ? source != DATE_EDIT : source > DATE_CAPTURE;
    return is_stronger && photo_date_is_taken(of_copy) && !is_vaguer;
}

/* The keeper takes what the owner has set on the copy alone, and fills its gaps from the copy's
 * file, unless the owner has made the gap. A removed place counts as set: the keeper must not bring
 * it back into the copy's albums. */
static void choose_fields(const struct version *keeper, const struct version *copy,
                          const struct annotations *chosen, bool replaces[EDIT_FIELD_COUNT]) {
    struct annotations kept = version_annotations(keeper);
    struct annotations lost = version_annotations(copy);
    const struct annotations *on_copy = &copy->photo.edited;
    bool lacks_title = !has_text(kept.title) && !chosen->title;
    bool lacks_rating = !kept.rating.value && !chosen->rating.is_set;
    replaces[EDIT_TITLE] =
        has_text(lost.title) && (on_copy->title ? !has_text(chosen->title) : lacks_title);
    replaces[EDIT_RATING] =
        lost.rating.value && (on_copy->rating.is_set ? !chosen->rating.value : lacks_rating);
    replaces[EDIT_PLACE] =
        lost.has_place && (on_copy->has_place ? !chosen->has_place : !kept.has_place);
    /* The picture would otherwise vanish from the timeline. */
    replaces[EDIT_ARCHIVED] = kept.archived.value && !lost.archived.value;
    replaces[EDIT_FAVOURITE] = copy->photo.is_favourite;
}

static struct label_change labels_gained(struct arena *a, const char *of_copy,
                                         const char *unedited) {
    const char *gained = labels_without(a, of_copy, unedited);
    return (struct label_change){.added = *gained ? gained : NULL};
}

/* A caption or a label that the keeper came with is not taken from a copy. It is still there, or
 * the owner has removed it. */
static bool carry_edits(struct db *db, struct version *keeper, const struct version *copy,
                        struct choices *choices, struct err *e) {
    struct arena *a = db_arena(db);
    struct annotations lost = version_annotations(copy);
    struct annotations unedited = version_unedited_annotations(keeper);
    struct photo_edit edit = {
        .values = {.annotations = lost, .time = copy->photo.date.time, .is_favourite = true},
        .tags = labels_gained(a, lost.tags, unedited.tags),
        .people = labels_gained(a, lost.people, unedited.people),
    };
    edit.values.annotations.archived = (struct optional_int){.is_set = true};
    choose_fields(keeper, copy, &choices->edited, edit.replaces);
    choices->edited = annotations_over(choices->edited, copy->photo.edited);
    if (is_better_date(&copy->photo.date, &keeper->photo.date, choices->date_source)) {
        edit.replaces[EDIT_TIME] = true;
        choices->date_source = copy->photo.date.source;
    }
    const char *caption = text_equal(lost.caption, unedited.caption) ? NULL : lost.caption;
    return carry_caption(a, version_annotations(keeper).caption, caption, &edit, e) &&
           carry_rotation(db, &keeper->photo, &copy->photo, &edit, e) &&
           edit_apply(db, keeper, &edit, e);
}

/* The keeper takes the copy's place even in an album to which its owner may no longer add. Only an
 * album's owner chooses its cover. */
static bool carry_albums(struct db *db, struct merge *merge, const struct photo *keeper,
                         const struct photo *copy, struct err *e) {
    for (struct album_use album = {0};;) {
        if (!uses_next_album(db, copy->key, keeper->key, &album, e)) return false;
        if (!album.key) return true;
        bool takes_cover = album.is_cover && album.owner_key == merge->owner_key;
        if (album.has_keeper && !takes_cover) continue;
        if (!albums_add_photo(db, album.key, keeper->key, e)) return false;
        if (takes_cover && !uses_set_cover(db, album.key, keeper->key, e)) return false;

        struct album_change *change = ARENA_NEW(db_arena(db), struct album_change);
        *change = (struct album_change){album.id, !album.has_keeper, takes_cover ? copy->id : NULL,
                                        merge->albums};
        merge->albums = change;
    }
}

bool look_alikes_merge(struct db *db, struct merge *merge, struct err *e) {
    struct photo_view keeper_view;
    struct version *keeper = &keeper_view.current;
    int64_t group_key = 0;
    if (!find_as_seen(db, merge, merge->keeper, &keeper_view, &group_key, e)) return false;
    merge->before = owner_edits_of(&keeper->photo);
    struct choices choices = {keeper->photo.edited, keeper->photo.date.source};

    for (size_t i = 0; i < merge->copy_count; i++) {
        struct photo_view copy_view;
        struct version *copy = &copy_view.current;
        int64_t copy_group_key = 0;
        if (!find_as_seen(db, merge, merge->copies[i], &copy_view, &copy_group_key, e))
            return false;
        if (copy->key == keeper->key)
            return fail(e, ERR_INVALID, "The photo to keep cannot also go to the trash.");
        if (copy_group_key != group_key) return fail_changed(e);
        if (!check_cautions(db, copy, &merge->copies[i], e) ||
            !carry_edits(db, keeper, copy, &choices, e) ||
            !carry_albums(db, merge, &keeper->photo, &copy->photo, e) ||
            !uses_copy_favourites(db, copy->photo.key, keeper->photo.key, e) ||
            !trash_put(db, copy, e)) {
            return false;
        }
    }
    merge->after = owner_edits_of(&keeper->photo);
    return true;
}
