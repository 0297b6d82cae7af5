/* Limits the memory of a render's threads, and runs two functions in parallel. */
#pragma once

/* Gives new threads a small stack and the main thread's heap. By default each takes 8 MiB of
 * address space for its stack and 64 MiB for a heap, which would count against the render's
 * limit. */
void threads_prepare(void);

/* Runs both functions in parallel, or one after the other if no thread can be started. Returns when
 * both have finished. */
void threads_run_both(void (*first)(void *), void (*second)(void *), void *context);
