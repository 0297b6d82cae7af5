#include "base/temporary.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/disk.h"
#include "base/macros.h"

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
