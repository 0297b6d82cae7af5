/* A version is unrendered if it has failed because of what its file holds, such as a format that
 * could not be read. When the server learns more formats, a backfill renders these again.
 *
 * The version stays `failed` while that job waits and runs. If the job succeeds, the version
 * becomes ready and the reports of its failure end. If it fails, nobody is told a second time. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* Raise this when the renderer learns a format, or stops failing on some files. Thumbnails that
 * exist are not made again; for that, see TRANSFORM_REVISION. */
#define FORMATS_REVISION 1

bool version_is_unrendered(const struct version *v);

/* Queues a background render, unless the version is not unrendered or has a render job already. */
MUST_USE bool unrendered_queue(struct db *db, const struct version *v, bool *was_queued,
                               struct err *e);

/* The two ends of that job. unrendered_revive leaves the version `scanned`. */
MUST_USE bool unrendered_revive(struct db *db, struct version *v, struct err *e);
MUST_USE bool unrendered_keep(struct db *db, struct version *v, const struct failure *failure,
                              struct err *e);
