/* How much more an upload's sender may store: the owner's quota, and for a guest the budget of
 * their link as well.
 *
 * A reservation counts with its full size against whoever made it. A guest's reservation counts
 * against the owner and the other guests only with the bytes that have come, so that announcing a
 * file takes nothing from them. In return, a guest's upload is checked again with each part. */
#pragma once

#include "model/account.h"
#include "model/version.h"
#include "store/db/db.h"

struct quota_left {
    int64_t bytes;

    /* ERR_QUOTA, for a file that is larger. It tells a guest no figure of the owner's. */
    struct err refusal;
};

/* For an upload that is not stored yet. */
MUST_USE bool quota_measure(struct db *db, const struct version *v, struct quota_left *quota_left,
                            struct err *e);
MUST_USE bool quota_check(struct db *db, const struct version *v,
                          struct err *e); /* For its size. */

/* For a reserved upload: ERR_QUOTA unless the bytes that it still lacks fit. */
MUST_USE bool quota_check_remainder(struct db *db, const struct version *v, struct err *e);

/* What counts against the account's quota when the account itself uploads. */
MUST_USE bool quota_used_bytes(struct db *db, const struct user *owner, int64_t *bytes,
                               struct err *e);

struct link_budget {
    int64_t files;
    int64_t bytes;
};

/* What is left of a link's budget for that guest, whose key is 0 if they have given no name yet. */
MUST_USE bool link_budget_left(struct db *db, const struct share *link, int64_t guest_key,
                               struct link_budget *left, struct err *e);
