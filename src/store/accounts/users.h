/* The table of accounts. Names are unique whatever their case. */
#pragma once

#include "model/account.h"
#include "store/db/db.h"

/* Fills in the key and the id. ERR_CONFLICT if the name is taken. */
MUST_USE bool users_insert(struct db *db, struct user *user, struct err *e);
MUST_USE bool users_save(struct db *db, const struct user *user, struct err *e);

/* The delete cascades to everything that the account owns, which could hold up the writer for long.
 * So app/accounts/account_removal.c empties the account first. */
MUST_USE bool users_delete(struct db *db, const struct user *user, struct err *e);

MUST_USE bool users_find(struct db *db, int64_t key, struct user *user, struct err *e);
MUST_USE bool users_find_named(struct db *db, const char *name, struct user *user, struct err *e);
MUST_USE bool users_exist(struct db *db, bool *exist, struct err *e);
/* Whether an account other than this one is an admin and enabled. */
MUST_USE bool users_has_other_admin(struct db *db, int64_t key, bool *has, struct err *e);
/* Whether any version of the account's photos has a stored file. */
MUST_USE bool users_has_files(struct db *db, int64_t key, bool *has, struct err *e);

MUST_USE bool users_to_json(struct db *db, const struct user *user, json_t **json, struct err *e);
MUST_USE bool users_list(struct db *db, struct page *page, struct err *e);

/* Lists the names of the other enabled accounts, with which this one can share albums. */
MUST_USE bool users_list_others(struct db *db, int64_t key, struct page *page, struct err *e);
