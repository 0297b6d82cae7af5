/* Parses the JSON files of an import: a photo's sidecar from Google Takeout or from `export`, or an
 * album's description. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

#define SIDECAR_MAX_BYTES MIB

struct sidecar {
    const char *problem; /* it could not be read, and nothing else is set */
    bool is_about_photo; /* by its fields alone */
    /* Whether `export` wrote it. */
    bool is_ours;
    bool is_paired; /* with a file; pairing.c sets this */

    /* Each text is NULL if it is not there. */
    const char *title; /* a file's true name, or an album's */
    const char *caption;
    const char *taken_at; /* as the API writes it */
    int64_t time_ms;      /* to sort by; 0 if it has none */
    bool is_favourite;
    bool is_trashed;
    const char **albums; /* ends with NULL; or is NULL */
    const char *flaw;    /* about a field that could not be read */
};

struct sidecar *sidecar_parse(struct arena *a, const char *bytes, size_t size);
