/* Parses the URL that names a Redis server and a stream in it. This is a pure function. */
#pragma once

#include "base/arena.h"
#include "base/err.h"

struct redis_target {
    const char *socket_path; /* NULL to connect to `host` and `port` */
    const char *host;
    int port;

    const char *user, *password; /* or NULL */
    const char *database;        /* digits, or NULL */
    const char *stream;
    const char *max_length; /* digits, or NULL to keep every entry */
};

MUST_USE bool redis_parse_url(struct arena *a, const char *text, struct redis_target *target,
                              struct err *e);
