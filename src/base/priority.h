/* How the calling thread shares a core. Threads and processes that it starts later inherit it.
 * Neither call needs a privilege, and a kernel that refuses one changes nothing but speed. */
#pragma once

/* For a thread that someone waits for: from Linux 6.12 on, it gets a core as soon as it wakes, and
 * no larger share of it. */
void priority_be_prompt(void);

/* For long work: it gets a smaller share, and takes no core from another by waking. */
void priority_lower(int niceness);
