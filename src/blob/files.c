/* Whole files: reading, checking, promoting, writing and removing them. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/disk.h"
#include "base/durable.h"
#include "base/failpoint.h"
#include "base/text.h"
#include "blob/folder.h"

#define READ_BYTES (128 * KIB)

bool file_open_stored(struct blobs *blobs, struct blob blob, int *fd, struct err *e) {
    *fd = -1;
    /* Without O_NONBLOCK, a named pipe in place of the file would block the thread for ever. */
    if (!SYS("blob.open",
             *fd = openat(blobs->fd, blob.key, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC),
             e)) {
        if (errno != ENOENT && errno != ELOOP) return false;
        return blobs_check_areas(blobs, e)
                   ? fail(e, ERR_NOT_FOUND, "the stored file is missing")
                   : fail(e, ERR_NOT_FOUND,
                          "the stored file is missing, like many others, and the library is paused "
                          "until they are back");
    }

    struct stat info;
    bool ok = (fstat(*fd, &info) == 0 || fail_errno(e, "blob.stat")) &&
              ((S_ISREG(info.st_mode) && info.st_size == blob.size_bytes) ||
               fail(e, ERR_NOT_FOUND, "the stored file has %lld bytes in place of %lld",
                    (long long)info.st_size, (long long)blob.size_bytes));
    if (ok) return true;
    close(*fd);
    *fd = -1;
    return false;
}

bool blob_open(struct blobs *blobs, struct blob blob, int *fd, struct err *e) {
    if (file_open_stored(blobs, blob, fd, e)) return true;
    return e->code == ERR_NOT_FOUND && blob_size(blobs, blob.key) < 0 &&
           remote_open(blobs, blob, fd, e);
}

static bool read_exactly(int fd, char *bytes, size_t size, struct err *e) {
    for (size_t done = 0; done < size;) {
        ssize_t count = 0;
        if (!SYS("blob.read", count = read(fd, bytes + done, size - done), e)) return false;
        if (count == 0) return fail(e, ERR_IO, "blob.read: the file has shrunk");
        done += (size_t)count;
    }
    return true;
}

bool blob_read(struct blobs *blobs, struct blob blob, void *bytes, struct err *e) {
    int fd = -1;
    if (!blob_open(blobs, blob, &fd, e)) return false;
    bool ok = read_exactly(fd, bytes, (size_t)blob.size_bytes, e);
    close(fd);
    return ok;
}

static bool stream_file(int fd, int64_t size_bytes, blob_taker *take, void *context,
                        struct err *e) {
    char *bytes = heap_new(READ_BYTES);
    bool ok = true;
    for (int64_t left = size_bytes; ok && left > 0; left -= READ_BYTES) {
        size_t size = (size_t)SMALLER(left, READ_BYTES);
        ok = read_exactly(fd, bytes, size, e) && take(context, bytes, size, e);
    }
    free(bytes);
    return ok;
}

bool blob_stream(struct blobs *blobs, struct blob blob, blob_taker *take, void *context,
                 struct err *e) {
    int fd = -1;
    if (!blob_open(blobs, blob, &fd, e)) return false;
    bool ok = stream_file(fd, blob.size_bytes, take, context, e);
    close(fd);
    return ok;
}

static bool add_to_digest(void *digest, const void *bytes, size_t size, UNUSED struct err *e) {
    digest_add(digest, bytes, size);
    return true;
}

static bool hash_file(int fd, int64_t size_bytes, struct hash *hash, struct err *e) {
    struct digest *digest = digest_open(DIGEST_SHA256);
    bool ok = stream_file(fd, size_bytes, add_to_digest, digest, e);
    *hash = digest_result(digest);
    digest_close(digest);
    return ok;
}

bool blob_hash(struct blobs *blobs, struct blob blob, struct hash *hash, struct err *e) {
    int fd = -1;
    if (!file_open_stored(blobs, blob, &fd, e)) return false;
    bool ok = hash_file(fd, blob.size_bytes, hash, e);
    close(fd);
    return ok;
}

bool blob_open_verified(struct blobs *blobs, struct blob blob, int *fd, struct err *e) {
    struct hash hash;
    if (!blob_open(blobs, blob, fd, e)) return false;
    if (hash_file(*fd, blob.size_bytes, &hash, e) &&
        (text_equal(hash.hex, blob.sha256) ||
         fail(e, ERR_NOT_FOUND, "the stored file is damaged")) &&
        (lseek(*fd, 0, SEEK_SET) == 0 || fail_errno(e, "blob.seek")))
        return true;
    close(*fd);
    *fd = -1;
    if (e->code == ERR_NOT_FOUND && blob_discard_fetched(blobs, blob))
        return blob_fail_unavailable(e, "its cached copy was damaged");
    return false;
}

bool blob_adopt(struct blobs *blobs, struct blob blob, struct hash *hash, struct err *e) {
    int fd = -1;
    if (!blob_open(blobs, blob, &fd, e)) return false;
    bool ok = SYS("blob.sync", fsync(fd), e);
    close(fd);
    return ok && folders_sync(blobs, blob.key, e) && blob_hash(blobs, blob, hash, e);
}

int64_t blob_size(struct blobs *blobs, const char *key) {
    struct stat info;
    return fstatat(blobs->fd, key, &info, AT_SYMLINK_NOFOLLOW) == 0 ? info.st_size : -1;
}

const char *const blob_state_names[BLOB_STATE_COUNT] = {"intact", "unreadable", "damaged",
                                                        "missing"};

static enum blob_state examine_stored(struct blobs *blobs, struct blob blob,
                                      int64_t trusted_until_ms) {
    struct stat info;
    if (FAULT("blob.stat") || fstatat(blobs->fd, blob.key, &info, AT_SYMLINK_NOFOLLOW) != 0) {
        return errno == ENOENT || errno == ENOTDIR ? BLOB_MISSING : BLOB_UNREADABLE;
    }
    if (!S_ISREG(info.st_mode) || info.st_size != blob.size_bytes) return BLOB_DAMAGED;
    int64_t modified_ms = info.st_mtim.tv_sec * SECOND_MS + info.st_mtim.tv_nsec / 1000000;
    if (trusted_until_ms > 0 && modified_ms <= trusted_until_ms) return BLOB_INTACT;

    struct hash hash;
    struct err e;
    if (!blob_hash(blobs, blob, &hash, &e))
        return e.code == ERR_NOT_FOUND ? BLOB_MISSING : BLOB_UNREADABLE;
    return text_equal(hash.hex, blob.sha256) ? BLOB_INTACT : BLOB_DAMAGED;
}

/* A file that is not evicted is looked for again, since it may have come back in between. */
enum blob_state blob_examine(struct blobs *blobs, struct blob blob, int64_t trusted_until_ms) {
    enum blob_state state = examine_stored(blobs, blob, trusted_until_ms);
    if (state != BLOB_MISSING) return state;
    state = remote_examine(blobs, blob);
    return state == BLOB_MISSING ? examine_stored(blobs, blob, trusted_until_ms) : state;
}

/* An unreadable file counts as not stored, since the caller has a good copy to replace it with. */
static bool is_stored(struct blobs *blobs, struct blob blob) {
    return examine_stored(blobs, blob, 0) == BLOB_INTACT;
}

bool blob_promote(struct blobs *blobs, struct blob upload, const char *key, struct err *e) {
    if (is_stored(blobs, (struct blob){key, upload.size_bytes, upload.sha256})) {
        return folders_sync(blobs, key, e);
    }
    struct draft draft;
    draft_begin(&draft, blobs, key);
    bool ok = SYS("blob.link", linkat(blobs->fd, upload.key, blobs->fd, draft.name, 0), e) &&
              draft_publish(&draft, e);
    draft_close(&draft);
    return ok;
}

bool blob_write(struct blobs *blobs, struct blob blob, const void *bytes, struct err *e) {
    if (is_stored(blobs, blob)) return folders_sync(blobs, blob.key, e);

    /* Thumbnails of accepted photos may use the space that min_free keeps from uploads, but not the
     * database's reserve. */
    struct disk_space space = disk_space_of(blobs->fd);
    if (space.free_bytes - blob.size_bytes < space.reserve_bytes) {
        return fail(e, ERR_FULL, "the disk is full");
    }
    struct draft draft;
    draft_begin(&draft, blobs, blob.key);
    bool ok = draft_create(&draft, e) && draft_write(&draft, bytes, (size_t)blob.size_bytes, e) &&
              draft_publish(&draft, e);
    draft_close(&draft);
    return ok;
}

bool blob_remove(struct blobs *blobs, const char *key, struct err *e) {
    return SYS("blob.unlink", unlinkat(blobs->fd, key, 0), e) || errno == ENOENT;
}

/* A file that was never written may have no folder. */
bool blob_sync_removal(struct blobs *blobs, const char *key, struct err *e) {
    char path[PATH_MAX];
    TEXT_COPY(path, key);
    return SYS("blob.sync_removal", durable_sync_folder(blobs->fd, dirname(path)), e) ||
           errno == ENOENT;
}
