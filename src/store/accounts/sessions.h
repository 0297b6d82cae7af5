/* The table of browser sessions. A session is found by the hash of its cookie. */
#pragma once

#include "store/db/db.h"

struct session {
    const char *secret; /* the value of the cookie, which is never stored */
    const char *hash;
    int64_t user_key;
    const char *address; /* these two let the user recognise the session in their list */
    const char *user_agent;
};

/* Also deletes the account's oldest sessions, so that it has no more than `most`. */
MUST_USE bool sessions_insert(struct db *db, const struct session *session, int64_t lifetime_ms,
                              int64_t most, struct err *e);

/* A session that has expired is not found. */
MUST_USE bool sessions_find(struct db *db, const char *hash, int64_t *user_key, struct err *e);

MUST_USE bool sessions_delete(struct db *db, const char *hash, struct err *e);
MUST_USE bool sessions_delete_by_id(struct db *db, int64_t user_key, const char *id, struct err *e);

/* Deletes the account's sessions, except the one with `kept_hash`, which may be NULL. */
MUST_USE bool sessions_delete_all_of(struct db *db, int64_t user_key, const char *kept_hash,
                                     struct err *e);

/* Lists the account's newest 1000 sessions, in an array that the caller owns. */
MUST_USE bool sessions_to_json(struct db *db, int64_t user_key, const char *current_hash,
                               json_t **list, struct err *e);
