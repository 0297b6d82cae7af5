#include "workers/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/failpoint.h"
#include "base/macros.h"
#include "base/text.h"
#include "sandbox/scan_wire.h"

#define DEPTH_MAX 128
#define AS_FOLDER (O_RDONLY | O_DIRECTORY | O_CLOEXEC)

int scratch_make(const char *parent, const char *name) {
    int above = FAULT("scratch.make") ? -1 : open(parent, AS_FOLDER);
    if (above < 0) return -1;
    bool was_made = mkdirat(above, name, 0700) == 0;
    int fd = was_made ? openat(above, name, AS_FOLDER) : -1;
    int cause = errno;
    if (was_made && fd < 0) unlinkat(above, name, AT_REMOVEDIR);
    close(above);
    errno = cause;
    return fd;
}

/* Removes a file or an empty folder. Returns any other folder, opened; else -1. */
static int remove_or_open(int above, const char *name) {
    if (text_equal(name, ".") || text_equal(name, "..") || unlinkat(above, name, 0) == 0 ||
        errno != EISDIR || unlinkat(above, name, AT_REMOVEDIR) == 0)
        return -1;
    bool is_ours = fchmodat(above, name, 0700, AT_SYMLINK_NOFOLLOW) == 0;
    return is_ours ? openat(above, name, AS_FOLDER | O_NOFOLLOW) : -1;
}

/* Empties the folder without recursion, and closes `fd`. Each level's `entry` is the subfolder that
 * the next level is emptying. */
static void empty_folder(int fd) {
    struct {
        DIR *folder;
        const struct dirent *entry;
    } levels[DEPTH_MAX];
    size_t depth = 0;
    do {
        DIR *opened = fd >= 0 && depth < COUNT(levels) ? fdopendir(fd) : NULL;
        if (opened) levels[depth++].folder = opened;
        if (!opened && fd >= 0) close(fd);
        if (depth == 0) return;

        DIR *folder = levels[depth - 1].folder;
        const struct dirent *entry = levels[depth - 1].entry = readdir(folder);
        fd = entry ? remove_or_open(dirfd(folder), entry->d_name) : -1;
        if (entry) continue;
        closedir(folder);
        if (--depth > 0) {
            unlinkat(dirfd(levels[depth - 1].folder), levels[depth - 1].entry->d_name,
                     AT_REMOVEDIR);
        }
    } while (depth > 0);
}

void scratch_remove(const char *parent, const char *name) {
    int above = open(parent, AS_FOLDER);
    if (above < 0) return;
    int fd = remove_or_open(above, name);
    if (fd >= 0) {
        empty_folder(fd);
        unlinkat(above, name, AT_REMOVEDIR);
    }
    close(above);
}

void scratch_remove_leftovers(const char *parent) {
    DIR *folder = opendir(parent);
    if (!folder) return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (text_after(entry->d_name, SCRATCH_PREFIX)) scratch_remove(parent, entry->d_name);
    }
    closedir(folder);
}
