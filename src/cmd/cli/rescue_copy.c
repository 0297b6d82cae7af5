#include "cmd/cli/rescue_copy.h"

#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/disk.h"
#include "blob/blobs.h"
#include "cmd/cli/file_utils.h"
#include "store/db/store.h"

#define FOLDER_PREFIX "sleetgarden-rescue-"
#define UPGRADE_FACTOR 3 /* an upgrade makes a snapshot of the database, and a log as large */

static const char *const database_files[] = {STORE_FILE, STORE_FILE "-wal"};
static const char *const linked_folders[] = {"originals", "quarantine"};

static const char *path_in(struct rescue_copy *copy, const char *folder, const char *name) {
    return arena_printf(&copy->arena, "%s/%s", folder, name);
}

/* A command that was killed leaves its copy behind. A live one locks its folder before it puts the
 * database there. */
static void discard_abandoned_copies(struct rescue_copy *copy, const char *parent) {
    glob_t found;
    if (glob(path_in(copy, parent, FOLDER_PREFIX "??????"), 0, NULL, &found) != 0) return;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        int fd = open(found.gl_pathv[i], O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        if (fd < 0) continue;
        struct stat info;
        if (fstat(fd, &info) == 0 && info.st_uid == geteuid() &&
            faccessat(fd, STORE_FILE, F_OK, 0) == 0 && flock(fd, LOCK_EX | LOCK_NB) == 0) {
            folder_discard(found.gl_pathv[i]);
        }
        close(fd);
    }
    globfree(&found);
}

static bool make_folder(struct rescue_copy *copy, const char *source, struct err *e) {
    int64_t size_bytes = 0;
    for (size_t i = 0; i < COUNT(database_files); i++) {
        size_bytes += LARGER(file_size(path_in(copy, source, database_files[i])), 0);
    }
    const char *parent = temporary_folder_with_space(UPGRADE_FACTOR * size_bytes);
    if (!parent) parent = temporary_folder_with_space(size_bytes);
    if (!parent) {
        return fail(e, ERR_FULL,
                    "%s cannot be written, and a temporary copy of its database needs %s "
                    "in " TEMPORARY_FOLDERS_TEXT "; set TMPDIR to a folder with that much space",
                    source, text_of_size(size_bytes).text);
    }
    discard_abandoned_copies(copy, parent);
    char *path = arena_printf(&copy->arena, "%s/" FOLDER_PREFIX "XXXXXX", parent);
    if (!mkdtemp(path)) return fail_errno(e, "cannot create a folder in %s", parent);
    copy->settings.data = path;
    return folder_lock(path, &copy->lock_fd, e);
}

static bool fill_folder(struct rescue_copy *copy, const char *source, struct err *e) {
    const char *folder = copy->settings.data;
    for (size_t i = 0; i < COUNT(database_files); i++) {
        int fd = -1;
        if (!file_open(path_in(copy, source, database_files[i]), &fd, e)) {
            if (i > 0 && e->code == ERR_NOT_FOUND) continue; /* a clean stop leaves no log */
            return false;
        }
        if (!file_copy(fd, path_in(copy, folder, database_files[i]), NULL, NULL, e)) return false;
    }
    for (size_t i = 0; i < COUNT(linked_folders); i++) {
        const char *link = path_in(copy, folder, linked_folders[i]);
        if (symlink(path_in(copy, source, linked_folders[i]), link) != 0) {
            return fail_errno(e, "cannot create %s", link);
        }
    }
    return true;
}

struct rescue_copy *rescue_copy_make(const struct data_folder *source,
                                     const struct settings *settings, struct err *e) {
    struct rescue_copy *copy = HEAP_NEW(struct rescue_copy);
    *copy = (struct rescue_copy){.folder = {.fd = -1, .lock_fd = -1},
                                 .settings = *settings,
                                 .lock_fd = -1,
                                 .pin_fds = {-1, -1}};
    copy->settings.data = NULL;
    copy->settings.marker_dir = NULL;
    if (blobs_pin(source->fd, &copy->pin_fds[0], e) && make_folder(copy, settings->data, e) &&
        fill_folder(copy, settings->data, e) &&
        data_folder_open(&copy->folder, copy->settings.data, false, e) &&
        blobs_pin(copy->folder.fd, &copy->pin_fds[1], e)) {
        return copy;
    }
    rescue_copy_discard(copy);
    return NULL;
}

void rescue_copy_discard(struct rescue_copy *copy) {
    if (!copy) return;
    /* This does not follow the links. */
    if (copy->settings.data) folder_discard(copy->settings.data);
    data_folder_close(&copy->folder);
    int fds[] = {copy->lock_fd, copy->pin_fds[0], copy->pin_fds[1]};
    for (size_t i = 0; i < COUNT(fds); i++) {
        if (fds[i] >= 0) close(fds[i]);
    }
    arena_release(&copy->arena);
    free(copy);
}
