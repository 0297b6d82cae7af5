/* Writes files so that a crash or a power cut leaves each one either whole or absent. Every call
 * blocks on the disk. A relative path starts at `root_fd`, which may be AT_FDCWD. */
#pragma once

#include <stddef.h>

#include "base/err.h"

enum durable_step { DURABLE_SYNC_FILE, DURABLE_RENAME, DURABLE_SYNC_FOLDERS };

/* A file that has been written under a temporary name, on the same file system as its final one. */
struct durable_file {
    int root_fd;
    int fd; /* open on the file; -1 if its bytes are already on the disk */
    const char *temporary_path;
    const char *path;
    const char *label; /* what errors call the file */

    /* The folders of `path` whose names end before this offset are known to be durable, and are not
     * synced. A caller that syncs the whole file system later passes the length of `path`. */
    size_t sync_folders_from;

    /* If this is set, it is called before each step, and stops the work by returning false. */
    bool (*before)(enum durable_step step, void *context, struct err *e);
    void *context;
};

/* Syncs the file, renames it to `path`, and syncs the folders that lead to it, in that order. Do
 * not call it again after a failure: the kernel may have dropped the pages that it could not write,
 * and a second sync would then succeed without them. */
MUST_USE bool durable_publish(const struct durable_file *file, struct err *e);

/* The rest return 0, or -1 with errno set, like the system calls that they wrap. */

int durable_write(int fd, const void *bytes, size_t size); /* Goes on after a short write. */
int durable_sync_folder(int root_fd, const char *path);

/* Calls `act` on each folder that leads to `path` and whose name ends at offset `from` or later.
 * For "a/b/c" and 0, those are "a" and "a/b". */
int path_for_each_folder(int root_fd, const char *path, size_t from,
                         int (*act)(int root_fd, const char *folder));
