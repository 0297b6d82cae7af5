/* Tells how much free space a file system has. */
#pragma once

#include <stdint.h>

struct disk_space {
    int64_t free_bytes;    /* INT64_MAX where the file system does not say */
    int64_t reserve_bytes; /* kept free, so that the database can still record deletions */
};

struct disk_space disk_space_of(int fd);

#define TEMPORARY_FOLDERS_TEXT "$TMPDIR, /var/tmp, /tmp or /dev/shm"

/* Returns the first of those folders that is writable and has that much free space, or NULL. A copy
 * of the database goes there when the data folder cannot hold one. */
const char *temporary_folder_with_space(int64_t size_bytes);
