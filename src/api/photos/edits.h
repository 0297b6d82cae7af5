/* Edits in JSON: the body of PATCH /photos/{id}, and the action `edit` of POST /photos/batch. */
#pragma once

#include "api/core/request.h"
#include "model/edits/photo_edit.h"

MUST_USE bool photo_edit_parse(struct request *r, json_t *object, struct photo_edit *edit,
                               struct err *e);

/* The fields that, as an edit, take back what `edit` has made of `before`. The caller owns it. */
json_t *edits_undo_json(const struct photo_edit *edit, const struct owner_edits *before,
                        const struct owner_edits *after);

/* Carries out the request's batch of edits, and replies. */
MUST_USE bool reply_batch_edit(struct request *r, struct err *e);
