/* The table of API tokens. A token is found by its hash. A user_key argument of 0 stands for every
 * account. */
#pragma once

#include "model/account.h"
#include "store/db/db.h"

struct token {
    const char *id;
    const char *hash;
    int64_t user_key;
    enum scope scope;
    const char *name;
};

MUST_USE bool tokens_insert(struct db *db, const struct token *token, struct err *e);

/* Finds the token by token->hash, and fills in its user_key and scope. */
MUST_USE bool tokens_find(struct db *db, struct token *token, struct err *e);

MUST_USE bool tokens_delete(struct db *db, const char *id, int64_t user_key, struct err *e);
MUST_USE bool tokens_to_json(struct db *db, const char *id, json_t **json, struct err *e);
MUST_USE bool tokens_list(struct db *db, int64_t user_key, struct page *page, struct err *e);
