/* The error type of the whole program. A function that can fail returns false (or NULL) and fills
 * the `struct err` that is its last argument. The text is for a person: it names the cause and,
 * where there is one, the fix. */
#pragma once

#include <stdbool.h>

#include "base/macros.h"

enum err_code {
    ERR_NONE,
    ERR_INVALID,
    ERR_UNAUTHENTICATED,
    ERR_WRONG_ACCOUNT,
    ERR_SECOND_FACTOR,
    ERR_DENIED,
    ERR_CROSS_SITE,
    ERR_NOT_FOUND,
    ERR_METHOD,
    ERR_TIMEOUT,
    ERR_CONFLICT,
    ERR_KEY_IN_USE,
    ERR_HELD,
    ERR_GONE,
    ERR_PRECONDITION,
    ERR_TOO_LARGE,
    ERR_MEDIA_TYPE,
    ERR_RANGE,
    ERR_EXPECTATION,
    ERR_CHECKSUM,
    ERR_CHUNK_CHECKSUM,
    ERR_KEY_REUSED,
    ERR_LOCKED,
    ERR_THROTTLED,
    ERR_TOO_MANY_UPLOADS,
    ERR_HEAD_TOO_LARGE,
    ERR_NOT_IMPLEMENTED,
    ERR_HTTP_VERSION,
    ERR_RECEIVER,
    ERR_PROVIDER,
    ERR_BUSY,
    ERR_PAUSED,
    ERR_QUOTA,
    ERR_OWNER_QUOTA, /* a guest's upload, which its link has room for but the link's owner has not
                      */
    ERR_FULL,
    ERR_IO,
    ERR_CODE_COUNT,
};

struct err {
    enum err_code code;
    char text[400];
};

PRINTF_LIKE(3, 4) void err_set(struct err *e, enum err_code code, const char *format, ...);

/* Appends the text of errno. A full disk becomes ERR_FULL, a lack of descriptors ERR_BUSY, and
 * anything else ERR_IO. Keeps errno. */
PRINTF_LIKE(2, 3) void err_set_errno(struct err *e, const char *format, ...);

/* `return fail(e, ...)` sets the error and returns false. These are macros so that compilers and
 * analysers can see that the result is false. */
static inline bool err_false(void) {
    return false;
}
#define fail(...) (err_set(__VA_ARGS__), err_false())
#define fail_errno(...) (err_set_errno(__VA_ARGS__), err_false())

/* Every look-up of one thing, such as versions_find, fails with ERR_NOT_FOUND if there is none. A
 * caller that can do without wraps the call in this, and then checks the result's key for 0. */
MUST_USE static inline bool allow_missing(bool was_found, struct err *e) {
    if (was_found || e->code != ERR_NOT_FOUND) return was_found;
    e->code = ERR_NONE;
    return true;
}

/* Prints the message and aborts. Use it only for a broken invariant or exhausted memory, and never
 * for bad input. */
PRINTF_LIKE(1, 2) _Noreturn void die(const char *format, ...);
