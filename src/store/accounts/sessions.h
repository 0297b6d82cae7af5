/* Browser sessions, known by the hash of their cookie. */
#pragma once

#include "store/db/db.h"

struct session {
    const char *hash;
    int64_t user_key;
    const char *address; /* of the sign-in, for its owner to know it by */
    const char *user_agent;
};

MUST_USE bool sessions_insert(struct db *db, const struct session *session, int64_t lifetime_ms,
                              struct err *e);

/* *user_key is 0 if the session is unknown or has expired. */
MUST_USE bool sessions_find(struct db *db, const char *hash, int64_t *user_key, struct err *e);

MUST_USE bool sessions_delete(struct db *db, const char *hash, struct err *e);
MUST_USE bool sessions_delete_by_id(struct db *db, int64_t user_key, const char *id, struct err *e);

/* But for the one with `kept_hash`, which may be NULL. */
MUST_USE bool sessions_delete_all_of(struct db *db, int64_t user_key, const char *kept_hash,
                                     struct err *e);

/* The newest 1000, as an array that the caller owns. */
MUST_USE bool sessions_to_json(struct db *db, int64_t user_key, const char *current_hash,
                               json_t **list, struct err *e);
