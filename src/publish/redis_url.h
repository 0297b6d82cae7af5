/* Which Redis, and which stream in it. A pure function. */
#pragma once

#include "base/arena.h"
#include "base/err.h"

struct redis_target {
    const char *socket_path; /* or NULL, and then: */
    const char *host;
    int port;

    const char *user, *password; /* or NULL */
    const char *database;        /* digits, or NULL */
    const char *stream;
    const char *max_length; /* digits, or NULL to keep every entry */
};

MUST_USE bool redis_parse_url(struct arena *a, const char *text, struct redis_target *target,
                              struct err *e);
