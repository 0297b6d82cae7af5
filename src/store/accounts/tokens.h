/* The table of API tokens. A token is found by its hash. A user_key argument of 0 stands for every
 * account. */
#pragma once

#include "model/account.h"
#include "store/db/db.h"

#define TOKEN_NAME_MAX_BYTES 200

struct token {
    const char *id;
    const char *hash;
    int64_t user_key;
    enum scope scope;
    const char *name;
    bool is_device; /* it was made for a phone's backup app */
};

MUST_USE bool tokens_insert(struct db *db, const struct token *token, struct err *e);

/* Finds the token by token->hash, and fills in its id, user_key, scope and is_device. */
MUST_USE bool tokens_find(struct db *db, struct token *token, struct err *e);

MUST_USE bool tokens_delete(struct db *db, const char *id, int64_t user_key, struct err *e);
MUST_USE bool tokens_to_json(struct db *db, const char *id, json_t **json, struct err *e);
MUST_USE bool tokens_list(struct db *db, int64_t user_key, struct page *page, struct err *e);

/* The tokens that were made for a device, or have sent a file by WebDAV. */
MUST_USE bool tokens_list_devices(struct db *db, int64_t user_key, struct page *page,
                                  struct err *e);

/* Notes that the token has just sent a file. It counts as silent after `patience_ms`. */
MUST_USE bool tokens_note_upload(struct db *db, const char *hash, int64_t patience_ms,
                                 struct err *e);

/* Finds one token that has gone silent, and gives its id, user_key and name. It is not found again
 * until it has sent another file. */
MUST_USE bool tokens_take_silent(struct db *db, struct token *token, struct err *e);
