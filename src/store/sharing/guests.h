/* The guests of links, known by the hash of their cookie. */
#pragma once

#include "model/share.h"
#include "store/db/db.h"

/* Takes the name, and fills in the key. A hash that is known gets the new name. */
MUST_USE bool guests_save(struct db *db, int64_t share_key, const char *hash, struct guest *guest,
                          struct err *e);

/* guest->key is 0 if that link has no such guest. */
MUST_USE bool guests_find(struct db *db, int64_t share_key, const char *hash, struct guest *guest,
                          struct err *e);
MUST_USE bool guests_count(struct db *db, int64_t share_key, int64_t *count, struct err *e);

/* Counts one more accepted file, and gives the link's totals: files, and guests who sent them. */
MUST_USE bool guests_count_file(struct db *db, int64_t share_key, int64_t key, int64_t *files,
                                int64_t *senders, struct err *e);

/* For a duplicate that never had a version. A trigger counts the others. */
MUST_USE bool guests_count_spared(struct db *db, int64_t key, struct err *e);
