/* A grant is one reason for which someone may see photos. app/sharing/access.c decides which grants
 * a viewer holds, and this file says which photos each covers, both for the check of one photo and
 * for a list. tests/unit/app/sharing/test_access.c holds the two against each other. */
#pragma once

#include "model/version.h"
#include "store/db/db.h"

/* Each kind comes with a key. Only GRANT_OWNER covers photos in the trash. */
enum grant {
    GRANT_OWNER,  /* an account's key: all of its photos */
    GRANT_SENDER, /* a guest's key: what they have sent, until the owner replaces it */
    GRANT_PHOTO,  /* a photo's key: that photo */
    GRANT_ALBUM,  /* an album's key: its ready and failed photos, but no duplicate or companion */
    GRANT_MEMBER, /* an account's key: GRANT_ALBUM for each album of which it is a member */
    GRANT_SELECTION, /* a link's key: the loose photos that it shares */
    GRANT_PARTNER,   /* an account's key: the timelines of the accounts whose partner it is */
    GRANT_COUNT,
};

/* Whether the grant covers the photo whose current version is `v`. A key of 0 covers nothing. */
MUST_USE bool grant_covers(struct db *db, enum grant grant, int64_t key, const struct version *v,
                           bool *covers, struct err *e);

/* The same as a condition for the search index, whose terms store/search/terms.h explains.
 * GRANT_MEMBER has none, since albums are listed one at a time. For GRANT_PARTNER, `key` is that of
 * one owner. */
struct condition *grant_condition(struct arena *a, enum grant grant, int64_t key);
