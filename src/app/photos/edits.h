/* What people say about a photo. Each change is a line of its history. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

#define CAPTION_MAX_BYTES 4000

/* NULL, and a time that is not known, go back to what the file says. */
MUST_USE bool edit_caption(struct db *db, struct version *current, const char *caption,
                           struct err *e);
MUST_USE bool edit_time(struct db *db, struct version *current, struct taken_time time,
                        struct err *e);
MUST_USE bool edit_favourite(struct db *db, struct version *current, bool is_favourite,
                             struct err *e);

/* An admin's legal hold, which is audited too. `reason` may be NULL. */
MUST_USE bool edit_hold(struct db *db, struct version *current, bool is_held, const char *reason,
                        struct err *e);
