/* Rewrites the `meta` box of a HEIF file, to work around faults of older libheif releases. Each
 * function changes the content of the box in place, accepts any bytes, and stays within them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "render/image/orientation.h"

/* libheif before 1.18 refuses a file in which a thumbnail, an auxiliary image or metadata belongs
 * to several items, or to one that it does not know, as in the HDR photos of iOS 18. This rewrites
 * the contents of a `meta` box so that each belongs to the primary image alone, or to nothing.
 * Malformed contents are left for libheif to refuse.
 * Returns the number of tiles that the primary image is made of: 1 unless it is a grid. */
uint32_t heif_trim_references(uint8_t *meta, size_t size);

/* libheif 1.15 leaves a rotation out of an image's reported size if the image's properties list the
 * rotation before the size. This moves each size to the front of its list. */
void heif_put_sizes_first(uint8_t *meta, size_t size);

/* libheif 1.15 cannot mirror samples of more than 8 bits. This removes all rotations and
 * mirrorings, and returns those of the primary image for the canvas to apply. If one comes before a
 * crop, nothing is removed and the result is upright. */
struct orientation heif_extract_orientation(uint8_t *meta, size_t size);
