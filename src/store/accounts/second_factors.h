/* Each account's TOTP secret and recovery codes. */
#pragma once

#include "store/db/db.h"

struct second_factor {
    const char *secret; /* NULL if the account has none */
    int64_t used_step;
    int64_t recovery_codes_left;
};

/* An account without one is no error. */
MUST_USE bool second_factors_read(struct db *db, int64_t user_key, struct second_factor *factor,
                                  struct err *e);
MUST_USE bool second_factors_save(struct db *db, int64_t user_key,
                                  const struct second_factor *factor, struct err *e);
MUST_USE bool second_factors_delete(struct db *db, int64_t user_key, struct err *e);

MUST_USE bool recovery_codes_insert(struct db *db, int64_t user_key, const char *hash,
                                    struct err *e);
MUST_USE bool recovery_codes_take(struct db *db, int64_t user_key, const char *hash,
                                  bool *was_there, struct err *e);
