/* Accounts, and the permissions that each kind of credential gives. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/err.h"

#define NO_QUOTA (-1)
#define PASSWORD_MAX_BYTES 1024

struct user {
    int64_t key; /* 0: nobody */
    const char *id;
    const char *name;
    const char *password_hash; /* NULL: the account has tokens only */
    bool is_admin;
    bool is_disabled;
    int64_t quota_bytes;
    int64_t used_bytes;
    const char *time_zone; /* an IANA name, or NULL */
};

/* A person at an OpenID Connect provider. Names and addresses there can change hands; this cannot.
 */
struct identity {
    const char *issuer; /* without a closing slash */
    const char *subject;
};

enum scope { SCOPE_UPLOAD, SCOPE_READ, SCOPE_WRITE, SCOPE_METRICS, SCOPE_ADMIN, SCOPE_COUNT };
extern const char *const scope_names[SCOPE_COUNT];

enum permission {
    MAY_UPLOAD = 1 << 0,
    MAY_SEE_STATUS = 1 << 1,
    MAY_READ = 1 << 2,
    MAY_EDIT = 1 << 3,
    MAY_SEE_METRICS = 1 << 4,
    MAY_ADMINISTER = 1 << 5,
    MAY_MANAGE_OWN_TOKENS = 1 << 6,
    MAY_MANAGE_ALL_TOKENS = 1 << 7,
    MAY_HANDLE_FILES = 1 << 8, /* any account's; only the command line has it */
    MAY_READ_SENT = 1 << 9,    /* the files of the WebDAV tree; a device has it without MAY_READ */

    /* The permissions of a link's visitor, under /s/. Each one implies those above it. */
    MAY_OPEN_LINK = 1 << 10,  /* the link exists and has not expired */
    MAY_VISIT_LINK = 1 << 11, /* it has no password, or the visitor has given it */
    MAY_BE_GUEST = 1 << 12,   /* it takes uploads, and the visitor has given a name */
};

/* A token of scope admin acts as one of scope write while its account is not an admin. */
unsigned permissions_of_token(const struct user *user, enum scope scope);
unsigned permissions_of_session(const struct user *user);
unsigned permissions_of_command_line(void);

/* These fail with ERR_INVALID unless the text is acceptable for an account. */
MUST_USE bool username_check(const char *name, struct err *e);
MUST_USE bool password_check(const char *password, struct err *e);
