/* Sends part of a file: read a block off the loop, write it, and again, through one buffer. */
#include "base/log.h"
#include "http/internal.h"

#define BLOCK_BYTES (64 * KIB)

struct file_source {
    uv_fs_t read;
    int fd;
    struct byte_range unread;
    char block[];
};

static void on_block(uv_fs_t *read) {
    struct exchange *ex = read->data;
    struct file_source *file = ex->answer.file;
    ssize_t size = read->result;
    uv_fs_req_cleanup(read);
    ex->answer.is_fetching = false;

    if (size > 0) {
        if (ex->answer.filter)
            ex->answer.filter(ex->answer.filter_context, file->unread.start, file->block,
                              (size_t)size);
        file->unread.start += size;
        file->unread.size -= size;
        if (file->unread.size == 0) ex->answer.source = NULL;
        answer_send(ex, (struct span){file->block, (size_t)size});
    } else {
        /* The length is promised, so only hanging up can tell the client. */
        LOG(LOG_ERROR, "cannot read a file that is being served",
            LOG_TEXT("cause", size < 0 ? uv_strerror((int)size) : "it ends early"));
        connection_drop(ex->connection);
    }
    connection_advance(ex->connection);
}

static void fetch_block(struct exchange *ex) {
    struct file_source *file = ex->answer.file;
    uv_buf_t room = uv_buf_init(file->block, (unsigned)SMALLER(file->unread.size, BLOCK_BYTES));
    file->read.data = ex;
    ex->answer.is_fetching = uv_fs_read(ex->connection->server->loop, &file->read, file->fd, &room,
                                        1, file->unread.start, on_block) == 0;
    if (!ex->answer.is_fetching) connection_drop(ex->connection);
}

void http_filter_file(struct http_exchange *x, http_filter *filter, const void *context) {
    exchange_of(x)->answer.filter = filter;
    exchange_of(x)->answer.filter_context = context;
}

void answer_with_file(struct exchange *ex, int status, int fd, struct byte_range range) {
    struct file_source *file = heap_new(sizeof *file + (size_t)SMALLER(range.size, BLOCK_BYTES));
    file->fd = fd;
    file->unread = range;
    ex->answer.file = file;
    answer_start(ex, status, range.size, fetch_block);
}
