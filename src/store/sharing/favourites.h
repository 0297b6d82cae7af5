/* An account's favourites among other people's photos. Their owners never learn of them. */
#pragma once

#include "store/db/db.h"

MUST_USE bool favourites_set(struct db *db, int64_t user_key, int64_t photo_key, bool is_favourite,
                             struct err *e);
MUST_USE bool favourites_has(struct db *db, int64_t user_key, int64_t photo_key, bool *has,
                             struct err *e);
