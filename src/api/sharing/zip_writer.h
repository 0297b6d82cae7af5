/* Writes a zip as a stream, with uncompressed entries, UTF-8 names, and Zip64 where it is needed.
 * It keeps about 150 bytes for each entry until the end, and none of their contents. Only one
 * thread at a time may use a writer. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "base/err.h"

struct zip_writer;

/* Each call appends to `out`, which the caller may empty in between. */
struct zip_writer *zip_writer_open(struct buffer *out);
MUST_USE bool zip_writer_begin_entry(struct zip_writer *z, const char *name, int64_t size_bytes,
                                     int64_t wall_ms, struct err *e);
MUST_USE bool zip_writer_add(struct zip_writer *z, const void *bytes, size_t size, struct err *e);
MUST_USE bool zip_writer_finish(struct zip_writer *z, struct err *e);

void zip_writer_close(struct zip_writer *z); /* Appends nothing, even to an unfinished zip. */
