#include "app/photos/edits.h"

#include "app/photos/companions.h"
#include "app/pipeline/queue.h"
#include "store/accounts/audit.h"
#include "store/photos/history.h"
#include "store/photos/photos.h"
#include "store/queue/changes.h"

/* The history names the field that changed but not its new value, because admins can read it. */
static bool save(struct db *db, struct version *current, const char *what, const char *detail,
                 struct err *e) {
    return photos_save_edits(db, current, e) && history_add(db, current->key, what, detail, e) &&
           changes_note_photo_privately(db, current->photo.key, e);
}

static bool save_edit(struct db *db, struct version *current, const char *detail, struct err *e) {
    return companion_unstack_for_use(db, current, e) && save(db, current, "edited", detail, e) &&
           changes_note_shown(db, current->photo.key, e);
}

/* The export's XMP states a rotation together with the file's own orientation, which earlier
 * releases did not store. Reading it only now spares the library a backfill. */
static bool learn_orientation(struct db *db, const struct version *v, struct err *e) {
    struct inbox_row open;
    if (v->description.orientation || v->status != STATUS_READY) return true;
    if (!allow_missing(inbox_find_open(db, v->key, CONSUMER_BIT(CONSUMER_METADATA), &open, e), e))
        return false;
    return open.key || queue_stage(db, v, CONSUMER_METADATA, PRIORITY_NORMAL, e);
}

bool edit_annotations(struct db *db, struct version *current, const struct annotations *edited,
                      struct err *e) {
    const char *changed = annotations_difference(db_arena(db), &current->photo.edited, edited);
    current->photo.edited = *edited;
    if (!changed) return true;
    if (edited->rotation && !learn_orientation(db, current, e)) return false;
    return save_edit(db, current, changed, e);
}

bool edit_caption(struct db *db, struct version *current, const char *caption, struct err *e) {
    struct annotations edited = current->photo.edited;
    edited.caption = caption;
    return edit_annotations(db, current, &edited, e);
}

bool edit_check_time(const struct taken_time *time, struct err *e) {
    return !time->known || date_is_in_range(time) ||
           fail(e, ERR_INVALID, "The year must be written in full, and lie between %d and %d.",
                DATE_FIRST_YEAR, DATE_LAST_YEAR);
}

bool edit_time(struct db *db, struct version *current, struct taken_time time, struct err *e) {
    struct taken_time *kept = &current->photo.edited_time;
    time.is_utc = false; /* whoever sets a date means it to be shown as it is written */
    if (date_equal(kept, &time)) return true;
    if (!edit_check_time(&time, e)) return false;
    *kept = time;
    return save_edit(db, current, "the date", e);
}

static bool set_favourite(struct db *db, struct version *current, bool is_favourite,
                          struct err *e) {
    if (current->photo.is_favourite == is_favourite) return true;
    current->photo.is_favourite = is_favourite;
    const char *detail = is_favourite ? "now a favourite" : "no longer a favourite";
    return companion_unstack_for_use(db, current, e) && save(db, current, "edited", detail, e);
}

/* The list of favourites shows a guest's copy as the photo that it is stacked under, so that photo
 * is marked too. */
bool edit_favourite(struct db *db, struct version *current, bool is_favourite, struct err *e) {
    struct photo_view parent;
    if (current->photo.is_favourite == is_favourite) return true;
    if (!set_favourite(db, current, is_favourite, e)) return false;
    if (current->photo.role != ROLE_COPY) return true;
    return photos_find_key(db, current->photo.parent_key, &parent, e) &&
           set_favourite(db, &parent.current, is_favourite, e);
}

/* An album's visitors see a guest's copy where the owner sees their own photo. So the copy is
 * turned and dated with it, and hides the file's place once the owner has removed or moved that.
 * The owner's words and pins stay private. */
static bool edit_guest_copy(struct db *db, struct version *copy, const struct photo *parent,
                            const struct photo_edit *edit, struct err *e) {
    struct annotations edited = copy->photo.edited;
    if (photo_edit_touches(edit, EDIT_ROTATION)) edited.rotation = parent->edited.rotation;
    if (photo_edit_touches(edit, EDIT_PLACE)) {
        edited.has_place = parent->edited.has_place;
        edited.place = (struct place){0};
    }
    return edit_annotations(db, copy, &edited, e) &&
           (!photo_edit_touches(edit, EDIT_TIME) || edit_time(db, copy, parent->edited_time, e));
}

static bool edit_guest_copies(struct db *db, const struct photo *parent,
                              const struct photo_edit *edit, struct err *e) {
    bool is_followed = photo_edit_touches(edit, EDIT_ROTATION) ||
                       photo_edit_touches(edit, EDIT_PLACE) || photo_edit_touches(edit, EDIT_TIME);
    if (!is_followed) return true;
    for (int64_t key = 0;;) {
        struct photo_view stacked;
        if (!photos_next_stacked(db, parent->key, key, &key, e)) return false;
        if (!key) return true;
        if (!photos_find_key(db, key, &stacked, e)) return false;
        bool is_copy = stacked.current.photo.role == ROLE_COPY;
        if (is_copy && !edit_guest_copy(db, &stacked.current, parent, edit, e)) return false;
    }
}

bool edit_apply(struct db *db, struct version *current, const struct photo_edit *edit,
                struct err *e) {
    struct owner_edits after;
    if (!photo_edit_work_out(db_arena(db), edit, current, &after, e) ||
        !edit_annotations(db, current, &after.annotations, e)) {
        return false;
    }
    if (photo_edit_touches(edit, EDIT_TIME) && !edit_time(db, current, after.time, e)) return false;
    return edit_favourite(db, current, after.is_favourite, e) &&
           edit_guest_copies(db, &current->photo, edit, e);
}

bool edit_hold(struct db *db, struct version *current, bool is_held, const char *reason,
               struct err *e) {
    if (current->photo.is_held == is_held) return true;
    current->photo.is_held = is_held;
    return save(db, current, is_held ? "hold set" : "hold cleared", NULL, e) &&
           audit_add(db, is_held ? "hold.set" : "hold.clear", current->photo.id, reason, e);
}
