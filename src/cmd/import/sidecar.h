/* Parses the JSON files of an import: a photo's sidecar from Google Takeout or from `export`, or an
 * album's description. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "model/date.h"

#define SIDECAR_MAX_BYTES MIB

/* A file that `export` wrote beside a photo. */
struct listed_file {
    const char *name;
    const char *filename;   /* a companion's name in the library, or NULL */
    const char *xmp_sha256; /* NULL for a companion; else the hash of the XMP that `export` made */
    struct listed_file *next;
};

struct album_title {
    const char *text;
    struct album_title *next;
};

struct sidecar {
    const char *problem; /* it could not be read, and nothing else is set */
    const char *flaw;    /* about a field that could not be read */
    bool is_about_photo; /* by its fields alone */
    bool is_ours;        /* `export` wrote it */
    bool is_paired;      /* with a file; pairing.c sets this */

    const char *title;      /* a file's true name, or an album's; or NULL */
    struct taken_time time; /* when it was taken */
    int64_t time_ms;        /* to sort by; 0 if it has none */
    bool is_favourite;
    bool is_trashed;
    bool is_archived;
    struct album_title *albums;

    /* The caption, the tags, the place and so on, as a JSON object with the API's names; or NULL.
     */
    const char *values;

    /* Only from `export`. */
    const char *edits;         /* like `values`, for what the owner had set; it may hold takenAt */
    const char *album_details; /* a JSON object with the description and order, by album title */
    bool keeps_tile;           /* it must not become a companion */
    struct listed_file *files;
};

struct sidecar *sidecar_parse(struct arena *a, const char *bytes, size_t size);

void sidecar_add_album(struct arena *a, struct sidecar *s, const char *title); /* Keeps `title`. */
