/* Which person at an OpenID Connect provider may sign in as which account. */
#pragma once

#include "model/account.h"
#include "store/db/db.h"

MUST_USE bool identities_find_user(struct db *db, struct identity identity, int64_t *user_key,
                                   struct err *e);
MUST_USE bool identities_has(struct db *db, int64_t user_key, const char *issuer, bool *has,
                             struct err *e);

/* It replaces the identity that the account had. */
MUST_USE bool identities_save(struct db *db, int64_t user_key, struct identity identity,
                              struct err *e);
MUST_USE bool identities_delete(struct db *db, int64_t user_key, struct err *e);
