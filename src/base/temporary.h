/* A place for a temporary copy of the database, for when the data folder cannot hold one. */
#pragma once

#include <stdint.h>

#define TEMPORARY_FOLDERS_TEXT "$TMPDIR, /var/tmp, /tmp or /dev/shm"

/* The first of those folders that is writable and has that much free space, or NULL. */
const char *temporary_folder_with_space(int64_t size_bytes);
