/* What `restore` changes in a snapshot's database before it becomes a library. The SQL here runs
 * on every released schema, since the database is upgraded only afterwards. */
#pragma once

#include "store/db/db.h"

/* An array of {kind, id, owner, name}, which the caller owns. The kind is `link`, `token` or
 * `partner`. */
MUST_USE bool restored_copy_list_access(struct db *snapshot, json_t **grants, struct err *e);

/* Whether a later snapshot shows that one of those was revoked: it is gone there, although
 * its accounts, and a link's album or photo, are not. */
MUST_USE bool restored_copy_was_revoked(struct db *snapshot, struct db *later, const json_t *grant,
                                        bool *was_revoked, struct err *e);

struct restored_place {
    const char *path; /* NULL ends a list */
    const char *mount_point;
};

struct restored_copy {
    const char *snapshot_name;
    const struct restored_place *places; /* where the library has a backup */
    const json_t *revoked;               /* some of restored_copy_list_access */
};

/* Ends every session, revokes those grants, starts a new history, and sets `restored_ms`
 * in the meta table, by which the library's first start knows that it was restored. */
MUST_USE bool restored_copy_prepare(const char *path, const struct restored_copy *changes,
                                    struct err *e);
