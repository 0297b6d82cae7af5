/* What a file's size and times say about it, to `import` and to the watched folder. Pure rules. */
#pragma once

#include <stdint.h>
#include <sys/stat.h>

#include "base/arena.h"

/* Text that changes whenever the file does. It needs no quoting in a URL. */
char *file_fingerprint(struct arena *a, const struct stat *info);

/* 0 unless it is a time that a photo can have. */
int64_t file_modified_ms(const struct stat *info);
