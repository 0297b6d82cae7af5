/* New thumbnails for the whole library. The old ones are served until each photo has its new. */
#pragma once

#include "store/db/db.h"

/* The program's TRANSFORM_REVISION, plus one for each `rerender` of this library. */
MUST_USE bool rerender_revision(struct db *db, int64_t *revision, struct err *e);

/* Starts a new revision. Audited. */
MUST_USE bool rerender_start(struct db *db, int64_t *revision, struct err *e);

/* Keeps a short queue of background jobs filled. The reconciler calls it while *has_more. */
MUST_USE bool rerender_feed(struct db *db, bool *has_more, struct err *e);
