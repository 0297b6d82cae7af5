/* The renderer's part in reading text: see model/text/ocr.h. */
#pragma once

#include "model/text/ocr.h"
#include "render/image/image.h"

/* Looks for lines of text, and makes a sheet if the request is for one. The caller frees its
 * samples. Returns false without memory. */
MUST_USE bool text_examine(const struct image *image, struct ocr_request request,
                           enum text_hint *hint, struct sheet *sheet);

/* The most that text_examine allocates for a picture of that size. */
uint64_t text_examine_memory_bytes(struct ocr_request request, struct dimensions size);
