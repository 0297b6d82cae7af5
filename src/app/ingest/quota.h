/* How much more an upload's sender may store: the owner's quota, and for a guest the budget of
 * their link as well.
 *
 * A reservation counts with its full size against whoever made it. A guest's reservation counts
 * against the owner and the other guests only with the bytes that have come, so that announcing a
 * file takes nothing from them. In return, a guest's upload is checked again with each part.
 *
 * WebDAV paths count against the quota too. Folders, empty files and duplicates store no bytes, but
 * each takes space in the database. Their cost includes properties, locks and chunks. */
#pragma once

#include "blob/blobs.h"
#include "model/account.h"
#include "store/db/db.h"

/* Paths are free up to this cost, so that a file that just fits the quota can be sent by WebDAV. */
#define QUOTA_FREE_PATH_BYTES (64 * KIB)

/* For an upload that is not stored yet: ERR_QUOTA unless v->size_bytes fit. A guest gets
 * ERR_OWNER_QUOTA if the owner's quota is the tighter limit, with none of the owner's figures. */
MUST_USE bool quota_check(struct db *db, const struct version *v, struct err *e);

/* Lets a request's body be stopped at the first byte past the quota, instead of at its commit. If
 * the quota is the tighter limit, this lowers *max_bytes and replaces *refusal. `announced_bytes`
 * is 0 if the size is not known yet.
 *
 * A body that could still be a duplicate is let through, because a duplicate takes no quota and may
 * repair a damaged file. That does not hold for a guest, who would learn the owner's file sizes. */
MUST_USE bool quota_limit_body(struct db *db, const struct version *v, int64_t announced_bytes,
                               int64_t *max_bytes, struct err *refusal, struct err *e);

/* A file is charged only once it is whole, so the bytes of unfinished requests need a limit too, or
 * many of them could fill the disk. `link` is NULL for the owner's own upload. `link_bytes` are on
 * their way through that link; `group_bytes` are on their way from the owner, or for a link from
 * all the owner's guests, who therefore cannot use up the owner's share. */
MUST_USE bool quota_check_in_flight(const struct user *owner, const struct share *link,
                                    int64_t link_bytes, int64_t group_bytes, struct err *e);

/* For a reserved upload: ERR_QUOTA unless the bytes that it still lacks fit. */
MUST_USE bool quota_check_remainder(struct db *db, const struct version *v, struct err *e);

/* What counts against the account's quota when the account itself uploads. */
MUST_USE bool quota_used_bytes(struct db *db, const struct user *owner, int64_t *bytes,
                               struct err *e);

/* How much of the quota the owner's WebDAV paths use. */
MUST_USE bool quota_used_by_paths(struct db *db, int64_t owner_key, int64_t *bytes, struct err *e);

/* For the end of a write step, which is undone if this fails. If the paths now use more than
 * `used_before`, it fails with ERR_QUOTA past the quota, and with ERR_FULL below min_free. */
MUST_USE bool quota_check_path_growth(struct db *db, struct blobs *blobs, int64_t owner_key,
                                      int64_t used_before, struct err *e);

struct link_budget {
    int64_t files;
    int64_t bytes;
};

/* What is left of a link's budget for that guest, whose key is 0 if they have given no name yet. */
MUST_USE bool link_budget_left(struct db *db, const struct share *link, int64_t guest_key,
                               struct link_budget *left, struct err *e);
