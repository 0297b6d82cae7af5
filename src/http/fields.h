/* Parses and encodes the parts of URLs and header values. Results are allocated in the arena. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"

/* Undoes percent-encoding. A % that starts no escape stays as it is, and %00 becomes U+FFFD. */
char *http_decode(struct arena *a, const char *text, size_t length, bool plus_is_space);

/* Percent-encodes everything but letters, digits and "-._~". */
char *http_encode(struct arena *a, const char *text);

/* The decoded value of the first `name` in a query string: "" if it has none, NULL if absent. */
char *http_query_value(struct arena *a, const char *query, const char *name);

/* The value of one cookie in a Cookie header, which may be NULL; NULL if absent. */
char *http_cookie(struct arena *a, const char *header, const char *name);

/* Whether a Content-Type, which may be NULL, is `type`, ignoring case and parameters. */
bool http_is_media_type(const char *header, const char *type);

/* Whether an Accept-Encoding, which may be NULL, lists `coding` with a weight above 0. */
bool http_accepts_coding(const char *header, const char *coding);

/* A Content-Disposition value that carries any UTF-8 name, with a plain ASCII fallback. */
char *http_disposition(struct arena *a, const char *kind, const char *filename);

/* With or without padding. NULL if it is not base64. */
char *http_decode_base64(struct arena *a, const char *text, size_t *size);

/* What follows the last colon of Basic credentials; NULL for any other Authorization, or none. */
char *http_basic_password(struct arena *a, const char *header);
