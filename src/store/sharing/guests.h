/* The table of the guests of links. A guest is found by the hash of their cookie. */
#pragma once

#include "model/share.h"
#include "store/db/db.h"

/* Inserts the guest, or renames the one with that hash, and fills in guest->key. */
MUST_USE bool guests_save(struct db *db, int64_t share_key, const char *hash, struct guest *guest,
                          struct err *e);

MUST_USE bool guests_find(struct db *db, int64_t share_key, const char *hash, struct guest *guest,
                          struct err *e);
MUST_USE bool guests_count(struct db *db, int64_t share_key, int64_t *count, struct err *e);

/* Adds one to the guest's accepted files. It returns the link's totals: how many files were
 * accepted, and from how many guests. */
MUST_USE bool guests_count_file(struct db *db, int64_t share_key, int64_t key, int64_t *files,
                                int64_t *senders, struct err *e);

/* These mark the guests' open uploads as idle for ever, so that the reconciler expires them on its
 * next run. Call them before the link, or the album with its links, is deleted. */
MUST_USE bool guests_expire_uploads_of_link(struct db *db, const char *share_id, struct err *e);
MUST_USE bool guests_expire_uploads_of_album(struct db *db, int64_t album_key, struct err *e);

/* Adds one to spared_files of the guest's link, for a duplicate upload that never got a version.
 * The trigger refund_link counts the uploads that did. */
MUST_USE bool guests_count_spared(struct db *db, int64_t key, struct err *e);
