/* Builds ISO-BMFF boxes, for seeds, from a compact text called an outline. */
#pragma once

#include "base/buffer.h"

/* In an outline, "[" starts a box and "]" ends it; "~" and a digit stand for that many words of
 * zeros, and "#" for three zeros, which make a word of the byte that follows. */
void add_boxes(struct buffer *b, const char *outline, size_t size);
