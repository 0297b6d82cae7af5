#include "base/listing.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"

/* Adds a pointer for each name. Returns 0, or what errno should be. */
static int read_names(struct arena *a, int parent_fd, const char *path, size_t most,
                      struct buffer *pointers) {
    int fd = openat(parent_fd, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) return errno;
    DIR *folder = fdopendir(fd);
    if (!folder) die("cannot allocate a folder's listing");

    int error = 0;
    for (size_t count = 0; !error;) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        error = entry ? 0 : errno;
        if (!entry) break;
        if (text_equal(entry->d_name, ".") || text_equal(entry->d_name, "..")) continue;
        const char *name = arena_text(a, entry->d_name);
        buffer_add(pointers, &name, sizeof name);
        if (++count > most) error = EOVERFLOW;
    }
    closedir(folder);
    return error;
}

static int by_bytes(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool listing_read(struct arena *a, int parent_fd, const char *path, size_t most,
                  struct listing *listing, struct err *e) {
    struct buffer pointers = {0};
    int error = read_names(a, parent_fd, path, most, &pointers);
    listing->count = error ? 0 : pointers.size / sizeof *listing->names;
    listing->names = ARENA_ARRAY(a, const char *, listing->count + 1);
    if (listing->count > 0) memcpy(listing->names, pointers.bytes, pointers.size);
    qsort(listing->names, listing->count, sizeof *listing->names, by_bytes);
    buffer_release(&pointers);

    errno = error;
    if (error == EOVERFLOW) return fail(e, ERR_TOO_LARGE, "%s holds over %zu names", path, most);
    return !error || fail_errno(e, "cannot list %s", path);
}
