#include "model/edits/photo_edit.h"

#include <string.h>

#include "base/text.h"
#include "model/edits/rotation.h"

#define DAY_S (DAY_MS / SECOND_MS)

const char *const edit_field_names[EDIT_FIELD_COUNT] = {"title",   "caption",  "tags",  "people",
                                                        "rating",  "archived", "place", "rotation",
                                                        "takenAt", "favourite"};

static bool changes_labels(struct label_change change) {
    return change.added || change.removed;
}

bool photo_edit_touches(const struct photo_edit *edit, enum edit_field field) {
    const bool adjusts[EDIT_FIELD_COUNT] = {[EDIT_TAGS] = changes_labels(edit->tags),
                                            [EDIT_PEOPLE] = changes_labels(edit->people),
                                            [EDIT_ROTATION] = edit->rotate_by != 0,
                                            [EDIT_TIME] = edit->shift_s != 0};
    return edit->replaces[field] || adjusts[field];
}

static void replace_fields(const struct photo_edit *edit, struct owner_edits *edits) {
    const bool *replaces = edit->replaces;
    const struct annotations *from = &edit->values.annotations;
    struct annotations *to = &edits->annotations;
    if (replaces[EDIT_TITLE]) to->title = from->title;
    if (replaces[EDIT_CAPTION]) to->caption = from->caption;
    if (replaces[EDIT_TAGS]) to->tags = from->tags;
    if (replaces[EDIT_PEOPLE]) to->people = from->people;
    if (replaces[EDIT_RATING]) to->rating = from->rating;
    if (replaces[EDIT_ARCHIVED]) to->archived = from->archived;
    if (replaces[EDIT_PLACE]) {
        to->has_place = from->has_place;
        to->place = from->place;
    }
    if (replaces[EDIT_ROTATION]) to->rotation = from->rotation;
    if (replaces[EDIT_TIME]) edits->time = edit->values.time;
    if (replaces[EDIT_FAVOURITE]) edits->is_favourite = edit->values.is_favourite;
}

/* A list that comes out as it was does not become an edit, so it goes on following the file. */
static bool change_labels(struct arena *a, struct label_change change, const char *name,
                          const char *shown, const char **edited, struct err *e) {
    if (!changes_labels(change)) return true;
    char list[LABELS_BYTES] = "";
    TEXT_COPY(list, labels_without(a, shown, change.removed));
    for (struct label label; labels_next(&change.added, &label);) {
        if (!labels_add(list, label.text))
            return fail(e, ERR_CONFLICT, "The photo has too many %s to take more.", name);
    }
    labels_drop_repeats(list);
    if (strcmp(list, shown ? shown : "") != 0) *edited = arena_text(a, list);
    return true;
}

/* The wall clock moves, and its offset stays. A date without a time of day moves by the shift's
 * whole days. */
static bool shift_time(int64_t shift_s, struct taken_time shown, struct taken_time *edited,
                       struct err *e) {
    if (shift_s == 0) return true;
    if (shown.precision > PRECISION_DAY)
        return fail(e, ERR_CONFLICT, "A date that is only a month or a year cannot be shifted.");
    if (shown.precision == PRECISION_DAY) shift_s -= shift_s % DAY_S;
    shown.wall_s += shift_s;
    if (!date_is_in_range(&shown)) {
        return fail(e, ERR_CONFLICT, "The date would leave the years %d to %d.", DATE_FIRST_YEAR,
                    DATE_LAST_YEAR);
    }
    if (shift_s != 0) *edited = shown;
    return true;
}

/* A rotation that a photo has from before it was replaced by a video may stay, or be removed. */
static bool turn(int degrees, const struct version *v, int *rotation, struct err *e) {
    *rotation = (*rotation + degrees) % 360;
    bool is_turned = *rotation != 0 && *rotation != v->photo.edited.rotation;
    return !is_turned || kind_can_be_turned(v->picture.kind) ||
           fail(e, ERR_CONFLICT, "A video or an animation cannot be rotated.");
}

/* Until a file has been read, what it shows is not its own. An adjustment of that would hide the
 * file's date or labels for good. */
static bool check_is_read(const struct photo_edit *edit, const struct version *v, struct err *e) {
    bool adjusts = edit->shift_s != 0 || changes_labels(edit->tags) || changes_labels(edit->people);
    bool is_unread = v->status == STATUS_SCANNING || v->status == STATUS_SCANNED;
    return !adjusts || !is_unread ||
           fail(e, ERR_CONFLICT,
                "The photo is still being processed. Edit it again once it is ready.");
}

bool photo_edit_work_out(struct arena *a, const struct photo_edit *edit,
                         const struct version *current, struct owner_edits *after, struct err *e) {
    struct annotations shown = version_annotations(current);
    struct annotations *edited = &after->annotations;
    *after = owner_edits_of(&current->photo);
    replace_fields(edit, after);
    return check_is_read(edit, current, e) &&
           change_labels(a, edit->tags, "tags", shown.tags, &edited->tags, e) &&
           change_labels(a, edit->people, "people", shown.people, &edited->people, e) &&
           shift_time(edit->shift_s, current->photo.date.time, &after->time, e) &&
           turn(edit->rotate_by, current, &edited->rotation, e);
}
