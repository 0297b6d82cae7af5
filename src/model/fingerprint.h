/* Lets `import` and the watched folder tell from a file's size and times whether it has changed. */
#pragma once

#include <stdint.h>
#include <sys/stat.h>

#include "base/arena.h"

/* Text that changes whenever the file does. It needs no quoting in a URL. */
char *file_fingerprint(struct arena *a, const struct stat *info);

/* The file's modification time; 0 if that is before 1970 or after the year 9999. */
int64_t file_modified_ms(const struct stat *info);
