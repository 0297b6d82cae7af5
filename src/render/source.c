#include "render/source.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void source_init(struct source *s, int fd) {
    struct stat status;
    memset(s, 0, offsetof(struct source, buffer));
    s->fd = fd;
    s->error = fstat(fd, &status) == 0 ? 0 : errno;
    s->size = s->error ? 0 : (uint64_t)status.st_size;
    s->window = s->buffer;
}

void source_init_memory(struct source *s, const uint8_t *bytes, size_t size) {
    memset(s, 0, offsetof(struct source, buffer));
    s->fd = -1;
    s->memory = s->window = bytes;
    s->size = size;
}

bool source_map(struct source *s) {
    if (s->memory) return true;
    void *bytes = mmap(NULL, (size_t)s->size, PROT_READ, MAP_PRIVATE, s->fd, 0);
    if (bytes == MAP_FAILED) return false;
    s->memory = bytes;
    s->window_size = 0;
    return true;
}

void source_unmap(struct source *s) {
    if (s->fd < 0 || !s->memory) return;
    munmap((void *)s->memory, (size_t)s->size);
    s->memory = NULL;
    s->window = s->buffer;
    s->window_size = 0;
}

static size_t bytes_at_hand(const struct source *s, uint64_t offset) {
    uint64_t end = s->window_offset + s->window_size;
    return offset >= s->window_offset && offset < end ? (size_t)(end - offset) : 0;
}

static void move_window(struct source *s, uint64_t offset) {
    uint64_t rest = s->size - SMALLER(offset, s->size);
    s->window_offset = offset;
    s->window_moves++;
    if (s->memory) {
        s->window = s->memory + (s->size - rest);
        s->window_size = (size_t)rest;
        return;
    }
    size_t wanted = (size_t)SMALLER(rest, sizeof s->buffer);
    s->window_size = 0;
    while (s->window_size < wanted && !s->error) {
        ssize_t got = pread(s->fd, s->buffer + s->window_size, wanted - s->window_size,
                            (off_t)(offset + s->window_size));
        if (got > 0) {
            s->window_size += (size_t)got;
        } else if (got == 0 || errno != EINTR) {
            s->error = got == 0 ? EIO : errno;
        }
    }
}

const uint8_t *source_some(struct source *s, uint64_t offset, size_t *size) {
    if (bytes_at_hand(s, offset) == 0) move_window(s, offset);
    *size = bytes_at_hand(s, offset);
    return s->window + (offset - s->window_offset);
}

const uint8_t *source_peek(struct source *s, uint64_t offset, size_t size) {
    size_t needed = LARGER(size, 1);
    if (bytes_at_hand(s, offset) < needed) move_window(s, offset);
    return bytes_at_hand(s, offset) < size ? NULL : s->window + (offset - s->window_offset);
}

size_t source_copy(struct source *s, uint64_t offset, void *to, size_t size) {
    size_t copied = 0;
    while (copied < size) {
        size_t count;
        const uint8_t *bytes = source_some(s, offset + copied, &count);
        if (count == 0) break;
        count = SMALLER(count, size - copied);
        memcpy((uint8_t *)to + copied, bytes, count);
        copied += count;
    }
    return copied;
}
