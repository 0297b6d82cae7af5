/* The photos that are tucked under a picture as its companions. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* The current version of each, newest first. Of a sidecar that was sent again with changes, only
 * the latest; the others stay until the picture is purged. */
MUST_USE bool companions_list(struct db *db, int64_t picture_key, struct version_list *list,
                              struct err *e);

/* The size of the picture's current version; with those of that list, if that account owns it. */
MUST_USE bool companions_measure_stack(struct db *db, int64_t picture_key, int64_t user_key,
                                       int64_t *size_bytes, struct err *e);

MUST_USE bool companions_has_name(struct db *db, int64_t picture_key, const char *filename,
                                  bool *has, struct err *e);

/* Whether the owner has edited, replaced, filed or shared the photo, so that it must keep its tile.
 * What an import gave to both it and the picture does not count. */
MUST_USE bool companions_is_in_use(struct db *db, int64_t photo_key, int64_t picture_key,
                                   bool *is_in_use, struct err *e);

MUST_USE bool companions_was_restored(struct db *db, int64_t version_key, bool *was, struct err *e);

/* See app/photos/pair_recheck.h. The next is one that waits for no scan or render; 0 if there is
 * none. */
MUST_USE bool companions_has_unchecked(struct db *db, bool *has, struct err *e);
MUST_USE bool companions_next_unchecked(struct db *db, int64_t *photo_key, struct err *e);

/* Each of the picture's companions stands alone again. */
MUST_USE bool companions_free(struct db *db, int64_t picture_key, struct err *e);

/* Takes back the notice that the photo has failed. */
MUST_USE bool companions_forget_failure(struct db *db, const char *photo_id, struct err *e);
