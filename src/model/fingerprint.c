#include "model/fingerprint.h"

#include "model/path.h"

char *file_fingerprint(struct arena *a, const struct stat *info) {
    return arena_printf(a, "%llx-%llx.%lx-%llx.%lx", (long long)info->st_size,
                        (long long)info->st_mtime, info->st_mtim.tv_nsec, (long long)info->st_ctime,
                        info->st_ctim.tv_nsec);
}

int64_t file_modified_ms(const struct stat *info) {
    if (info->st_mtime <= 0 || info->st_mtime > PATH_TIME_MAX_MS / SECOND_MS) return 0;
    return info->st_mtime * SECOND_MS + info->st_mtim.tv_nsec / 1000000;
}
