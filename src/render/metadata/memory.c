#include "render/metadata/memory.h"

#include <malloc.h>
#include <stdlib.h>

#include "base/macros.h"
#include "render/metadata/metadata.h"

#define MALLOC_OVERHEAD_BYTES 32

static size_t allowance_bytes;

/* The other half of METADATA_MEMORY_BYTES covers the copy of the block, and the holes that realloc
 * leaves. */
void allowance_renew(void) {
    allowance_bytes = METADATA_MEMORY_BYTES / 2;
}

static bool spend(size_t bytes) {
    if (bytes > allowance_bytes) return false;
    allowance_bytes -= SMALLER(bytes + MALLOC_OVERHEAD_BYTES, allowance_bytes);
    return true;
}

void *allowance_allocate(size_t size) {
    return spend(size) ? calloc(1, size) : NULL;
}

void *allowance_reallocate(void *old, size_t size) {
    size_t had = malloc_usable_size(old);
    return spend(size - SMALLER(had, size)) ? realloc(old, size) : NULL;
}
