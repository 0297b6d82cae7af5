#include "render/formats/box.h"

#include <string.h>

struct box box_of_source(struct source *source) {
    return (struct box){.source = source, .end = source->size};
}

bool box_exists(struct box box) {
    return box.type[0] != '\0';
}

uint64_t box_bytes(struct box box) {
    return box.end - box.start;
}

static const uint8_t *peek(struct box box, uint64_t offset, size_t size) {
    struct box rest = box_skip(box, offset);
    return box_bytes(rest) < size ? NULL : source_peek(box.source, rest.start, size);
}

struct box box_skip(struct box box, uint64_t bytes) {
    box.start += SMALLER(bytes, box_bytes(box));
    return box;
}

uint64_t box_number(struct box box, uint64_t offset, size_t size) {
    const uint8_t *bytes = peek(box, offset, size);
    return bytes ? get_number(bytes, size, ORDER_BIG) : 0;
}

void box_text(struct box box, char *text, size_t capacity) {
    size_t size = (size_t)SMALLER(box_bytes(box), capacity - 1);
    text[source_copy(box.source, box.start, text, size)] = '\0';
}

bool box_has_code(struct box box, uint64_t offset, const char code[static 4]) {
    const uint8_t *bytes = peek(box, offset, 4);
    return bytes && memcmp(bytes, code, 4) == 0;
}

/* A size of 1 means that a 64-bit size follows the type. A size of 0 means that the box takes the
 * rest of its parent. */
bool box_next(struct box *parent, struct box *box) {
    uint64_t available = box_bytes(*parent);
    uint64_t size = box_number(*parent, 0, 4);
    uint64_t header_bytes = size == 1 ? BOX_HEADER_MAX_BYTES : BOX_HEADER_BYTES;
    if (size <= 1) size = size == 1 ? box_number(*parent, BOX_HEADER_BYTES, 8) : available;
    if (available < header_bytes || size < header_bytes) return false;

    *box = (struct box){.source = parent->source,
                        .header = parent->start,
                        .start = parent->start + header_bytes,
                        .end = parent->start + SMALLER(size, available),
                        .is_cut = size > available};
    box_text(box_skip(*parent, 4), box->type, sizeof box->type);
    parent->start = box->end;
    return true;
}

static struct box find_child(struct box parent, const char *type) {
    struct box box;
    for (int i = 0; i < BOX_SIBLINGS_MAX && box_next(&parent, &box); i++) {
        if (memcmp(box.type, type, 4) == 0) return box;
    }
    return (struct box){.source = parent.source};
}

struct box box_find(struct box parent, const char *path) {
    struct box box = find_child(parent, path);
    for (; path[4] == '/'; path += 5) box = find_child(box, path + 5);
    return box;
}
