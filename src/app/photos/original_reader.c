#include "app/photos/original_reader.h"

#include <sys/stat.h>
#include <unistd.h>

#include "app/maintenance/lost_files.h"

bool original_reader_open(struct original_reader *reader, struct library *library, struct arena *a,
                          int64_t version_key, struct blob blob, struct err *e) {
    *reader = (struct original_reader){
        .blob = {arena_text(a, blob.key), blob.size_bytes, arena_text(a, blob.sha256)},
        .library = library,
        .version_key = version_key,
    };
    if (blob_open(library->blobs, reader->blob, &reader->fd, e)) return true;
    if (e->code == ERR_NOT_FOUND)
        reader->loss = blob_size(library->blobs, blob.key) < 0 ? BLOB_MISSING : BLOB_DAMAGED;
    return false;
}

void original_reader_close(struct original_reader *reader) {
    if (reader->fd >= 0) close(reader->fd);
    digest_close(reader->digest);
    *reader = (struct original_reader){.fd = -1};
}

static bool fail_as_damaged(struct original_reader *reader, struct err *e) {
    reader->loss = BLOB_DAMAGED;
    return fail(e, ERR_CHECKSUM, "the stored file is damaged");
}

bool original_reader_read(struct original_reader *reader, void *bytes, size_t *size,
                          struct err *e) {
    size_t wanted = (size_t)SMALLER(reader->blob.size_bytes - reader->offset, (int64_t)*size);
    ssize_t count = pread(reader->fd, bytes, wanted, reader->offset);
    if (count < 0) return fail_errno(e, "cannot read a stored file");
    if (count == 0) return fail_as_damaged(reader, e);

    if (!reader->digest) reader->digest = digest_open(DIGEST_SHA256);
    digest_add(reader->digest, bytes, (size_t)count);
    reader->offset += count;
    *size = (size_t)count;
    if (!original_reader_is_at_end(reader)) return true;
    return text_equal(digest_result(reader->digest).hex, reader->blob.sha256) ||
           fail_as_damaged(reader, e);
}

/* A slow download may still have a damaged file open after a repair has replaced it. Reporting
 * that damage would mark the good file as lost. */
static bool was_replaced(int fd) {
    struct stat info;
    return fd >= 0 && fstat(fd, &info) == 0 && info.st_nlink == 0;
}

bool original_reader_report_loss(struct db *db, const struct original_reader *reader,
                                 struct err *e) {
    if (was_replaced(reader->fd)) return true;
    struct version seen = {.key = reader->version_key,
                           .storage_key = reader->blob.key,
                           .size_bytes = reader->blob.size_bytes,
                           .sha256 = reader->blob.sha256};
    return lost_file_report(db, reader->library, &seen, reader->loss, e);
}
