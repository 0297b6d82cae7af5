/* Sends a range of a file through one buffer: a thread of libuv's pool reads a block, the loop
 * writes it, and so on. If the file has a check, the reading thread also hashes it. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/log.h"
#include "base/text.h"
#include "http/internal.h"

#define BLOCK_BYTES (64 * KIB)

struct file_source {
    uv_work_t work;
    int fd;
    struct byte_range unread;
    ssize_t result; /* of the last read: a size, or a negative errno */
    size_t block_bytes;

    const struct http_file_check *check; /* NULL if the file is not hashed */
    struct digest *digest;
    int64_t hashed_bytes;

    char block[];
};

static size_t read_and_hash(struct file_source *file, char *bytes, int64_t offset, int64_t end) {
    ssize_t size = pread(file->fd, bytes, (size_t)SMALLER(end - offset, BLOCK_BYTES), offset);
    file->result = size < 0 ? -errno : size;
    if (size <= 0) return 0;
    if (file->check) {
        digest_add(file->digest, bytes, (size_t)size);
        file->hashed_bytes += size;
    }
    return (size_t)size;
}

/* The file may go on after the range. Then the range's last block waits in the buffer while the
 * rest of the file is hashed. */
static void read_block(uv_work_t *work) {
    struct file_source *file = CONTAINER_OF(work, struct file_source, work);
    struct byte_range *unread = &file->unread;
    if (unread->size == 0) {
        char unsent[BLOCK_BYTES];
        read_and_hash(file, unsent, file->hashed_bytes, file->check->size);
        return;
    }
    file->block_bytes =
        read_and_hash(file, file->block, unread->start, unread->start + unread->size);
    unread->start += (int64_t)file->block_bytes;
    unread->size -= (int64_t)file->block_bytes;
}

static void send_block(struct exchange *ex) {
    struct file_source *file = ex->answer.file;
    int64_t offset = file->unread.start - (int64_t)file->block_bytes;
    if (ex->answer.filter)
        ex->answer.filter(ex->answer.filter_context, offset, file->block, file->block_bytes);
    if (file->unread.size == 0) ex->answer.source = NULL;
    answer_send(ex, (struct span){file->block, file->block_bytes});
}

/* Whether the file has ended early, or has been read to its end and has another hash. */
static bool fails_check(struct file_source *file) {
    if (!file->check || file->result < 0) return false;
    if (file->result == 0) return true;
    return file->hashed_bytes == file->check->size &&
           !text_equal(digest_result(file->digest).hex, file->check->sha256);
}

static void on_block(uv_work_t *work, UNUSED int status) {
    struct exchange *ex = work->data;
    struct file_source *file = ex->answer.file;
    bool has_unhashed_rest =
        file->check && file->unread.size == 0 && file->hashed_bytes < file->check->size;

    ex->answer.is_fetching = fails_check(file); /* if so, until the handler breaks off */
    if (ex->answer.is_fetching) {
        file->check->on_mismatch(&ex->x);
    } else if (file->result <= 0) {
        /* Content-Length may have been sent, so only hanging up can tell the client. */
        LOG(LOG_ERROR, "cannot read a file that is being served",
            LOG_TEXT("cause", file->result < 0 ? uv_strerror((int)file->result) : "it ends early"));
        connection_drop(ex->connection);
    } else if (!has_unhashed_rest) {
        send_block(ex);
    }
    connection_advance(ex->connection);
}

static void fetch_block(struct exchange *ex) {
    struct file_source *file = ex->answer.file;
    file->work.data = ex;
    ex->answer.is_fetching =
        uv_queue_work(ex->connection->server->loop, &file->work, read_block, on_block) == 0;
    if (!ex->answer.is_fetching) connection_drop(ex->connection);
}

void http_filter_file(struct http_exchange *x, http_filter *filter, const void *context) {
    exchange_of(x)->answer.filter = filter;
    exchange_of(x)->answer.filter_context = context;
}

void answer_with_file(struct exchange *ex, int status, int fd, struct byte_range range,
                      const struct http_file_check *check) {
    struct file_source *file = heap_new(sizeof *file + (size_t)SMALLER(range.size, BLOCK_BYTES));
    file->fd = fd;
    file->unread = range;
    file->check = check;
    if (check) file->digest = digest_open(DIGEST_SHA256);
    ex->answer.file = file;
    answer_start(ex, status, range.size, fetch_block);
}

void file_source_free(struct file_source *file) {
    if (file) digest_close(file->digest);
    free(file);
}
