#include "render/formats/movie_box.h"

#include <string.h>

static const uint8_t *peek(struct movie_box box, uint64_t offset, size_t size) {
    struct movie_box rest = movie_box_skip(box, offset);
    return rest.end - rest.start < size ? NULL : source_peek(box.source, rest.start, size);
}

struct movie_box movie_box_skip(struct movie_box box, uint64_t bytes) {
    box.start += SMALLER(bytes, box.end - box.start);
    return box;
}

uint64_t movie_box_number(struct movie_box box, uint64_t offset, size_t size) {
    const uint8_t *bytes = peek(box, offset, size);
    return bytes ? get_number(bytes, size, ORDER_BIG) : 0;
}

void movie_box_text(struct movie_box box, char *text, size_t capacity) {
    size_t size = (size_t)SMALLER(box.end - box.start, capacity - 1);
    text[source_copy(box.source, box.start, text, size)] = '\0';
}

bool movie_box_says(struct movie_box box, uint64_t offset, const char code[static 4]) {
    const uint8_t *bytes = peek(box, offset, 4);
    return bytes && memcmp(bytes, code, 4) == 0;
}

/* A size of 1 says that a 64-bit one follows the type; one of 0, that the box takes the rest. */
bool movie_box_take(struct movie_box *parent, struct movie_box *box) {
    uint64_t room = parent->end - parent->start;
    uint64_t size = movie_box_number(*parent, 0, 4);
    uint64_t header = size == 1 ? 16 : 8;
    if (size <= 1) size = size == 1 ? movie_box_number(*parent, 8, 8) : room;
    if (room < header || size < header) return false;

    *box = (struct movie_box){.source = parent->source,
                              .start = parent->start + header,
                              .end = parent->start + SMALLER(size, room),
                              .is_cut = size > room};
    movie_box_text(movie_box_skip(*parent, 4), box->type, sizeof box->type);
    parent->start = box->end;
    return true;
}

static struct movie_box find_child(struct movie_box parent, const char *type) {
    struct movie_box box;
    for (int i = 0; i < MOVIE_BOXES_MAX && movie_box_take(&parent, &box); i++) {
        if (memcmp(box.type, type, 4) == 0) return box;
    }
    return (struct movie_box){.source = parent.source};
}

struct movie_box movie_box_find(struct movie_box parent, const char *path) {
    struct movie_box box = find_child(parent, path);
    for (; path[4] == '/'; path += 5) box = find_child(box, path + 5);
    return box;
}
