/* The SQL that empties an account before it is removed. A function that takes `most` changes about
 * that many rows, and sets *count to 0 once nothing of its kind is left. */
#pragma once

#include "store/db/db.h"

/* Counts what the account has, for the preview of its removal. The caller owns the JSON. */
MUST_USE bool removal_to_json(struct db *db, int64_t user_key, json_t **json, struct err *e);

/* Deletes the account's links, its sync clients' paths, and the hashes of what it has purged. */
MUST_USE bool removal_delete_records(struct db *db, int64_t user_key, int64_t most, int64_t *count,
                                     struct err *e);

MUST_USE bool removal_delete_photos(struct db *db, int64_t user_key, int64_t most, int64_t *count,
                                    struct err *e);

/* Deletes the account's albums. Photos that others had added stay in their owners' libraries. */
MUST_USE bool removal_delete_albums(struct db *db, int64_t user_key, int64_t most, int64_t *count,
                                    struct err *e);

/* Makes the recipient the owner of the albums, which keep their members and photos. */
MUST_USE bool removal_give_albums(struct db *db, int64_t user_key, int64_t recipient_key,
                                  int64_t most, int64_t *count, struct err *e);

/* Picks any photo of the account that is at the top of its stack; 0 if the account has none. */
MUST_USE bool removal_next_photo(struct db *db, int64_t user_key, int64_t *photo_key,
                                 struct err *e);

/* Finds a photo of the recipient that has the same bytes, and can replace this one with nothing
 * lost or revealed. */
MUST_USE bool removal_find_duplicate(struct db *db, int64_t photo_key, int64_t recipient_key,
                                     int64_t *duplicate_key, struct err *e);

/* Passes the photo's albums and its favourite mark to the duplicate, and deletes its row. */
MUST_USE bool removal_merge_photo(struct db *db, int64_t photo_key, int64_t duplicate_key,
                                  int64_t recipient_key, struct err *e);

/* Deletes the photo if it is only the record of an upload that left no file. */
MUST_USE bool removal_delete_if_fileless(struct db *db, int64_t photo_key, bool *is_deleted,
                                         struct err *e);

/* Changes the owner of one photo, with its versions, jobs and counters. Time in the trash starts
 * over, and the photo leaves every album that the recipient cannot see. */
MUST_USE bool removal_give_photo(struct db *db, int64_t photo_key, int64_t user_key,
                                 int64_t recipient_key, struct err *e);
