#include "base/durable.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

int durable_write(int fd, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(fd, (const char *)bytes + done, size - done);
        if (count < 0) return -1;
        done += (size_t)count;
    }
    return 0;
}

int durable_sync_folder(int root_fd, const char *path) {
    int fd = openat(root_fd, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) return -1;
    int result = fsync(fd);
    close(fd);
    return result;
}

int path_for_each_folder(int root_fd, const char *path, size_t from,
                         int (*act)(int root_fd, const char *folder)) {
    char folder[PATH_MAX];
    for (const char *slash = strchr(path + from, '/'); slash; slash = strchr(slash + 1, '/')) {
        size_t length = LARGER((size_t)(slash - path), 1); /* the root folder keeps its slash */
        text_copy(folder, SMALLER(length + 1, sizeof folder), path);
        if (act(root_fd, folder) != 0) return -1;
    }
    return 0;
}

static bool may_take(const struct durable_file *file, enum durable_step step, struct err *e) {
    return !file->before || file->before(step, file->context, e);
}

bool durable_publish(const struct durable_file *file, struct err *e) {
    int root_fd = file->root_fd;
    if (file->fd >= 0) {
        if (!may_take(file, DURABLE_SYNC_FILE, e)) return false;
        if (fsync(file->fd) != 0) return fail_errno(e, "cannot write %s", file->label);
    }

    if (!may_take(file, DURABLE_RENAME, e)) return false;
    if (renameat(root_fd, file->temporary_path, root_fd, file->path) != 0)
        return fail_errno(e, "cannot create %s", file->label);

    if (!may_take(file, DURABLE_SYNC_FOLDERS, e)) return false;
    if (path_for_each_folder(root_fd, file->path, file->sync_folders_from, durable_sync_folder) !=
        0)
        return fail_errno(e, "cannot sync the folder of %s", file->label);
    return true;
}
