#include "render/metadata/memory.h"

#include <malloc.h>
#include <stdlib.h>

#include "base/macros.h"

#define MALLOC_OVERHEAD_BYTES 32

static size_t allowance_bytes;

void allowance_renew(size_t bytes) {
    allowance_bytes = bytes;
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
