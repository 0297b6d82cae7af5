#include "cmd/serve/marker.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.h"
#include "store/db/store.h"

struct file_path {
    char text[PATH_MAX];
};

/* The name comes from the data folder's path as it was given, since a link may lead nowhere once
 * the disk is gone. Spare slashes do not count. */
static struct file_path path_of(const struct settings *settings) {
    char data[PATH_MAX];
    size_t length = 0;
    for (const char *at = settings->data; *at && length < sizeof data; at++) {
        if (*at != '/' || (at[1] && at[1] != '/')) data[length++] = *at;
    }
    struct file_path path;
    snprintf(path.text, sizeof path.text, "%s/%.16s", settings->marker_dir,
             sha256_of(data, length).hex);
    return path;
}

static bool marker_exists(const struct settings *settings) {
    return settings->marker_dir && access(path_of(settings).text, F_OK) == 0;
}

/* What counts is that the marker exists, so it is written in place: one that a crash has left empty
 * still does its job. */
static bool write_marker(const struct settings *settings, int folder) {
    int fd = open(path_of(settings).text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0) return errno == EEXIST;
    bool ok = dprintf(fd, "%s\n", settings->data) > 0 && fsync(fd) == 0 && fsync(folder) == 0;
    close(fd);
    return ok;
}

void marker_leave(const struct settings *settings) {
    if (!settings->marker_dir) return;
    int folder = open(settings->marker_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return;
    struct stat info;
    if (fstat(folder, &info) == 0 && info.st_uid == geteuid() && !write_marker(settings, folder)) {
        LOG(LOG_WARN, "cannot write to marker_dir", LOG_TEXT("error", strerror(errno)));
    }
    close(folder);
}

bool marker_check(const struct settings *settings, struct err *e) {
    struct file_path database;
    snprintf(database.text, sizeof database.text, "%s/" STORE_FILE, settings->data);
    bool is_gone = access(database.text, F_OK) != 0 && errno == ENOENT;
    return !is_gone || !marker_exists(settings) ||
           fail(e, ERR_NOT_FOUND,
                "the library in %s has vanished; mount its disk, or restore a backup. To start a "
                "new one there, first remove %s",
                settings->data, path_of(settings).text);
}
