/* The rules for an upload before its commit, while it is reserved, receiving bytes or
 * transferred. */
#pragma once

#include "blob/blobs.h"
#include "model/account.h"
#include "model/settings/settings.h"
#include "store/db/db.h"

/* A version that is not stored yet, with its id and its key in quarantine. */
struct version upload_new(struct arena *a, const struct user *owner, const char *source,
                          const struct cause *cause);

/* The first sets the error for a file that is larger than max_upload; the second checks for one. */
void upload_refuse_size(const struct settings *settings, struct err *e);
MUST_USE bool upload_check_size(const struct settings *settings, int64_t size_bytes, struct err *e);

/* On a reader: whether v->size_bytes may be reserved, given max_upload, max_open_uploads, the quota
 * and the free space. Unless `replaces` is NULL, `v` becomes the next version of that photo. */
MUST_USE bool upload_check_reservation(struct db *db, struct blobs *blobs,
                                       const struct settings *settings, struct version *v,
                                       const char *replaces, struct err *e);

/* Stores a new photo or version. The caller has made all checks. */
MUST_USE bool upload_insert(struct db *db, struct version *v, struct err *e);

/* On the writer: checks again what depends on the database, and stores the upload. */
MUST_USE bool upload_reserve(struct db *db, const struct settings *settings, struct version *v,
                             const char *replaces, struct err *e);

/* Finds one of the account's uploads. Through a link, a guest finds only those that they sent. */
MUST_USE bool upload_find(struct db *db, const struct viewer *viewer, int64_t owner_key,
                          const char *upload_id, struct version *v, struct err *e);

/* Each fails with ERR_GONE, on which a tus client starts over: if the upload's status is cancelled
 * or expired; if it is that, or has been idle for upload_expiry; if its bytes so far are lost. */
MUST_USE bool upload_check_not_abandoned(const struct version *v, struct err *e);
MUST_USE bool upload_check_live(struct db *db, const struct settings *settings,
                                const struct version *v, struct err *e);
MUST_USE bool upload_check_resumable(struct blobs *blobs, const struct version *v, struct err *e);

static inline bool upload_is_abandoned(const struct version *v) {
    return v->status == STATUS_EXPIRED || v->status == STATUS_CANCELLED;
}

/* Records bytes that are durable in quarantine. The caller holds the upload's keyed lock. If
 * `stored` has a hash, the file is whole, and the upload becomes `transferred`. */
MUST_USE bool upload_record_bytes(struct db *db, struct version *v, struct blob stored,
                                  struct err *e);

MUST_USE bool upload_cancel(struct db *db, struct version *v, struct err *e); /* May be repeated. */

/* tus's DELETE. It cancels an open upload. A committed one keeps its photo, but from now on fails
 * upload_check_live. */
MUST_USE bool upload_terminate(struct db *db, struct version *v, struct err *e);

/* Queues an ObjectCreated event, which says that a file has appeared in quarantine. `signal_id` is
 * NULL for the server's own signal. A repeated signal changes nothing, and one that names no live
 * upload is only written to the audit trail. */
MUST_USE bool upload_signal(struct db *db, const char *signal_id, const char *storage_key,
                            struct err *e);
