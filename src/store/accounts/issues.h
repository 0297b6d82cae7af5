/* The table of issues, which are problem reports. A function that takes an owner_key sees only that
 * account's issues, or all of them for ANY_OWNER. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

struct issue {
    const char *id;
    int64_t owner_key;
    const char *title;
    const char *description;
    const char *photo_id; /* or NULL */
    int64_t reply_count;
};

MUST_USE bool issues_insert(struct db *db, const struct issue *issue, struct err *e);

/* Fills in all but the description and the photo. */
MUST_USE bool issues_find(struct db *db, const char *id, int64_t owner_key, struct issue *issue,
                          struct err *e);

/* The author is taken from db_cause. */
MUST_USE bool issues_add_reply(struct db *db, const char *id, const char *text, struct err *e);

MUST_USE bool issues_count_open(struct db *db, int64_t owner_key, int64_t *count, struct err *e);

/* `status` is "open" or "closed". A missing issue is no error, and leaves *has_changed false. */
MUST_USE bool issues_set_status(struct db *db, const char *id, int64_t owner_key,
                                const char *status, bool *has_changed, struct err *e);

MUST_USE bool issues_to_json(struct db *db, const char *id, int64_t owner_key, json_t **json,
                             struct err *e);

/* Lists the newest first. A `status` of NULL lists both open and closed issues. */
MUST_USE bool issues_list(struct db *db, int64_t owner_key, const char *status, struct page *page,
                          struct err *e);
