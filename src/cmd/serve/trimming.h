/* Makes the server give freed memory back to the kernel. By itself malloc keeps whatever the
 * largest request has needed, such as 25 MB for a page of 1000 photos. */
#pragma once

#include <uv.h>

void trimming_prepare(void); /* Before any thread is started. */

/* The caller ends it by closing the timer. */
void trimming_start(uv_loop_t *loop, uv_timer_t *timer);
