/* Signed upload URLs: each lets its bearer send one upload's bytes for a short while. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

struct upload_link {
    int64_t expires_steady_ms;
    const char *signature;
};

/* On the writer: makes the key, once. */
MUST_USE bool upload_links_prepare(struct db *db, struct err *e);

MUST_USE bool upload_link_sign(struct db *db, const struct version *v, int64_t lifetime_ms,
                               struct upload_link *link, struct err *e);

/* Finds the upload. ERR_DENIED tells a forger nothing of whether it exists. */
MUST_USE bool upload_link_verify(struct db *db, const char *upload_id, struct upload_link link,
                                 struct version *v, struct err *e);
