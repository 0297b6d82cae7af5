/* An allocator for the libraries that parse metadata, which a small block can make ask for a lot:
 * thousands of EXIF tags can claim the same 64 KiB, and thousands of XML names the same long
 * namespace. Their allocators take no context, so there is one allowance for the process. */
#pragma once

#include <stddef.h>

void allowance_renew(void);            /* Before each block. Freeing gives nothing back. */
void *allowance_allocate(size_t size); /* Zeroed; NULL past the allowance. Release it by free. */
void *allowance_reallocate(void *old, size_t size);
