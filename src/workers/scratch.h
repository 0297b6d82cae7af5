/* The temp folders of scans. Every call blocks on disk. */
#pragma once

/* Makes the folder `name` in `parent` and opens it; -1 with errno set. */
int scratch_make(const char *parent, const char *name);

/* Both remove as much as they can, and follow no symbolic link inside. Folders that a hostile child
 * has nested more than 128 deep stay. */
void scratch_remove(const char *parent, const char *name);
void scratch_remove_leftovers(const char *parent); /* All whose names have SCRATCH_PREFIX. */
