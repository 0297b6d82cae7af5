/* Queries about clips and their playback copies. The rules are in app/photos/playback.h. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* Finds the current version of the video that is stacked under the picture as its companion. */
MUST_USE bool clips_find_companion(struct db *db, int64_t picture_key, struct version *clip,
                                   struct err *e);

/* Takes the version's waiting transcode job out of the background and ends its delay, so that it
 * goes first. */
MUST_USE bool clips_hurry_transcode(struct db *db, int64_t version_key, struct err *e);

/* Deletes the record of the version's playback copy, and that of the stage that made it. */
MUST_USE bool clips_forget_copy(struct db *db, int64_t version_key, struct err *e);
