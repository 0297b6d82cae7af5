/* The table of partners: accounts that may see another's library, but for its trash and archive. */
#pragma once

#include "store/db/db.h"

#define NO_SUCH_LIBRARY "Nobody of that name shares their library with you."

MUST_USE bool partners_insert(struct db *db, int64_t owner_key, int64_t partner_key, bool *is_new,
                              struct err *e);
MUST_USE bool partners_delete(struct db *db, int64_t owner_key, int64_t partner_key, struct err *e);

/* ERR_NOT_FOUND if there is no such partnership. */
MUST_USE bool partners_set_in_timeline(struct db *db, int64_t owner_key, int64_t partner_key,
                                       bool in_timeline, struct err *e);

/* The owners whose libraries an account may see. A disabled account's library is closed. */
struct partner_library {
    int64_t owner_key;
    const char *owner_name;
    bool in_timeline;
};
#define PARTNER_LIBRARIES_MAX 100
struct partner_libraries {
    struct partner_library items[PARTNER_LIBRARIES_MAX];
    size_t count;
};
MUST_USE bool partners_list_libraries(struct db *db, int64_t partner_key,
                                      struct partner_libraries *list, struct err *e);
MUST_USE bool partners_count_libraries(struct db *db, int64_t partner_key, int64_t *count,
                                       struct err *e);

MUST_USE bool partners_show_to(struct db *db, int64_t partner_key, int64_t photo_key, bool *shows,
                               struct err *e);

/* The account's partnerships in both directions, with one item for each other account. */
MUST_USE bool partners_to_json(struct db *db, int64_t user_key, json_t **list, struct err *e);
