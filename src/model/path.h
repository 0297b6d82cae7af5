/* The path that a file has on its sender's side, and what the file's name says about it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/err.h"

#define PATH_MAX_BYTES 4096
#define PATH_MAX_DEPTH 64
#define PATH_TIME_MAX_MS 253402300799999LL /* the end of the year 9999 */

/* The sources that send files by path, with no person there to see the outcome. Each has its own
 * tree of paths. */
enum path_source { SOURCE_DAV, SOURCE_IMPORT, SOURCE_WATCH, SOURCE_COUNT };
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

/* Whether any part of it is what systems leave behind, like .DS_Store, Thumbs.db or @eaDir. */
bool path_is_junk(const char *text);

/* Whether the path is in a junk folder that may hold real files, like .Trashes or lost+found. */
bool path_is_in_trash(const char *text);

/* Whether the name is one that programs give to a file while they write it. */
bool name_is_temporary(const char *name);

/* What a file is called in the library: valid text, without FolderSync's temporary ending. */
char *name_for_photo(struct arena *a, const char *name);

/* The class that a name's ending suggests. stem_file_class in model/pairing.h goes by the bytes. */
enum file_class { FILE_PICTURE, FILE_RAW, FILE_VIDEO, FILE_SIDECAR, FILE_OTHER };
enum file_class name_file_class(struct arena *a, const char *name);

/* The name without its ending, in lower case and Unicode's composed form: "img" for IMG.JPG and for
 * img.jpg.xmp. NULL for FILE_OTHER. */
char *name_stem(struct arena *a, const char *name);

/* Whether the sidecar spells out the other's whole name, as IMG.jpg.xmp does. */
bool name_is_sidecar_of(struct arena *a, const char *sidecar, const char *other);
