/* Maps a file, or a window of it, for libclamav to scan. libclamav would read a whole file into its
 * heap to run a regular expression over it; the pages of a mapping can be evicted instead. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VIEW_PADDING_BYTES 8

struct view {
    const uint8_t *bytes; /* VIEW_PADDING_BYTES of zeros lie before them */
    size_t size;
    int64_t next_offset; /* where the next window begins; the file's size after the last one */
};

/* Both return false with errno set. The file must not shrink while it is mapped. */
bool view_open_whole(struct view *view, int fd, int64_t file_size);

/* Maps the file's head, the part from `offset` on, and the file's tail, one after the other and in
 * at most `max_bytes`, which must be less than the file's size. So every window has the file's real
 * type, and signatures that are anchored to the start or the end keep their meaning. `offset` is 0
 * for the first window, and then next_offset. Each window overlaps the one before. */
bool view_open_window(struct view *view, int fd, int64_t file_size, int64_t offset,
                      int64_t max_bytes);

void view_close(struct view *view);
