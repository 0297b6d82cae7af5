/* The little of HEIF's box structure that is read here, before libheif sees a file. The functions
 * are pure, take any bytes, and stay within them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "render/image/orientation.h"

#define HEIF_BOX_HEAD_MAX_BYTES 16

struct heif_box {
    char type[5];
    size_t head_size;
    uint64_t size; /* with the head; it may be more than there is room for */
};

/* Reads the head of the box that starts `room` bytes before the end of what holds it. `bytes` has
 * the first HEIF_BOX_HEAD_MAX_BYTES of those, or all. False if the head is cut or not valid. */
bool heif_box_parse(const uint8_t *bytes, uint64_t room, struct heif_box *box);

/* libheif before 1.18 refuses a file in which a thumbnail, an auxiliary image or metadata belongs
 * to several items, or to one that it does not know, as in the HDR photos of iOS 18. This rewrites
 * the contents of a `meta` box so that each belongs to the primary image alone, or to nothing.
 * Contents that make no sense are left for libheif to judge.
 * Returns the number of tiles that the primary image is made of: 1 unless it is a grid. */
uint32_t heif_trim_references(uint8_t *meta, size_t size);

/* libheif 1.15 reports an image's size without any turn that its properties list before the size.
 * This moves each size to the front of its list, in the contents of a `meta` box. */
void heif_put_sizes_first(uint8_t *meta, size_t size);

/* libheif 1.15 cannot mirror more than 8 bits a sample. This takes the turns and mirrors out of the
 * contents of a `meta` box, and returns the primary image's for the canvas to make. Those that come
 * before a crop stay. */
struct orientation heif_take_turns(uint8_t *meta, size_t size);
