/* A file that an import has found, on a disk or in an archive, and what became of it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

enum fate {
    FATE_OPEN, /* not yet sent, or not yet checked */
    FATE_NEW,
    FATE_KNOWN,    /* the library has it */
    FATE_USED,     /* a sidecar whose fields went to a photo or an album */
    FATE_LEFT_OUT, /* left out on purpose */
    FATE_FAULT,    /* left out because something went wrong */
    FATE_COUNT,
};

struct item {
    const char *place;   /* its path; for a member, the archive's path and then its own */
    const char *archive; /* NULL for a file on a disk; all members share the one pointer */
    int64_t position;    /* among the members */
    int64_t size_bytes;
    int64_t modified_ms;
    const char *fingerprint; /* changes when the file does */
    bool is_readable;        /* it is a regular file whose bytes reader_take can give */

    /* The path by which the library remembers the file. All parts of a Takeout share one tree. */
    const char *path;
    const char *name;     /* the end of `path` */
    const char *relative; /* the end of `path` too: what is below the folder that was named */
    bool is_takeout;

    bool looks_like_media;    /* it has no ending, and begins like a picture or a video */
    struct sidecar *content;  /* of a JSON file */
    struct icloud_list *list; /* of a CSV file */

    struct sidecar *details; /* what a sidecar or a list says about this file */
    const char *filename;    /* its true name, if that is not `name` */
    const char *album;       /* the album that its folder stands for */
    bool has_generic_folder; /* a program made its folder, which stands for no album */
    const char *xmp_sha256;  /* with this hash, it is XMP that `export` made from a JSON file */

    enum fate fate;
    const char *why;    /* the reason why it was left out */
    bool holds_nothing; /* it is empty, or a system's junk file */
    bool is_deleted;    /* it was left out because its owner has trashed or purged it */
    const char *photo_id;
    struct item *next;
};

struct inventory {
    struct arena arena;
    struct item *first;
    struct item *last;
    int64_t count;
    bool enters_trash; /* in: it also lists the files in the systems' trash folders */
};

static inline void item_leave_out(struct inventory *inventory, struct item *item, enum fate fate,
                                  const char *why) {
    item->fate = fate;
    item->why = arena_text(&inventory->arena, why);
}

static inline void inventory_append(struct inventory *inventory, struct item *item) {
    *(inventory->last ? &inventory->last->next : &inventory->first) = item;
    inventory->last = item;
    inventory->count++;
}
