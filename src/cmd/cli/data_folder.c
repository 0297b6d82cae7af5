#include "cmd/cli/data_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/durable.h"
#include "base/listing.h"
#include "base/text.h"
#include "store/db/store.h"

#define LOCK_FILE "sleetgarden.lock"
#define SOCKET_FILE "sleetgarden.sock"
#define DATA_PATH_MAX_BYTES 480 /* SQLite allows 512 for the path of its journal */

/* The parent of each new folder is synced, or a power cut could lose the name of the whole
 * library. */
static bool make_folders(const char *path, struct err *e) {
    char parent[PATH_MAX] = "/";
    char folder[PATH_MAX];
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        text_copy(folder, SMALLER((size_t)(end - path) + 1, sizeof folder), path);
        if (mkdir(folder, 0700) == 0) {
            durable_sync_folder(AT_FDCWD, parent);
        } else if (errno != EEXIST) {
            return fail_errno(e, "cannot create %s", folder);
        }
        TEXT_COPY(parent, folder);
    }
    return true;
}

bool data_folder_become_owner(int fd, const char *path, bool keeps_root, struct err *e) {
    struct stat info;
    if (fstat(fd, &info) != 0) return fail_errno(e, "cannot look at %s", path);
    if (geteuid() != 0 || info.st_uid == 0) return true;

    /* After a plain `chown ann`, the folder's group is still root's. */
    const struct passwd *owner = info.st_gid == 0 ? getpwuid(info.st_uid) : NULL;
    gid_t group = owner ? owner->pw_gid : info.st_gid;
    return (setgroups(0, NULL) == 0 && setresgid(group, group, keeps_root ? 0 : group) == 0 &&
            setresuid(info.st_uid, info.st_uid, keeps_root ? 0 : info.st_uid) == 0) ||
           fail_errno(e, "cannot become the owner of %s", path);
}

static bool refuse_missing(const char *path, struct err *e) {
    return fail(e, ERR_NOT_FOUND,
                "there is no library in %s; name its folder with --data, or create one with "
                "`sleetgarden serve` or `sleetgarden user add`",
                path);
}

static bool is_empty(int fd) {
    struct arena arena = {0};
    bool has_none = listing_read(&arena, fd, ".", 0, &(struct listing){0}, &(struct err){0});
    arena_release(&arena);
    return has_none;
}

/* Taking over a folder such as /tmp would lock everyone else out of it. A fresh tmpfs has the same
 * mode, but is empty. */
static bool make_private(int fd, const char *path, struct err *e) {
    struct stat info;
    if (!is_empty(fd) && fstat(fd, &info) == 0 && (info.st_mode & S_ISVTX)) {
        return fail(e, ERR_CONFLICT, "%s is shared by all users; name a new folder inside it",
                    path);
    }
    return fchmod(fd, 0700) == 0 || fail_errno(e, "cannot make %s private", path);
}

/* Refuses a folder that has originals but no database, since a new database would take them all for
 * orphans. */
static bool check_library(int fd, const char *path, bool may_create, struct err *e) {
    struct stat info;
    bool has_originals = faccessat(fd, "originals", F_OK, 0) == 0;
    if (fstatat(fd, STORE_FILE, &info, 0) == 0 && (info.st_size > 0 || !has_originals)) return true;
    if (has_originals) {
        return fail(e, ERR_CONFLICT,
                    "%s has an originals/ folder but no database; put " STORE_FILE
                    " back, or choose an empty folder",
                    path);
    }
    return may_create ? make_private(fd, path, e) : refuse_missing(path, e);
}

static bool open_folder(struct data_folder *folder, const char *path, bool may_create,
                        bool keeps_root, struct err *e) {
    *folder = (struct data_folder){.fd = -1, .lock_fd = -1};
    if (strlen(path) > DATA_PATH_MAX_BYTES) {
        return fail(e, ERR_INVALID, "the data folder's path may have at most %d bytes",
                    DATA_PATH_MAX_BYTES);
    }
    if (may_create && !make_folders(path, e)) return false;
    folder->fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->fd < 0) {
        return errno == ENOENT ? refuse_missing(path, e) : fail_errno(e, "cannot open %s", path);
    }
    snprintf(folder->socket_path, sizeof folder->socket_path, "/proc/self/fd/%d/" SOCKET_FILE,
             folder->fd);
    return data_folder_become_owner(folder->fd, path, keeps_root, e) &&
           check_library(folder->fd, path, may_create, e);
}

/* The probe detects a file system that has no locks now, so that a later refusal always means that
 * another process holds the lock. */
static bool open_lock_file(struct data_folder *folder, const char *path, struct err *e) {
    struct flock probe = {.l_type = F_WRLCK};
    folder->lock_fd = openat(folder->fd, LOCK_FILE, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    return (folder->lock_fd >= 0 && fcntl(folder->lock_fd, F_GETLK, &probe) == 0) ||
           fail_errno(e, "cannot lock %s", path);
}

bool data_folder_open(struct data_folder *folder, const char *path, bool may_create,
                      struct err *e) {
    return open_folder(folder, path, may_create, false, e) && open_lock_file(folder, path, e);
}

bool data_folder_open_keeping_root(struct data_folder *folder, const char *path, bool only_reads,
                                   struct err *e) {
    if (!open_folder(folder, path, false, true, e)) return false;
    if (open_lock_file(folder, path, e)) return true;
    if (!only_reads || folder->lock_fd >= 0) return false;

    /* Where there is no lock file, nobody holds a lock, so no server is running. */
    folder->is_read_only = true;
    folder->lock_fd = openat(folder->fd, LOCK_FILE, O_RDONLY | O_CLOEXEC);
    return folder->lock_fd >= 0 || errno == ENOENT;
}

void data_folder_close(struct data_folder *folder) {
    if (folder->lock_fd >= 0) close(folder->lock_fd);
    if (folder->fd >= 0) close(folder->fd);
}

/* Each lock is one byte of the lock file. They are POSIX record locks, which no worker inherits. */
bool data_folder_lock(struct data_folder *folder, enum folder_lock lock,
                      enum folder_lock_mode mode) {
    static const short types[] = {[LOCK_TRY] = F_WRLCK,
                                  [LOCK_TRY_SHARE] = F_RDLCK,
                                  [LOCK_WAIT] = F_WRLCK,
                                  [LOCK_SHARE] = F_RDLCK,
                                  [LOCK_RELEASE] = F_UNLCK};
    struct flock range = {.l_type = types[mode], .l_start = lock, .l_len = 1};
    if (folder->is_read_only && folder->lock_fd < 0) return true;
    int command = mode == LOCK_TRY || mode == LOCK_TRY_SHARE ? F_SETLK : F_SETLKW;
    int result = 0;
    do result = fcntl(folder->lock_fd, command, &range);
    while (result != 0 && errno == EINTR);
    return result == 0;
}

static int open_socket(const struct data_folder *folder, bool listens) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    TEXT_COPY(address.sun_path, folder->socket_path);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0) return -1;
    if ((listens ? bind : connect)(fd, (struct sockaddr *)&address, sizeof address) == 0) return fd;
    close(fd);
    return -1;
}

bool data_folder_bind(struct data_folder *folder, int *socket_fd, struct err *e) {
    data_folder_unbind(folder);
    *socket_fd = open_socket(folder, true);
    return *socket_fd >= 0 || fail_errno(e, "cannot make " SOCKET_FILE " in the data folder");
}

void data_folder_unbind(struct data_folder *folder) {
    unlinkat(folder->fd, SOCKET_FILE, 0);
}

bool data_folder_is_served(struct data_folder *folder) {
    int fd = open_socket(folder, false);
    if (fd >= 0) close(fd);
    return fd >= 0;
}
