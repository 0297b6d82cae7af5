/* Checks the container of a thumbnail, without decoding it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/err.h"
#include "model/picture.h"

/* Accepts one still WebP picture of exactly these dimensions, with or without alpha, and nothing
 * else: no metadata, no other chunk, no bytes after it, and no more bytes than its pixels need. */
MUST_USE bool webp_check(const uint8_t *bytes, size_t size, struct dimensions expected,
                         struct err *e);
