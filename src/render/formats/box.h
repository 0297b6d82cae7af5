/* Reads the nested boxes of the ISO base media file format, which MP4, MOV, HEIF, JPEG XL and CR3
 * share. A box is a size, a type of four letters, and its content, which may be more boxes.
 *
 * Any bytes are accepted. A missing box is returned as an empty one, and reads past the end of a
 * box give zeros, so look-ups can be chained and checked once at the end. */
#pragma once

#include "render/source.h"

#define BOX_HEADER_BYTES 8
#define BOX_HEADER_MAX_BYTES 16 /* with a 64-bit size */
#define BOX_SIBLINGS_MAX 4096   /* a search gives up after this many boxes on one level */

/* The offsets count from the start of the source. */
struct box {
    struct source *source;
    char type[5];    /* "" if the box is missing */
    uint64_t header; /* where the box begins */
    uint64_t start;  /* where its content begins, or the part of it that is not yet read */
    uint64_t end;    /* never past the end of its parent */
    bool is_cut;     /* its stated size reaches past the end of its parent */
};

/* The whole source, as the parent of the top-level boxes. */
struct box box_of_source(struct source *source);

/* Reads the first box in the content of `parent`, and advances `parent` past it. Returns false if
 * there is no complete, valid header. */
bool box_next(struct box *parent, struct box *box);

/* Finds the first box at a path such as "mdia/hdlr". */
struct box box_find(struct box parent, const char *path);
bool box_exists(struct box box);

uint64_t box_bytes(struct box box); /* The size of the content. */

/* Returns the box without the first `bytes` of its content. */
struct box box_skip(struct box box, uint64_t bytes);

/* Reads a big-endian number of up to 8 bytes at `offset` in the content. */
uint64_t box_number(struct box box, uint64_t offset, size_t size);

/* Whether the content has the four letters of `code` at `offset`. */
bool box_has_code(struct box box, uint64_t offset, const char code[static 4]);

/* Copies as much of the content as fits, and adds a NUL. */
void box_text(struct box box, char *text, size_t capacity);
