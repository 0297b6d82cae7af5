/* An edit as its owner asks for it, and what it makes of one photo. The same edit may be applied to
 * many photos. app/photos/edits.h saves the outcome. */
#pragma once

#include "base/err.h"
#include "model/version.h"

/* How many labels one edit may add to a list, and how many it may remove. */
#define LABELS_CHANGED_MAX 100

enum edit_field {
    EDIT_TITLE,
    EDIT_CAPTION,
    EDIT_TAGS,
    EDIT_PEOPLE,
    EDIT_RATING,
    EDIT_ARCHIVED,
    EDIT_PLACE,
    EDIT_ROTATION,
    EDIT_TIME,
    EDIT_FAVOURITE,
    EDIT_FIELD_COUNT
};
extern const char *const edit_field_names[EDIT_FIELD_COUNT]; /* as the API has them */

/* All that an owner has set on a photo. What is unset here shows the sidecar's or the file's value.
 */
struct owner_edits {
    struct annotations annotations;
    struct taken_time time;
    bool is_favourite;
};

static inline struct owner_edits owner_edits_of(const struct photo *photo) {
    return (struct owner_edits){photo->edited, photo->edited_time, photo->is_favourite};
}

/* Two lists of model/names/labels.h. Either may be NULL. */
struct label_change {
    const char *added;
    const char *removed;
};

/* A zeroed struct changes nothing. */
struct photo_edit {
    bool replaces[EDIT_FIELD_COUNT]; /* which fields become those of `values` */
    struct owner_edits values;

    /* These start from what the photo shows, whichever layer that comes from. */
    int64_t shift_s;
    int rotate_by; /* a rotation of model/edits/rotation.h */
    struct label_change tags;
    struct label_change people;
};

/* Whether the edit may change that field of a photo. */
bool photo_edit_touches(const struct photo_edit *edit, enum edit_field field);

/* Gives the owner's edits of the photo after this one. Fails with ERR_CONFLICT, and a sentence for
 * the owner, if a part of the edit does not suit this photo. */
MUST_USE bool photo_edit_work_out(struct arena *a, const struct photo_edit *edit,
                                  const struct version *current, struct owner_edits *after,
                                  struct err *e);
