/* The SQL that empties an account before it is removed. A function that takes `most` changes about
 * that many rows, and sets *count to 0 once nothing of its kind is left. */
#pragma once

#include "store/db/db.h"

/* What the account has, for the API. The caller owns the JSON. */
MUST_USE bool removal_to_json(struct db *db, int64_t user_key, json_t **json, struct err *e);

/* The account's links, its sync clients' paths, and the hashes of what it has purged. */
MUST_USE bool removal_delete_records(struct db *db, int64_t user_key, int64_t most, int64_t *count,
                                     struct err *e);

MUST_USE bool removal_delete_photos(struct db *db, int64_t user_key, int64_t most, int64_t *count,
                                    struct err *e);

/* The photos that other accounts had added stay in those accounts' libraries. */
MUST_USE bool removal_delete_albums(struct db *db, int64_t user_key, int64_t most, int64_t *count,
                                    struct err *e);

/* The albums keep their members and photos. */
MUST_USE bool removal_give_albums(struct db *db, int64_t user_key, int64_t recipient_key,
                                  int64_t most, int64_t *count, struct err *e);

/* A photo of the account, or the one that it is stacked under; 0 if the account has none. */
MUST_USE bool removal_next_photo(struct db *db, int64_t user_key, int64_t *photo_key,
                                 struct err *e);

/* The recipient's photo that can stand in for this one with nothing lost or revealed, or 0. */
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
