/* The path that a file has on its sender's side. model/names/ has what a name says about it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/err.h"

#define PATH_MAX_BYTES 4096
#define PATH_MAX_DEPTH 64
#define PATH_TIME_MAX_MS 253402300799999LL /* the end of the year 9999 */

/* The first three sources send files by path, with no person there to see the outcome, and each has
 * its own tree of paths. The path of an upload from the page or the API serves only for pairing. */
enum path_source { SOURCE_DAV, SOURCE_IMPORT, SOURCE_WATCH, SOURCE_UPLOAD, SOURCE_COUNT };
extern const char *const path_source_names[SOURCE_COUNT];

/* The folder and the name are the sender's own bytes, which need not be UTF-8. For the root, both
 * are empty. */
struct path {
    int64_t owner_key;
    enum path_source source;
    const char *folder; /* "" or ending in a slash */
    const char *name;
};

/* What the library remembers of the file or folder at a path. */
struct path_entry {
    int64_t key; /* 0 if nothing is remembered there */
    struct path path;
    bool is_folder;
    int64_t file_id; /* stays the same through moves and new contents; set by the store */
    int64_t size_bytes;
    int64_t modified_ms;
    const char *sha256; /* these four may be NULL */
    const char *md5;
    const char *sha1;
    const char *fingerprint;

    const char *left_out; /* why the bytes were not taken, or NULL */
    const char *photo_id; /* NULL if they were left out, or the photo is deleted for good */
    bool is_origin;       /* the photo was made from this file */

    /* The library has no good copy of the bytes, and not because the owner deleted them, so the
     * sender should send them again. It is worked out at each read, and never saved. */
    bool is_lost;
};

/* Fills in the folder and the name. Spare slashes are dropped; "." and ".." are refused. */
MUST_USE bool path_parse(struct arena *a, const char *text, struct path *path, struct err *e);
char *path_text(struct arena *a, const struct path *path);
char *path_as_folder(struct arena *a, const struct path *path); /* The `folder` of its children. */

/* What a file is called in the library: valid text, without FolderSync's temporary ending. */
char *name_for_photo(struct arena *a, const char *name);
