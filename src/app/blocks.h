/* Malware that is found in what is stored already, and an admin's word against the scanner's. */
#pragma once

#include "model/version.h"
#include "store/db.h"

/* Blocks every version with these bytes, whoever owns it, unless that finding was released in it.
 * `blocked` counts them. */
MUST_USE bool block_copies(struct db *db, const char *sha256, const char *signatures,
                           const char *malware_name, int64_t *blocked, struct err *e);

/* Releases each version of the photo that is blocked or unscannable; ERR_CONFLICT if none is.
 * `released` counts them. */
MUST_USE bool release_photo(struct db *db, const struct version *current, const char *reason,
                            int64_t *released, struct err *e);
