/* The rules for public links: what a link may allow, and what its visitor may do. The API and the
 * database call a link a share. */
#pragma once

#include "app/accounts/throttle.h"
#include "model/account.h"
#include "model/share.h"
#include "store/db/db.h"

struct share link_with_defaults(int64_t owner_key);

/* Checks a link's terms, and switches off what its kind cannot allow. `password` may be NULL. */
MUST_USE bool link_check(struct share *link, const char *password, struct err *e);
MUST_USE bool link_check_expiry(struct db *db, int64_t expires_ms, struct err *e); /* A new one. */

/* Stores a link that has passed link_check, and fills in the rest of it. Its album or photo must
 * belong to its owner. */
MUST_USE bool link_create(struct db *db, struct share *link, struct err *e);

/* Adds one of its owner's photos to a new link to a selection. */
MUST_USE bool link_add_photo(struct db *db, const struct share *link, const char *photo_id,
                             struct err *e);

/* Stores terms that have passed link_check. The address stays, and so do its guests. */
MUST_USE bool link_update(struct db *db, const struct share *before, const struct share *after,
                          struct err *e);

/* Deletes the link and its guests. What they have sent stays, and their open uploads expire. */
MUST_USE bool link_revoke(struct db *db, const struct share *link, struct err *e);

struct visitor {
    struct viewer viewer;
    unsigned permissions;   /* any of MAY_OPEN_LINK, MAY_VISIT_LINK and MAY_BE_GUEST */
    struct user link_owner; /* set with MAY_VISIT_LINK */
    const char *guest_hash; /* set with MAY_BE_GUEST */
};

/* Works out what the holder of a link's token may do. The other two secrets come from cookies, and
 * may be NULL. An expired link is found, but gives no permission. */
MUST_USE bool link_find_visitor(struct db *db, const char *token, const char *unlock_token,
                                const char *guest_secret, struct visitor *visitor, struct err *e);

/* Always fails, with the reason why a visitor who has the permissions `held` lacks `wanted`. `link`
 * is NULL if it was not found. */
bool link_refuse(const struct share *link, unsigned held, unsigned wanted, struct err *e);

/* Checks a link's password: `begin` on a reader, then `verify` on the password pool. The visitor
 * gets an unlock token, which they show from then on in place of the password. */
MUST_USE bool link_unlock_begin(struct throttle *throttle, const struct share *link, struct err *e);
MUST_USE bool link_unlock_verify(struct throttle *throttle, const struct share *link,
                                 const char *password, const char **unlock_token, struct err *e);
