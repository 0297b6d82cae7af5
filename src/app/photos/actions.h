/* Actions that an owner asks for on a photo, and that choose among the simpler operations. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* Sends the photo's current version, and its pending replacement, through the pipeline again if
 * they have failed. It may be repeated while they are being processed. Fails with ERR_CONFLICT if
 * neither has failed or is being processed. */
MUST_USE bool photo_retry(struct db *db, const struct photo_view *view, struct err *e);

enum photo_action {
    ACTION_TRASH,
    ACTION_RESTORE,
    ACTION_PURGE,
    ACTION_FAVOURITE,
    ACTION_UNFAVOURITE,
    ACTION_EDIT,             /* for edit_apply, and not for photo_apply_action */
    ACTION_PURGE_IF_TRASHED, /* a photo that has left the trash counts as not found */
};

/* Makes a photo that the viewer may see one of their account's favourites, or no longer one. */
MUST_USE bool photo_set_favourite(struct db *db, const struct viewer *viewer, const char *photo_id,
                                  bool is_favourite, struct err *e);

/* Applies one action of a batch. Fails with ERR_NOT_FOUND unless the viewer owns such a photo, or
 * for a favourite sees it, and with ERR_HELD if a legal hold prevents a purge. Neither failure
 * changes anything. */
MUST_USE bool photo_apply_action(struct db *db, const struct viewer *viewer, const char *photo_id,
                                 enum photo_action action, struct err *e);
