/* The threads of a render: those of the codecs, and one of its own. */
#pragma once

/* Left alone, a thread takes 8 MiB of address space for its stack and 64 MiB for its own heap. */
void threads_prepare(void);

/* Returns when both have. They run at once, or in turn if the system grants no thread. */
void threads_run_both(void (*first)(void *), void (*second)(void *), void *context);
