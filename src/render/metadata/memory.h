/* An allocator with a fixed allowance, for libexif and expat. A small block can make them ask for a
 * lot: thousands of EXIF tags can point to the same 64 KiB, and thousands of XML names can use the
 * same long namespace. Their allocator hooks take no context, so the process has one allowance. */
#pragma once

#include <stddef.h>

#include "render/metadata/metadata.h"

/* For a block within a picture. The other half of METADATA_MEMORY_BYTES covers the copy of the
 * block, and the holes that realloc leaves. */
#define ALLOWANCE_BYTES ((size_t)METADATA_MEMORY_BYTES / 2)

/* Resets the allowance. Call it before each block, since freeing memory does not add to it. */
void allowance_renew(size_t bytes);

/* Returns zeroed memory, to be released with free, or NULL once the allowance is spent. */
void *allowance_allocate(size_t size);

void *allowance_reallocate(void *old, size_t size);
