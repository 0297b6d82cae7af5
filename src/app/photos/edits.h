/* Edits of a photo's fields. Each change adds a line to the photo's history, and an edit that
 * changes nothing does not. `current` is the photo's current version, and is updated in place. */
#pragma once

#include "model/edits/photo_edit.h"
#include "store/db/db.h"

/* Applies all of the edit. Fails with ERR_CONFLICT, and changes nothing, if a part of it does not
 * suit this photo. */
MUST_USE bool edit_apply(struct db *db, struct version *current, const struct photo_edit *edit,
                         struct err *e);

/* Replaces the owner's whole layer of annotations. */
MUST_USE bool edit_annotations(struct db *db, struct version *current,
                               const struct annotations *edited, struct err *e);

/* Fails with ERR_INVALID unless an owner may set that time. */
MUST_USE bool edit_check_time(const struct taken_time *time, struct err *e);

/* A NULL caption, or a time that is not known, removes the edit: the value below shows again. */
MUST_USE bool edit_caption(struct db *db, struct version *current, const char *caption,
                           struct err *e);
MUST_USE bool edit_time(struct db *db, struct version *current, struct taken_time time,
                        struct err *e);
MUST_USE bool edit_favourite(struct db *db, struct version *current, bool is_favourite,
                             struct err *e);

/* A guest who may see only their own uploads is not shown what the owner has written on them. */
static inline bool edits_are_shown_to(const struct viewer *viewer) {
    return !viewer->link || viewer->link->allows_view;
}

/* Sets or clears an admin's legal hold, and records that in the audit trail. `reason` may be NULL.
 */
MUST_USE bool edit_hold(struct db *db, struct version *current, bool is_held, const char *reason,
                        struct err *e);
