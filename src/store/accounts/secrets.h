/* The table of one-time secrets that expire. Only a secret's hash is stored. */
#pragma once

#include "model/account.h"
#include "store/db/db.h"

enum secret_purpose {
    SECRET_INVITATION,    /* creates an account */
    SECRET_RESET,         /* sets the password of `user_key` */
    SECRET_TOTP_SETUP,    /* `value` is a second factor that waits for its first code */
    SECRET_IDENTITY_LINK, /* `user_key` has gone to the provider, to link an identity */
    SECRET_SECOND_FACTOR, /* the provider has vouched for `user_key`, whose code is still due */
    SECRET_DEVICE_LOGIN,  /* `user_key` has let in the app named `value`, which has yet to ask */
};
#define SECRET_BIT(purpose) (1U << (purpose))
#define SECRETS_OF_ADMINS (SECRET_BIT(SECRET_INVITATION) | SECRET_BIT(SECRET_RESET))

struct secret {
    const char *hash;
    enum secret_purpose purpose;
    int64_t user_key;  /* or 0 */
    int64_t maker_key; /* or 0 */
    const char *value;
    int64_t expires_steady_ms;

    /* For the account that an invitation creates. Without a name, whoever accepts it picks one. */
    const char *name;
    int64_t quota_bytes;
    bool is_admin;
};

/* It replaces any secret of that purpose for the same account, or for the same name. */
MUST_USE bool secrets_insert(struct db *db, const struct secret *secret, struct err *e);

/* `purposes` is a set of SECRET_BITs. An expired secret is not found. */
MUST_USE bool secrets_find(struct db *db, const char *hash, unsigned purposes,
                           struct secret *secret, struct err *e);
MUST_USE bool secrets_delete(struct db *db, const char *hash, struct err *e);
MUST_USE bool secrets_delete_for(struct db *db, int64_t user_key, struct err *e);
MUST_USE bool secrets_delete_made_by(struct db *db, int64_t maker_key, struct err *e);

/* Invitations and resets, which admins see under an id. The caller owns the JSON. */
MUST_USE bool secrets_invitation_to_json(struct db *db, const char *hash, json_t **json,
                                         struct err *e);
MUST_USE bool secrets_invitations_to_json(struct db *db, json_t **list, struct err *e);
MUST_USE bool secrets_count_invitations(struct db *db, int64_t *count, struct err *e);

/* Sets *name to the username that it was for, or to NULL if it left that open. */
MUST_USE bool secrets_delete_invitation(struct db *db, const char *id, const char **name,
                                        struct err *e);
