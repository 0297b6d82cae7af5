/* Splits a receiver's URL into its parts. These are pure functions, for any thread. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

#define URL_MAX_BYTES 2000

/* No part holds a control character. */
struct url {
    const char *scheme;          /* in lower case */
    const char *user, *password; /* decoded; NULL if missing or empty */
    const char *host;            /* IPv6 without its brackets; "" in scheme:///path */
    int port;                    /* 0 if missing */
    const char *authority;       /* host and port, as a URL spells them */
    const char *path;            /* as written, and at least "/" */
    const char *query;           /* as written, or NULL */
};

MUST_USE bool url_parse(struct arena *a, const char *text, struct url *url);
bool url_is_http(const struct url *url); /* or https, with a host */
bool url_is_loopback(const struct url *url);

/* Undoes percent-encoding; a plus stays a plus. NULL if that gives a control character. */
char *url_decode(struct arena *a, const char *text);

/* Decodes the value of each name into its slot, which stays as it is if the name is missing.
 * False if the query has any other name, or an empty value; the rest is read all the same. */
bool url_read_query(struct arena *a, const struct url *url, const char *const *names, char **values,
                    size_t count);

/* Cuts "/a/b/c" or "/a/b/c/" into "/a/b" and "c". */
struct path_end {
    const char *parent, *name;
};
struct path_end url_path_end(struct arena *a, const struct url *url);
