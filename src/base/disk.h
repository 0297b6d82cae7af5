/* The room on a file system. */
#pragma once

#include <stdint.h>

struct disk_space {
    int64_t free_bytes;    /* INT64_MAX where the file system does not say */
    int64_t reserve_bytes; /* what the database needs in order to go on deleting */
};

struct disk_space disk_space_of(int fd);
