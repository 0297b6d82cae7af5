#include "base/disk.h"

#include <sys/statvfs.h>

#include "base/macros.h"

struct disk_space disk_space_of(int fd) {
    struct statvfs info;
    if (fstatvfs(fd, &info) != 0 || info.f_blocks == 0) return (struct disk_space){INT64_MAX, 0};
    int64_t total_bytes = (int64_t)info.f_blocks * (int64_t)info.f_frsize;
    return (struct disk_space){
        .free_bytes = (int64_t)info.f_bavail * (int64_t)info.f_frsize,
        .reserve_bytes = SMALLER(8 * MIB, total_bytes / 8),
    };
}
