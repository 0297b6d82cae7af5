/* The temp folders of scans. Every call blocks on disk. */
#pragma once

/* Makes the folder `name` in `parent` and opens it; -1 with errno set. */
int scratch_make(const char *parent, const char *name);

/* Both do what they can, and follow no symbolic link inside. What a hostile child nested deeper
 * than 128 folders stays. */
void scratch_remove(const char *parent, const char *name);
void scratch_remove_leftovers(const char *parent); /* All whose names have SCRATCH_PREFIX. */
