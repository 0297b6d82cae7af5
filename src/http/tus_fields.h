/* Parses the headers of the tus 1.0 upload protocol. Results are allocated in the arena. */
#pragma once

#include "base/arena.h"
#include "base/err.h"

/* Checks a whole Upload-Metadata header, which may be NULL, and finds one key's decoded value:
 * "" if it has none, NULL if the key is absent. */
MUST_USE bool tus_metadata_value(struct arena *a, const char *header, const char *key,
                                 const char **value, struct err *e);

/* Splits an Upload-Checksum into its algorithm and its value in hexadecimal. */
MUST_USE bool tus_checksum_parse(struct arena *a, const char *header, const char **algorithm,
                                 const char **hex, struct err *e);
