#include "cmd/cli/file_utils.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/durable.h"
#include "base/listing.h"
#include "base/text.h"

#define READ_BYTES (256 * KIB)

struct draft {
    const char *path;
    char temporary_path[PATH_MAX];
    int fd; /* -1: the bytes are only hashed */
    struct digest *digest;
    struct file_digest written;
};

static bool read_into_sink(int fd, const char *path, struct sink sink, struct err *e) {
    char *bytes = heap_new(READ_BYTES);
    bool ok = true;
    for (ssize_t count; ok && (count = read(fd, bytes, READ_BYTES)) != 0;) {
        ok = count > 0 ? sink.write(sink.context, bytes, (size_t)count, e)
                       : fail_errno(e, "cannot read %s", path);
    }
    free(bytes);
    return ok;
}

bool file_open(const char *path, int *fd, struct err *e) {
    *fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC); /* so that a named pipe cannot block it */
    if (*fd < 0) {
        return errno == ENOENT ? fail(e, ERR_NOT_FOUND, "%s is missing", path)
                               : fail_errno(e, "cannot open %s", path);
    }
    struct stat info;
    if (fstat(*fd, &info) == 0 && S_ISREG(info.st_mode)) return true;
    close(*fd);
    return fail(e, ERR_NOT_FOUND, "%s is no regular file", path);
}

int64_t file_size(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) ? info.st_size : -1;
}

static bool write_draft(void *context, const void *bytes, size_t size, struct err *e) {
    struct draft *draft = context;
    if (draft->fd >= 0 && durable_write(draft->fd, bytes, size) != 0)
        return fail_errno(e, "cannot write %s", draft->path);
    digest_add(draft->digest, bytes, size);
    draft->written.size_bytes += (int64_t)size;
    return true;
}

bool file_digest(const char *path, struct file_digest *digest, struct err *e) {
    int fd = -1;
    if (!file_open(path, &fd, e)) return false;
    struct draft nowhere = {.fd = -1, .digest = digest_open(DIGEST_SHA256)};
    bool ok = read_into_sink(fd, path, (struct sink){write_draft, &nowhere}, e);
    close(fd);
    *digest = (struct file_digest){digest_result(nowhere.digest), nowhere.written.size_bytes};
    digest_close(nowhere.digest);
    return ok;
}

bool file_check(const char *path, const char *sha256, struct err *e) {
    struct file_digest digest;
    return file_digest(path, &digest, e) &&
           (text_equal(digest.sha256.hex, sha256) || fail(e, ERR_CHECKSUM, "%s is damaged", path));
}

/* The temporary name is the same for a whole folder, so a killed command leaves at most one such
 * file, and the next command replaces it. */
static bool begin_draft(struct draft *draft, const char *path, struct err *e) {
    *draft = (struct draft){.path = path, .digest = digest_open(DIGEST_SHA256)};
    snprintf(draft->temporary_path, sizeof draft->temporary_path, "%.*s/" FILE_DRAFT_NAME,
             (int)(strrchr(path, '/') - path), path);
    unlink(draft->temporary_path);
    draft->fd = open(draft->temporary_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return draft->fd >= 0 || fail_errno(e, "cannot create %s", path);
}

static bool publish_draft(struct draft *draft, const char *sha256, struct err *e) {
    draft->written.sha256 = digest_result(draft->digest);
    if (sha256 && !text_equal(sha256, draft->written.sha256.hex)) {
        return fail(e, ERR_CHECKSUM, "its bytes do not have the hash that is on record");
    }
    struct durable_file file = {
        .root_fd = AT_FDCWD,
        .fd = draft->fd,
        .temporary_path = draft->temporary_path,
        .path = draft->path,
        .label = draft->path,
        .sync_folders_from = strlen(draft->path),
    };
    if (!durable_publish(&file, e)) return false;

    /* Dropping the cached pages makes a later check of the file read the disk itself. */
    posix_fadvise(draft->fd, 0, 0, POSIX_FADV_DONTNEED);
    return true;
}

static bool end_draft(struct draft *draft, bool is_written, const char *sha256,
                      struct file_digest *digest, struct err *e) {
    bool ok = is_written && publish_draft(draft, sha256, e);
    if (digest) *digest = draft->written;
    if (draft->fd >= 0) close(draft->fd);
    if (!ok) unlink(draft->temporary_path);
    digest_close(draft->digest);
    return ok;
}

bool file_download(struct cli *cli, const char *route, const char *path, const char *sha256,
                   struct file_digest *digest, struct err *e) {
    struct draft draft;
    bool is_written = begin_draft(&draft, path, e) &&
                      client_download(cli, route, (struct sink){write_draft, &draft}, e);
    return end_draft(&draft, is_written, sha256, digest, e);
}

bool file_copy(int fd, const char *path, const char *sha256, struct file_digest *digest,
               struct err *e) {
    struct draft draft;
    bool is_written =
        begin_draft(&draft, path, e) &&
        read_into_sink(fd, "the file to be copied", (struct sink){write_draft, &draft}, e);
    close(fd);
    return end_draft(&draft, is_written, sha256, digest, e);
}

bool file_write(const char *path, const void *bytes, size_t size, struct err *e) {
    struct draft draft;
    bool is_written = begin_draft(&draft, path, e) && write_draft(&draft, bytes, size, e);
    return end_draft(&draft, is_written, NULL, NULL, e);
}

bool file_write_json(const char *path, const json_t *json, struct err *e) {
    struct draft draft;
    char *text = json_dumps(json, JSON_INDENT(2));
    if (!text) die("cannot allocate JSON");
    bool is_written = begin_draft(&draft, path, e) && write_draft(&draft, text, strlen(text), e) &&
                      write_draft(&draft, "\n", 1, e);
    free(text);
    return end_draft(&draft, is_written, NULL, NULL, e);
}

bool file_make_parents(const char *path, size_t root_length, struct err *e) {
    char folder[PATH_MAX];
    for (const char *end = path + root_length; (end = strchr(end + 1, '/'));) {
        text_copy(folder, SMALLER((size_t)(end - path) + 1, sizeof folder), path);
        if (mkdir(folder, 0700) != 0 && errno != EEXIST) {
            return fail_errno(e, "cannot create %s", folder);
        }
    }
    return true;
}

bool file_is_in_library(const struct cli *cli, const char *path) {
    char library[PATH_MAX];
    char whole[PATH_MAX];
    if (!realpath(cli->settings.data, library) || !realpath(path, whole)) return false;
    const char *rest = text_after(whole, library);
    return rest && (!*rest || *rest == '/');
}

bool folder_lock(const char *path, int *lock_fd, struct err *e) {
    *lock_fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*lock_fd < 0) return fail_errno(e, "cannot open %s", path);
    if (flock(*lock_fd, LOCK_EX | LOCK_NB) == 0) return true;
    if (errno == EWOULDBLOCK) fputs("Waiting for another command that uses the folder.\n", stderr);
    return flock(*lock_fd, LOCK_EX) == 0 || fail_errno(e, "cannot lock %s", path);
}

/* The folder's parent is never made, since it may be the mount point of a disk that is not
 * mounted. */
bool folder_claim(struct cli *cli, const char *path, int *lock_fd, struct err *e) {
    bool is_new = mkdir(path, 0700) == 0;
    if (!is_new && errno == ENOENT) {
        return fail(e, ERR_NOT_FOUND,
                    "the folder above %s does not exist; mount its disk, or create it", path);
    }
    if (!is_new && errno != EEXIST) return fail_errno(e, "cannot create %s", path);
    if (!file_is_in_library(cli, path)) return folder_lock(path, lock_fd, e);
    if (is_new) rmdir(path);
    return fail(e, ERR_INVALID, "%s is inside the data folder; name a folder elsewhere", path);
}

bool folder_list(const char *path, struct arena *a, const char ***names, struct err *e) {
    struct listing listing;
    bool ok = listing_read(a, AT_FDCWD, path, LISTING_ANY_COUNT, &listing, e);
    *names = listing.names;
    return ok;
}

static int remove_entry(const char *path, UNUSED const struct stat *info, UNUSED int type,
                        UNUSED struct FTW *position) {
    return remove(path);
}

void folder_discard(const char *path) {
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

bool file_system_sync(const char *path, struct err *e) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = (fd >= 0 && syncfs(fd) == 0) || fail_errno(e, "cannot sync %s", path);
    if (fd >= 0) close(fd);
    return ok;
}

bool file_move(const char *from, const char *to, struct err *e) {
    return rename(from, to) == 0 || fail_errno(e, "cannot rename %s", from);
}
