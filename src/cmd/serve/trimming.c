#include "cmd/serve/trimming.h"

#include <malloc.h>

#include "base/clock.h"
#include "base/macros.h"

#define TRIM_EVERY_MS (5 * SECOND_MS)

void trimming_prepare(void) {
    mallopt(M_ARENA_MAX, 2); /* each thread would otherwise keep freed memory of its own */

    /* Unless they are set, both of these rise with the largest block that has been freed. A mapped
     * block takes memory only where it is written, so the threshold lies below the size of the
     * arrays for a page of rows, which are often nearly empty. */
    mallopt(M_MMAP_THRESHOLD, 160 * KIB);
    mallopt(M_TRIM_THRESHOLD, 2 * MIB);
}

static void trim(UNUSED uv_timer_t *timer) {
    malloc_trim(0);
}

void trimming_start(uv_loop_t *loop, uv_timer_t *timer) {
    uv_timer_init(loop, timer);
    uv_timer_start(timer, trim, TRIM_EVERY_MS, TRIM_EVERY_MS);
}
