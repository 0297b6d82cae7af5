#include "scan/view.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/macros.h"

/* The head and the tail each take 1/128 of a window, and the overlap 1/16. */
#define EDGES_PER_WINDOW 128
#define OVERLAPS_PER_WINDOW 16

/* A range of the file. It starts on a page boundary, and all but a view's last one end on one. */
struct range {
    int64_t start;
    int64_t end;
};

static int64_t page_bytes(void) {
    return sysconf(_SC_PAGESIZE);
}

static int64_t round_down(int64_t bytes) {
    return bytes - bytes % page_bytes();
}

static int64_t round_up(int64_t bytes) {
    return round_down(bytes + page_bytes() - 1);
}

/* Reserves one page of zeros and the space for the ranges, then maps each range over its place. */
static bool map_ranges(struct view *view, int fd, const struct range *ranges, size_t count) {
    view->size = 0;
    for (size_t i = 0; i < count; i++) view->size += (size_t)(ranges[i].end - ranges[i].start);
    uint8_t *place = mmap(NULL, (size_t)page_bytes() + view->size, PROT_READ,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (place == MAP_FAILED) return false;
    place += page_bytes();
    view->bytes = place;

    for (size_t i = 0; i < count; i++) {
        size_t size = (size_t)(ranges[i].end - ranges[i].start);
        if (size == 0) continue;
        if (mmap(place, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, fd, ranges[i].start) != place) {
            int cause = errno;
            view_close(view);
            errno = cause;
            return false;
        }
        place += size;
    }
    return true;
}

bool view_open_whole(struct view *view, int fd, int64_t file_size) {
    view->next_offset = file_size;
    return map_ranges(view, fd, &(struct range){0, file_size}, 1);
}

bool view_open_window(struct view *view, int fd, int64_t file_size, int64_t offset,
                      int64_t max_bytes) {
    int64_t edge_bytes = round_up(max_bytes / EDGES_PER_WINDOW);
    struct range head = {0, edge_bytes};
    struct range tail = {round_down(file_size - edge_bytes), file_size};
    int64_t middle_bytes = round_down(max_bytes - head.end - (tail.end - tail.start));
    struct range middle = {.start = LARGER(offset, head.end)};
    middle.end = SMALLER(middle.start + middle_bytes, tail.start);

    bool is_last = middle.end == tail.start;
    view->next_offset =
        is_last ? file_size : middle.end - round_up(max_bytes / OVERLAPS_PER_WINDOW);
    const struct range ranges[] = {head, middle, tail};
    return map_ranges(view, fd, ranges, COUNT(ranges));
}

void view_close(struct view *view) {
    munmap((void *)(view->bytes - page_bytes()), (size_t)page_bytes() + view->size);
    view->bytes = NULL;
}
