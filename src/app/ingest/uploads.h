/* An upload before its commit: reserved, receiving bytes, transferred, or given up. */
#pragma once

#include "model/account.h"
#include "model/version.h"
#include "store/db/db.h"

/* A version that is not stored yet, with its id and its key in quarantine. */
struct version upload_new(struct arena *a, const struct user *owner, const char *source,
                          const struct cause *cause);

/* Checks the quota, and makes `v` a new version of the photo `replaces`, unless that is NULL. */
MUST_USE bool upload_place(struct db *db, struct version *v, const char *replaces, struct err *e);
MUST_USE bool upload_reserve(struct db *db, struct version *v, const char *replaces, struct err *e);

/* For the holder of the upload, once the bytes are durable. With a hash, they are all there. */
MUST_USE bool upload_record_bytes(struct db *db, struct version *v, struct blob stored,
                                  struct err *e);

MUST_USE bool upload_cancel(struct db *db, struct version *v, struct err *e); /* May be repeated. */

/* Cancels it, or if it is too late for that, makes it count as past upload_expiry. */
MUST_USE bool upload_terminate(struct db *db, struct version *v, struct err *e);

/* Evidence that a file has appeared. Without an id of its own, it gets the upload's one stable id.
 * A repeat changes nothing; one that names no live upload is audited and queues nothing. */
MUST_USE bool upload_signal(struct db *db, const char *signal_id, const char *storage_key,
                            struct err *e);
