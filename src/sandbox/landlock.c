#include "sandbox/landlock.h"

#include <errno.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel is often newer than its installed header, so later rights are spelled out here. An
 * older kernel accepts the longer struct while the fields that it does not know are zero. */
struct ruleset {
    uint64_t files;
    uint64_t network;
    uint64_t scopes;
};
#define FILES_OF_VERSION_1 ((1U << 13) - 1)
#define FILES_REFER (1U << 13)
#define FILES_TRUNCATE (1U << 14)
#define FILES_DEVICE_IOCTL (1U << 15)
#define NETWORK_BIND_AND_CONNECT 3U
#define SCOPES_SOCKETS_AND_SIGNALS 3U

#define READING (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define RUNNING (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE)
#define REWRITING (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | FILES_TRUNCATE)
#define WRITING \
    (LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_DIR | \
     LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR | FILES_REFER | \
     FILES_TRUNCATE)

int landlock_version(void) {
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    return version > 0 ? (int)version : 0;
}

static struct ruleset everything_in(int version) {
    struct ruleset all = {.files = FILES_OF_VERSION_1};
    if (version >= 2) all.files |= FILES_REFER;
    if (version >= 3) all.files |= FILES_TRUNCATE;
    if (version >= 4) all.network = NETWORK_BIND_AND_CONNECT;
    if (version >= 5) all.files |= FILES_DEVICE_IOCTL;
    if (version >= 6) all.scopes = SCOPES_SOCKETS_AND_SIGNALS;
    return all;
}

static bool allow(int ruleset, int folder, uint64_t rights) {
    struct landlock_path_beneath_attr rule = {.allowed_access = rights, .parent_fd = folder};
    return syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
}

bool landlock_enforce(int version, const struct landlock_view *view) {
    struct ruleset denied = everything_in(version);
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &denied, sizeof denied, 0);
    if (ruleset < 0) return false;

    bool ok =
        view->writable < 0 || allow(ruleset, view->writable, (READING | WRITING) & denied.files);
    if (ok && view->rewritable >= 0)
        ok = allow(ruleset, view->rewritable, REWRITING & denied.files);
    for (size_t i = 0; ok && i < view->readable_count; i++) {
        ok = allow(ruleset, view->readable[i], READING);
    }
    /* A memory file has no path, so it can have no rule, and needs none. */
    for (size_t i = 0; ok && i < view->runnable_count; i++) {
        ok = allow(ruleset, view->runnable[i], RUNNING) || errno == EBADFD;
    }
    ok = ok && syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;

    int cause = errno;
    close(ruleset);
    errno = cause;
    return ok;
}
