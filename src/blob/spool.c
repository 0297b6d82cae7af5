/* Writes the bytes of an upload into quarantine as they arrive. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/failpoint.h"
#include "base/log.h"
#include "blob/folder.h"

#define WRITE_BACK_BYTES (8 * MIB)

struct spool {
    struct draft draft;
    int64_t kept_bytes; /* from earlier requests; if there are any, the file is appended to */
    int64_t size_bytes;
    int64_t written_back_bytes;
};

/* Cuts off any bytes after the acknowledged ones, since a crash may have left them half written. */
static bool reopen(struct spool *spool, struct err *e) {
    struct draft *draft = &spool->draft;
    struct stat info = {0};
    int flags = O_WRONLY | O_APPEND | O_NOFOLLOW | O_CLOEXEC;
    if (!SYS("blob.reopen", draft->fd = openat(draft->blobs->fd, draft->key, flags), e) &&
        errno != ENOENT) {
        return false;
    }
    if (draft->fd >= 0 && fstat(draft->fd, &info) != 0) return fail_errno(e, "blob.stat");
    if (info.st_size < spool->kept_bytes) {
        return fail(e, ERR_GONE, "The bytes received so far are lost. Start the upload anew.");
    }
    return SYS("blob.truncate", ftruncate(draft->fd, spool->kept_bytes), e);
}

static void release(struct spool *spool) {
    draft_close(&spool->draft);
    free(spool);
}

struct spool *spool_open(struct blobs *blobs, const char *key, int64_t kept_bytes,
                         int64_t expected_bytes, struct err *e) {
    struct spool *spool = HEAP_NEW(struct spool);
    spool->kept_bytes = spool->size_bytes = spool->written_back_bytes = kept_bytes;
    draft_begin(&spool->draft, blobs, key);
    /* The announced size is checked, but no space is held for it: a sender who announces much and
     * sends nothing would have everyone else refused. Each write checks for its own bytes. */
    if (blobs_check_areas(blobs, e) && blobs_check_space(blobs, expected_bytes, e) &&
        (kept_bytes > 0 ? reopen(spool, e) : draft_create(&spool->draft, e))) {
        return spool;
    }
    release(spool);
    return NULL;
}

/* Starts writing to the disk while more bytes arrive, so that the final sync has little left to
 * do. */
static void start_write_back(struct spool *spool) {
    int64_t waiting_bytes = spool->size_bytes - spool->written_back_bytes;
    if (waiting_bytes < WRITE_BACK_BYTES) return;
    sync_file_range(spool->draft.fd, spool->written_back_bytes, waiting_bytes,
                    SYNC_FILE_RANGE_WRITE);
    spool->written_back_bytes = spool->size_bytes;
}

bool spool_write(struct spool *spool, const void *bytes, size_t size, struct err *e) {
    if (size > 0 && !draft_reserve_space(&spool->draft, (int64_t)size, e)) return false;
    if (!draft_write(&spool->draft, bytes, size, e)) return false;
    spool->size_bytes += (int64_t)size;
    start_write_back(spool);
    return true;
}

bool spool_finish(struct spool *spool, struct err *e) {
    return spool->kept_bytes > 0 ? SYS("blob.sync", fsync(spool->draft.fd), e)
                                 : draft_publish(&spool->draft, e);
}

void spool_close(struct spool *spool, bool is_on_record) {
    const struct draft *draft = &spool->draft;
    bool should_undo = !is_on_record && !FAULT("blob.take_back");
    if (should_undo && spool->kept_bytes == 0) unlinkat(draft->blobs->fd, draft->key, 0);
    if (should_undo && spool->kept_bytes > 0 && ftruncate(draft->fd, spool->kept_bytes) != 0) {
        LOG(LOG_WARN, "a refused chunk stays until the next", LOG_TEXT("key", draft->key));
    }
    release(spool);
}
