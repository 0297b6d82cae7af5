#include "outline.h"

#include "fuzz.h"

void add_boxes(struct buffer *b, const char *outline, size_t size) {
    size_t starts[8] = {0};
    size_t depth = 0;
    for (const char *c = outline; c < outline + size; c++) {
        if (*c == '[') {
            starts[depth++] = b->size;
            add_big_endian(b, 4, 0);
        } else if (*c == ']') {
            REQUIRE(depth > 0);
            size_t start = starts[--depth];
            b->bytes[start + 2] = (char)((b->size - start) >> 8);
            b->bytes[start + 3] = (char)(b->size - start);
        } else if (*c == '~') {
            add_little_endian(b, 4 * (size_t)(*++c - '0'), 0);
        } else if (*c == '#') {
            add_big_endian(b, 3, 0);
        } else {
            buffer_add(b, c, 1);
        }
    }
}
