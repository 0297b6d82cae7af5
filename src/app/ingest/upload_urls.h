/* Signed upload URLs: each lets its bearer send one upload's bytes for a short while. */
#pragma once

#include "app/ingest/commit.h"
#include "model/account.h"

struct upload_url {
    int64_t expires_steady_ms;
    const char *signature;
};

/* On the writer: creates the signing key, if there is none yet. */
MUST_USE bool upload_urls_prepare(struct db *db, struct err *e);

MUST_USE bool upload_url_sign(struct db *db, const struct version *v, int64_t lifetime_ms,
                              struct upload_url *url, struct err *e);

/* Finds the upload that the URL is for. A wrong signature and an unknown upload give the same
 * ERR_DENIED, so that nobody can probe for uploads. */
MUST_USE bool upload_url_verify(struct db *db, const char *upload_id, struct upload_url url,
                                struct version *v, struct err *e);

/* Finds the account that the URL's bearer acts for. ERR_DENIED if it is disabled, or the upload
 * has been cancelled or has expired. */
MUST_USE bool upload_url_find_owner(struct db *db, const struct version *v, struct user *owner,
                                    struct err *e);

/* A body must have the reserved size. If the upload has its bytes already, the PUT is a repeat, and
 * must have their hash too. `sha256` is NULL if the body has not been read yet. */
MUST_USE bool upload_url_check_body(const struct version *v, int64_t size_bytes, const char *sha256,
                                    struct err *e);

/* For the answer to `finalize`: fails unless this request or an earlier one has committed the
 * upload, with the hash that is claimed now. A commit that rejected the bytes counts too. */
MUST_USE bool upload_url_check_finalized(const struct commit *commit, struct err *e);
