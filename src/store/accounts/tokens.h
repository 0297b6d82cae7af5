/* API tokens, known by their hash. Where a user_key is 0, it stands for every account. */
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

/* Fills in user_key and scope from the hash; user_key is 0 if the token is unknown. */
MUST_USE bool tokens_find(struct db *db, struct token *token, struct err *e);

MUST_USE bool tokens_delete(struct db *db, const char *id, int64_t user_key, struct err *e);
MUST_USE bool tokens_to_json(struct db *db, const char *id, json_t **json, struct err *e);
MUST_USE bool tokens_list(struct db *db, int64_t user_key, struct page *page, struct err *e);
