#include "cmd/import/reader.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BLOCK_BYTES (128 * KIB)
#define CHANGED "it changed while it was read; import it again"

static bool is_zip(const char *name) {
    return fnmatch("*.zip", name, FNM_CASEFOLD) == 0;
}

bool name_is_archive(const char *name) {
    return is_zip(name) || fnmatch("*.tgz", name, FNM_CASEFOLD) == 0 ||
           fnmatch("*.tar.gz", name, FNM_CASEFOLD) == 0;
}

void reader_close(struct reader *reader) {
    if (reader->archive) archive_read_free(reader->archive);
    if (reader->has_fd) close(reader->fd);
    *reader = (struct reader){0};
}

static bool open_file(struct reader *reader, const char *path, struct err *e) {
    reader_close(reader);
    reader->fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    reader->has_fd = reader->fd >= 0;
    if (!reader->has_fd || fstat(reader->fd, &reader->opened) != 0) {
        return fail(e, ERR_INVALID, "it cannot be read: %s", strerror(errno));
    }
    return S_ISREG(reader->opened.st_mode) || fail(e, ERR_INVALID, CHANGED);
}

static bool fail_damaged(struct reader *reader, struct err *e) {
    const char *text = archive_error_string(reader->archive);
    return fail(e, ERR_INVALID, "the archive is damaged or cut short (%.*s); fetch it again",
                text ? (int)strcspn(text, "\n") : 1, text ? text : "?");
}

/* libarchive converts names to the locale's encoding, and gives NULL for one that it cannot
 * convert. */
static void use_utf8_locale(void) {
    static locale_t utf8;
    if (!utf8) utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (utf8) uselocale(utf8);
}

static bool open_archive(struct reader *reader, const char *path, struct err *e) {
    if (!open_file(reader, path, e)) return false;
    use_utf8_locale();
    struct archive *archive = reader->archive = archive_read_new();
    if (!archive) die("cannot allocate an archive");
    if (is_zip(path)) {
        archive_read_support_format_zip_seekable(archive);
        /* By the format's rules, a name that is not flagged as UTF-8 is in code page 437. */
        archive_read_set_options(archive, "zip:!mac-ext,zip:hdrcharset=CP437");
    } else {
        archive_read_support_filter_gzip(archive);
        archive_read_support_format_tar(archive);
    }
    if (archive_read_open_fd(archive, reader->fd, BLOCK_BYTES) != ARCHIVE_OK) {
        return fail_damaged(reader, e);
    }
    reader->archive_path = path;
    reader->position = -1;
    return true;
}

static bool next_member(struct reader *reader, struct member *member, struct err *e) {
    struct archive_entry *entry = NULL;
    int result = archive_read_next_header(reader->archive, &entry);
    *member = (struct member){0};
    if (result == ARCHIVE_EOF) return true;
    if (result != ARCHIVE_OK && result != ARCHIVE_WARN) {
        reader->archive_path = NULL; /* so that the next call opens it again */
        return fail_damaged(reader, e);
    }
    reader->position++;
    const char *path = archive_entry_pathname(entry);
    *member = (struct member){path ? path : "(a name that is not UTF-8)",
                              *archive_entry_stat(entry), archive_entry_is_encrypted(entry)};
    if (archive_entry_hardlink(entry)) member->info.st_mode = S_IFLNK;
    return true;
}

static bool read_some(struct reader *reader, void *bytes, size_t *size, struct err *e) {
    ssize_t count = reader->archive ? archive_read_data(reader->archive, bytes, *size)
                                    : read(reader->fd, bytes, *size);
    *size = (size_t)LARGER(count, 0);
    if (count >= 0) return true;
    if (!reader->archive) return fail(e, ERR_INVALID, "it cannot be read: %s", strerror(errno));
    reader->archive_path = NULL;
    return fail_damaged(reader, e);
}

static bool is_unchanged(const struct reader *reader) {
    struct stat now;
    return fstat(reader->fd, &now) == 0 && now.st_mtim.tv_sec == reader->opened.st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == reader->opened.st_mtim.tv_nsec;
}

static bool fail_wrong_size(const struct reader *reader, struct err *e) {
    return fail(e, ERR_INVALID, "%s",
                reader->archive ? "it has another size than the archive says" : CHANGED);
}

static bool read_source(void *context, void *bytes, size_t *size, struct err *e) {
    struct reader *reader = context;
    *size = (size_t)SMALLER((int64_t)*size, reader->left_bytes);
    if (*size == 0) return true;
    if (!read_some(reader, bytes, size, e)) return false;
    if (*size == 0) return fail_wrong_size(reader, e);
    reader->left_bytes -= (int64_t)*size;
    if (reader->left_bytes > 0) return true;

    char beyond = 0;
    size_t extra = 1;
    return read_some(reader, &beyond, &extra, e) && (extra == 0 || fail_wrong_size(reader, e)) &&
           (is_unchanged(reader) || fail(e, ERR_INVALID, CHANGED));
}

bool reader_reach(struct reader *reader, const char *path, int64_t position, struct member *member,
                  struct err *e) {
    if (reader->archive_path != path && !open_archive(reader, path, e)) return false;
    do {
        if (!next_member(reader, member, e)) return false;
    } while (member->path && reader->position < position);
    return true;
}

static bool seek_member(struct reader *reader, const struct item *item, struct err *e) {
    struct member member;
    return (reader->archive_path == item->archive && reader->position == item->position) ||
           (reader_reach(reader, item->archive, item->position, &member, e) &&
            (member.path || fail(e, ERR_INVALID, CHANGED)));
}

bool reader_take(struct reader *reader, const struct item *item, struct source *source,
                 struct err *e) {
    if (!(item->archive ? seek_member(reader, item, e) : open_file(reader, item->place, e))) {
        return false;
    }
    reader->left_bytes = item->size_bytes;
    *source = (struct source){read_source, reader, item->size_bytes};
    return true;
}

bool source_copy_to(struct source source, struct sink sink, struct err *e) {
    char *bytes = heap_new(BLOCK_BYTES);
    bool ok = true;
    for (size_t size = 1; ok && size > 0;) {
        size = BLOCK_BYTES;
        ok = source.read(source.context, bytes, &size, e) &&
             sink.write(sink.context, bytes, size, e);
    }
    free(bytes);
    return ok;
}
