/* Where each original stands with the bucket. It is waiting to be sent, or replicated, or both when
 * its bytes have been uploaded anew. One that is neither has been set aside, because its local file
 * is blocked, lost or unreadable. */
#pragma once

#include "base/digest.h"
#include "store/db/db.h"

struct original {
    struct hash sha256;
    int64_t size_bytes;
    bool is_waiting;
    bool is_replicated;
    bool is_evicted; /* see evictions.h */
};

struct original_list {
    size_t most; /* set by the caller */
    struct original *items;
    size_t count;
};

MUST_USE bool originals_find(struct db *db, const char *sha256, struct original *original,
                             struct err *e);

/* The newest first, so that a new photo does not wait for a library's first upload. */
MUST_USE bool originals_list_waiting(struct db *db, struct original_list *list, struct err *e);

/* Whether a new upload is being scanned or rendered right now. */
MUST_USE bool originals_are_arriving(struct db *db, bool *are_arriving, struct err *e);

/* In the order of their hashes. Start with "". */
MUST_USE bool originals_list_after(struct db *db, const char *sha256, struct original_list *list,
                                   struct err *e);

typedef void hash_visitor(void *context, const char *sha256);
MUST_USE bool originals_walk(struct db *db, hash_visitor *visit, void *context, struct err *e);

/* A version that has this original and is not blocked. Fails with ERR_NOT_FOUND if there is none.
 */
MUST_USE bool originals_find_clean_version(struct db *db, const char *sha256, int64_t *version_key,
                                           const char **photo_id, struct err *e);

MUST_USE bool originals_mark_replicated(struct db *db, const char *sha256, struct err *e);
MUST_USE bool originals_set_aside(struct db *db, const char *sha256, struct err *e);

/* These make originals wait again: one that the bucket has lost, all of them, or those that were
 * set aside. */
MUST_USE bool originals_mark_unreplicated(struct db *db, const char *sha256, struct err *e);
MUST_USE bool originals_mark_all_unreplicated(struct db *db, struct err *e);
MUST_USE bool originals_retry_set_aside(struct db *db, struct err *e);

/* 0 if none waits. */
MUST_USE bool originals_oldest_waiting(struct db *db, int64_t *since_ms, struct err *e);
MUST_USE bool originals_count_waiting(struct db *db, int64_t *count, int64_t *size_bytes,
                                      struct err *e);

/* Those that were set aside although they belong in the bucket. */
MUST_USE bool originals_count_unsendable(struct db *db, int64_t *count, struct err *e);

/* When the version's original was confirmed in the bucket, or 0. */
MUST_USE bool originals_replicated_at(struct db *db, int64_t version_key, int64_t *at_ms,
                                      struct err *e);

/* The purged originals, in the order of their hashes. Only `sha256` is filled in. */
MUST_USE bool deletions_list_after(struct db *db, const char *sha256, struct original_list *list,
                                   struct err *e);
MUST_USE bool deletions_has(struct db *db, const char *sha256, bool *has, struct err *e);
MUST_USE bool deletions_delete(struct db *db, const char *sha256, struct err *e);
