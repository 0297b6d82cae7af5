#include "workers/webp_check.h"

#include <string.h>

#include "base/bytes.h"

#define CHUNK_HEADER_BYTES 8
#define OVERHEAD_MAX_BYTES 4096
#define EXTENDED_FLAG_ALPHA 0x10

struct span {
    const uint8_t *bytes;
    size_t size;
};

/* If a whole chunk of that name comes next, moves past it. */
static bool take_chunk(struct span *rest, const char *name, struct span *chunk) {
    if (rest->size < CHUNK_HEADER_BYTES || memcmp(rest->bytes, name, 4) != 0) return false;
    size_t size = little_endian(rest->bytes + 4, 4);
    size_t whole = CHUNK_HEADER_BYTES + size + size % 2;
    if (whole > rest->size) return false;
    *chunk = (struct span){rest->bytes + CHUNK_HEADER_BYTES, size};
    *rest = (struct span){rest->bytes + whole, rest->size - whole};
    return true;
}

static bool is_extended_header(struct span chunk, struct dimensions expected) {
    return chunk.size == 10 &&
           (little_endian(chunk.bytes, 4) & ~(uint32_t)EXTENDED_FLAG_ALPHA) == 0 &&
           little_endian(chunk.bytes + 4, 3) + 1 == expected.width &&
           little_endian(chunk.bytes + 7, 3) + 1 == expected.height;
}

static bool is_lossy_frame(struct span chunk, struct dimensions expected) {
    bool is_key_frame = chunk.size >= 10 && (chunk.bytes[0] & 1) == 0;
    return is_key_frame && memcmp(chunk.bytes + 3, "\x9d\x01\x2a", 3) == 0 &&
           little_endian(chunk.bytes + 6, 2) == expected.width &&
           little_endian(chunk.bytes + 8, 2) == expected.height;
}

static bool is_lossless_frame(struct span chunk, struct dimensions expected) {
    if (chunk.size < 5 || chunk.bytes[0] != 0x2f) return false;
    uint32_t sides = little_endian(chunk.bytes + 1, 4); /* 14 bits each, less one */
    return (sides & 0x3fff) + 1 == expected.width && (sides >> 14 & 0x3fff) + 1 == expected.height;
}

static bool take_picture(struct span *rest, struct dimensions expected) {
    struct span chunk;
    bool is_extended = take_chunk(rest, "VP8X", &chunk);
    if (is_extended && !is_extended_header(chunk, expected)) return false;
    if (take_chunk(rest, "VP8L", &chunk)) return is_lossless_frame(chunk, expected);
    if (is_extended) take_chunk(rest, "ALPH", &chunk);
    return take_chunk(rest, "VP8 ", &chunk) && is_lossy_frame(chunk, expected);
}

bool webp_check(const uint8_t *bytes, size_t size, struct dimensions expected, struct err *e) {
    if (size > 4 * (size_t)expected.width * expected.height + OVERHEAD_MAX_BYTES)
        return fail(e, ERR_INVALID, "a thumbnail larger than its pixels");

    struct span file = {bytes, size};
    struct span riff;
    if (!take_chunk(&file, "RIFF", &riff) || file.size > 0 || riff.size < 4 ||
        memcmp(riff.bytes, "WEBP", 4) != 0)
        return fail(e, ERR_INVALID, "a thumbnail that is not a WebP file");

    struct span chunks = {riff.bytes + 4, riff.size - 4};
    if (!take_picture(&chunks, expected))
        return fail(e, ERR_INVALID, "a thumbnail that is not a plain picture of the right size");
    return chunks.size == 0 || fail(e, ERR_INVALID, "a thumbnail with more than a picture in it");
}
