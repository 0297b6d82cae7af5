#include "model/account.h"

#include <string.h>

#define USERNAME_MAX 64
#define PASSWORD_MIN 8

#define AS_OWNER (MAY_UPLOAD | MAY_SEE_STATUS | MAY_READ | MAY_EDIT)
#define AS_ADMIN (MAY_SEE_METRICS | MAY_ADMINISTER | MAY_MANAGE_ALL_TOKENS)

const char *const scope_names[SCOPE_COUNT] = {"upload", "read", "write", "metrics", "admin"};

static const unsigned scope_permissions[SCOPE_COUNT] = {
    [SCOPE_UPLOAD] = MAY_UPLOAD | MAY_SEE_STATUS,
    [SCOPE_READ] = MAY_READ | MAY_SEE_STATUS,
    [SCOPE_WRITE] = AS_OWNER,
    [SCOPE_METRICS] = MAY_SEE_METRICS,
    [SCOPE_ADMIN] = AS_OWNER | MAY_SEE_METRICS | MAY_ADMINISTER,
};

unsigned permissions_of_session(const struct user *user) {
    return AS_OWNER | MAY_MANAGE_OWN_TOKENS | (user->is_admin ? AS_ADMIN : 0);
}

unsigned permissions_of_token(const struct user *user, enum scope scope) {
    return scope_permissions[scope == SCOPE_ADMIN && !user->is_admin ? SCOPE_WRITE : scope];
}

unsigned permissions_of_command_line(void) {
    return AS_ADMIN | MAY_HANDLE_FILES;
}

bool username_check(const char *name, struct err *e) {
    static const char allowed[] =
        "._-@0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    size_t length = strlen(name);
    if (length == 0 || length > USERNAME_MAX || strspn(name, allowed) != length ||
        strchr(".-", name[0])) {
        return fail(e, ERR_INVALID,
                    "A username is 1 to %d letters (a to z), digits or . _ - @, and does not start "
                    "with a dot or a dash.",
                    USERNAME_MAX);
    }
    return true;
}

bool password_check(const char *password, struct err *e) {
    size_t characters = 0;
    for (const char *at = password; *at; at++) characters += (*at & 0xc0) != 0x80;
    if (characters < PASSWORD_MIN || strlen(password) > PASSWORD_MAX_BYTES) {
        return fail(e, ERR_INVALID, "A password needs at least %d characters and at most %d bytes.",
                    PASSWORD_MIN, PASSWORD_MAX_BYTES);
    }
    return true;
}
