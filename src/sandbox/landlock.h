/* Uses Landlock to deny this process and its descendants the whole file system, except for a few
 * folders. On newer kernels it also denies TCP, and signals to processes outside. Descriptors that
 * are already open stay usable. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/macros.h"

/* What stays accessible, as open descriptors. */
struct landlock_view {
    int writable;   /* a folder for plain files and folders, or -1 */
    int rewritable; /* a file, or a folder of them, to read and write but not to make; or -1 */
    int readable[16];
    size_t readable_count;
    int runnable[8]; /* files, or folders of them, to read and execute but not to list */
    size_t runnable_count;
};

int landlock_version(void); /* The kernel's ABI; 0 without Landlock. */

/* Needs no_new_privs. Sets errno on failure. */
MUST_USE bool landlock_enforce(int version, const struct landlock_view *view);
