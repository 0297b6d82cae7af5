#include "api/sharing/zip_writer.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdlib.h>

#include "base/arena.h"

struct zip_writer {
    struct archive *archive;
    struct buffer *out; /* NULL while closing */
    locale_t utf8;
};

static la_ssize_t on_output(UNUSED struct archive *archive, void *context, const void *bytes,
                            size_t size) {
    struct zip_writer *z = context;
    if (z->out) buffer_add(z->out, bytes, size);
    return (la_ssize_t)size;
}

struct zip_writer *zip_writer_open(struct buffer *out) {
    struct zip_writer *z = HEAP_NEW(struct zip_writer);
    *z = (struct zip_writer){archive_write_new(), out, newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL)};
    if (!z->archive || archive_write_set_format_zip(z->archive) != ARCHIVE_OK ||
        archive_write_zip_set_compression_store(z->archive) != ARCHIVE_OK ||
        archive_write_set_bytes_per_block(z->archive, 0) != ARCHIVE_OK ||
        archive_write_open(z->archive, z, NULL, on_output, NULL) != ARCHIVE_OK) {
        die("cannot allocate a zip");
    }
    return z;
}

static bool fail_as_archive(struct zip_writer *z, struct err *e) {
    const char *why = archive_error_string(z->archive);
    return fail(e, ERR_IO, "cannot write a zip: %s", why ? why : "an entry is longer than stated");
}

bool zip_writer_begin_entry(struct zip_writer *z, const char *name, int64_t size_bytes,
                            int64_t wall_ms, struct err *e) {
    struct archive_entry *entry = archive_entry_new();
    if (!entry) die("cannot allocate an entry of a zip");
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, size_bytes);
    archive_entry_set_mtime(entry, SMALLER(LARGER(wall_ms / SECOND_MS, 0), INT32_MAX), 0);

    /* libarchive marks a name as UTF-8 only if the thread's locale is a UTF-8 one. */
    locale_t before = uselocale(z->utf8);
    int result = archive_write_header(z->archive, entry);
    uselocale(before);
    archive_entry_free(entry);
    return result == ARCHIVE_OK || fail_as_archive(z, e);
}

bool zip_writer_add(struct zip_writer *z, const void *bytes, size_t size, struct err *e) {
    return archive_write_data(z->archive, bytes, size) == (la_ssize_t)size || fail_as_archive(z, e);
}

bool zip_writer_finish(struct zip_writer *z, struct err *e) {
    return archive_write_close(z->archive) == ARCHIVE_OK || fail_as_archive(z, e);
}

void zip_writer_close(struct zip_writer *z) {
    z->out = NULL;
    archive_write_free(z->archive);
    if (z->utf8) freelocale(z->utf8);
    free(z);
}
