/* Decides which links and tokens stay valid in a restored library. A snapshot cannot know what was
 * revoked after it, so later snapshots are consulted, and the operator is told which remain. */
#pragma once

#include "cmd/backup/repo.h"

struct access_review {
    json_t *revoked; /* arrays of {kind, id, owner, name} */
    json_t *live;
    const char *as_of; /* the last snapshot whose revocations are known */
    bool revokes_all;
};

/* Release the review also after a failure. */
MUST_USE bool access_review_make(struct cli *cli, const char *repo,
                                 const struct snapshot_names *names, const char *chosen,
                                 struct access_review *review, struct err *e);
void access_review_print(struct cli *cli, const struct access_review *review, bool is_restored);
void access_review_release(struct access_review *review);
