/* Reads a version's stored file from start to end and checks it against its SHA-256, so that no
 * damaged file is taken for a good one. Any one thread may use a reader at a time. */
#pragma once

#include "app/library.h"

struct original_reader {
    struct blob blob;
    int fd;               /* -1 unless it is open */
    int64_t offset;       /* of the next read */
    enum blob_state loss; /* BLOB_INTACT until the file is found missing or damaged */

    /* Private. */
    struct library *library;
    int64_t version_key;
    struct digest *digest;
};

/* Opens the file, and copies the texts of `blob` into the arena. Fails with ERR_NOT_FOUND, and
 * sets `loss`, if the file is missing or has another size. Close the reader even then. */
MUST_USE bool original_reader_open(struct original_reader *reader, struct library *library,
                                   struct arena *a, int64_t version_key, struct blob blob,
                                   struct err *e);
void original_reader_close(struct original_reader *reader);

/* Reads up to *size bytes, and lowers *size to what it has read; it blocks. The read that reaches
 * the end of a damaged file fails with ERR_CHECKSUM, and sets `loss`. */
MUST_USE bool original_reader_read(struct original_reader *reader, void *bytes, size_t *size,
                                   struct err *e);

static inline bool original_reader_is_at_end(const struct original_reader *reader) {
    return reader->offset == reader->blob.size_bytes;
}

/* On the writer, once `loss` is set: marks the file and its photo, as `fsck --repair` would. */
MUST_USE bool original_reader_report_loss(struct db *db, const struct original_reader *reader,
                                          struct err *e);
