/* Sets the scheduling priority of the calling thread. Threads and processes that it starts later
 * inherit it. Neither call needs a privilege, and if the kernel refuses one, only speed suffers. */
#pragma once

/* For a thread that a user is waiting for. From Linux 6.12 on, it gets a core as soon as it wakes,
 * though no larger share of that core. */
void priority_be_prompt(void);

/* For background work. The thread gets a smaller share of a core, and preempts no other thread when
 * it wakes. */
void priority_lower(int niceness);

/* For work that takes hours. It runs under SCHED_IDLE. */
void priority_be_last(void);
