/* Encodes images as WebP thumbnails. */
#pragma once

#include "render/image/image.h"
#include "render/render.h"

void encode_prepare(void);

/* These fail only for lack of memory. The caller releases the thumbnail, even then. */
MUST_USE bool encode_photo(const struct image *image, struct render_thumbnail *thumbnail);
MUST_USE bool encode_graphic(const struct image *image, struct render_thumbnail *thumbnail);
MUST_USE bool encode_copy(struct render_thumbnail from, struct render_thumbnail *thumbnail);
void encode_release(struct render_thumbnail *thumbnail);

/* The most that encoding allocates, including the resulting file. */
uint64_t encode_memory_bytes(struct dimensions size, bool has_alpha, bool may_be_graphic);
