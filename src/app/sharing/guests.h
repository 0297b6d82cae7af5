/* The rules for guests. A guest is a visitor who has given a name in order to upload to a link. */
#pragma once

#include "app/accounts/throttle.h"
#include "model/account.h"
#include "model/version.h"
#include "store/db/db.h"

MUST_USE bool guest_check_allowed(const struct share *link, struct err *e);

/* Renames the guest with that `hash` to guest->name. If `hash` is NULL it creates a guest, and sets
 * *secret to the value for their cookie. */
MUST_USE bool guest_register(struct db *db, const struct throttle *throttle,
                             const struct share *link, const char *hash, struct guest *guest,
                             const char **secret, struct err *e);

/* Adds a guest's upload to the link's album, and tells the link's owner.
 *
 * `duplicate` is the owner's version with the same bytes; its key is 0 if there is none. A
 * duplicate is stored, scanned and rendered like any upload, so that neither the answers nor their
 * timing tell the guest what the owner has. It is stacked under the owner's photo as a copy, so the
 * owner's timeline keeps one tile. */
MUST_USE bool guest_upload_accepted(struct db *db, struct version *v,
                                    const struct version *duplicate, struct err *e);

/* Tells a link's owner that their own quota has turned a guest's file away. Each link has one such
 * notification, which the next replaces. */
MUST_USE bool guest_upload_refused(struct db *db, const struct user *owner,
                                   const struct share *link, struct err *e);
