/* Walking the nested boxes of a movie, or of HEIF or JPEG XL, which share them. A box that is not
 * there is empty, so look-ups can be chained and checked once, or not at all. */
#pragma once

#include "render/source.h"

struct movie_box {
    struct source *source;
    char type[5];   /* "" if there is no such box */
    uint64_t start; /* of its content */
    uint64_t end;
    bool is_cut; /* it claims to end after its parent does */
};

/* Takes the first box off the content of `parent`. False if no sound header is there. */
bool movie_box_take(struct movie_box *parent, struct movie_box *box);

/* The first box at a path such as "mdia/hdlr", among the first 4096 of each level. */
struct movie_box movie_box_find(struct movie_box parent, const char *path);

struct movie_box movie_box_skip(struct movie_box box, uint64_t bytes);

/* Up to 8 bytes of the content, big-endian; 0 if the box is too short. */
uint64_t movie_box_number(struct movie_box box, uint64_t offset, size_t size);

/* As much of the content as fits, terminated. */
void movie_box_text(struct movie_box box, char *text, size_t capacity);
bool movie_box_says(struct movie_box box, uint64_t offset, const char code[static 4]);

#define MOVIE_BOXES_MAX 4096
