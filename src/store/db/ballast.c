#include "store/db/ballast.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/disk.h"
#include "base/failpoint.h"
#include "base/log.h"

#define NAME "ballast"

static void make_ballast(int folder_fd, int64_t bytes) {
    struct stat info;
    if (fstatat(folder_fd, NAME, &info, 0) == 0 && info.st_size >= bytes) return;
    int fd = openat(folder_fd, NAME, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0) return;
    if (FAULT("ballast.make") || posix_fallocate(fd, 0, bytes) != 0) unlinkat(folder_fd, NAME, 0);
    close(fd);
}

bool ballast_tend(int folder_fd, bool has_hit_full_disk) {
    struct disk_space space = disk_space_of(folder_fd);
    if (has_hit_full_disk || space.free_bytes < space.reserve_bytes / 2) {
        bool is_released = !FAULT("ballast.release") && unlinkat(folder_fd, NAME, 0) == 0;
        if (is_released) LOG(LOG_WARN, "disk full: ballast released");
        return true;
    }
    if (space.free_bytes < 3 * space.reserve_bytes) return true;
    if (space.reserve_bytes > 0) make_ballast(folder_fd, space.reserve_bytes);
    return false;
}
