#include "base/disk.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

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

static bool has_space(const char *folder, int64_t size_bytes) {
    if (!folder || *folder != '/' || access(folder, W_OK | X_OK) != 0) return false;
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) return false;
    struct disk_space space = disk_space_of(fd);
    close(fd);
    return size_bytes <= space.free_bytes - space.reserve_bytes;
}

const char *temporary_folder_with_space(int64_t size_bytes) {
    const char *folders[] = {getenv("TMPDIR"), "/var/tmp", "/tmp", "/dev/shm"};
    for (size_t i = 0; i < COUNT(folders); i++) {
        if (has_space(folders[i], size_bytes)) return folders[i];
    }
    return NULL;
}
