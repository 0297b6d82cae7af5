/* Removes an account, whose photos and albums are deleted or given to another account.
 *
 * A large library takes many short transactions, so that other writes go on in between. The first
 * one disables the account and the last one deletes it. A removal that is interrupted therefore
 * leaves a disabled account with what was not reached, and starting it again finishes it. */
#pragma once

#include "model/account.h"
#include "store/db/db.h"

struct account_removal {
    bool deletes_photos;
    const char *recipient_name; /* who gets the photos and albums, or NULL */

    bool has_started;
    bool is_done;
};

/* Does the next part of the removal. Call it again, in a new transaction, until `is_done` is set.
 * It fails with ERR_CONFLICT for the last admin, or if the account has photos and the caller chose
 * neither to delete them nor to give them away. It fails with ERR_HELD if a photo under a legal
 * hold would be deleted. */
MUST_USE bool account_remove_step(struct db *db, const struct user *user,
                                  struct account_removal *removal, struct err *e);
