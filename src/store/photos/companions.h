/* Queries about the photos that are stacked under a picture as its companions. The rules of pairing
 * are in app/photos/companions.h. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* Lists the current version of each companion, newest first. If a sidecar was sent again with
 * changes, only the latest is listed; the older ones are kept until the picture is purged. */
MUST_USE bool companions_list(struct db *db, int64_t picture_key, struct version_list *list,
                              struct err *e);

/* The size of the picture's current version, plus its listed companions if that account owns it. */
MUST_USE bool companions_measure_stack(struct db *db, int64_t picture_key, int64_t user_key,
                                       int64_t *size_bytes, struct err *e);

MUST_USE bool companions_has_name(struct db *db, int64_t picture_key, const char *filename,
                                  bool *has, struct err *e);
MUST_USE bool companions_has_video(struct db *db, int64_t picture_key, bool *has, struct err *e);

/* Records that the photo is in the album because it was uploaded into it. */
MUST_USE bool companions_mark_uploaded_to(struct db *db, int64_t photo_key, int64_t album_key,
                                          struct err *e);

/* Whether the photo must keep its own tile: it came from a guest, or its owner has edited, replaced
 * or shared it, or added it to an album. What an import or an upload gave to both it and the
 * picture, such as the same album, does not count. */
MUST_USE bool companions_is_in_use(struct db *db, int64_t photo_key, int64_t picture_key,
                                   bool *is_in_use, struct err *e);

MUST_USE bool companions_was_restored(struct db *db, int64_t version_key, bool *was, struct err *e);

/* For app/photos/pair_recheck.h. companions_next_unchecked skips pairs that wait for a scan or a
 * render, and gives 0 if no other is left. */
MUST_USE bool companions_has_unchecked(struct db *db, bool *has, struct err *e);
MUST_USE bool companions_next_unchecked(struct db *db, int64_t *photo_key, struct err *e);

/* Removes the next photo from those that wait to be paired by new rules. It gives 0 at the end. */
MUST_USE bool companions_take_from_backlog(struct db *db, int64_t *photo_key, struct err *e);

/* Unstacks all companions of the picture. */
MUST_USE bool companions_free(struct db *db, int64_t picture_key, struct err *e);

/* Deletes the notification that told the owner that the photo has failed. */
MUST_USE bool companions_forget_failure(struct db *db, const char *photo_id, struct err *e);
