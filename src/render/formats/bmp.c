/* Uncompressed BMP, by stb_image. */
#include "render/formats/stb.h"

enum {
    HEAD_BYTES = 34, /* the file's header, and the picture's as far as the compression */
    OS2_HEADER_BYTES = 12,
    COMPRESSION_NONE = 0,
    COMPRESSION_BIT_FIELDS = 3,
};

struct header {
    uint32_t pixels_offset;
    uint32_t size;
    uint32_t width;
    uint32_t height;
    uint32_t bits_per_pixel;
    uint32_t compression;
};

static struct header parse_header(const uint8_t *head) {
    struct header h = {.pixels_offset = little_endian(head + 10, 4),
                       .size = little_endian(head + 14, 4)};
    if (h.size == OS2_HEADER_BYTES) {
        h.width = little_endian(head + 18, 2);
        h.height = little_endian(head + 20, 2);
        h.bits_per_pixel = little_endian(head + 24, 2);
    } else {
        uint32_t height = little_endian(head + 22, 4); /* negative if the top row comes first */
        h.width = little_endian(head + 18, 4);
        h.height = height > INT32_MAX ? 0 - height : height;
        h.bits_per_pixel = little_endian(head + 28, 2);
        h.compression = little_endian(head + 30, 4);
    }
    return h;
}

/* stb_image 2.27 loses the last four colours of an OS/2 palette. */
static bool is_known_to_stb(const struct header *h) {
    if (h->size == OS2_HEADER_BYTES) return h->bits_per_pixel == 24;
    return h->size == 40 || h->size == 56 || h->size == 108 || h->size == 124;
}

static bool is_valid_depth(uint32_t bits) {
    return bits == 1 || bits == 4 || bits == 8 || bits == 16 || bits == 24 || bits == 32;
}

static bool describe(struct decoding *d) {
    const uint8_t *head = source_peek(&d->source, 0, HEAD_BYTES);
    if (!head) return decoding_truncated(d);
    struct header h = parse_header(head);
    if (!is_known_to_stb(&h)) return decoding_unsupported(d, "a BMP with an unusual header");
    if (!decoding_set_size(d, h.width, h.height)) return false;
    if (h.compression != COMPRESSION_NONE && h.compression != COMPRESSION_BIT_FIELDS) {
        return decoding_unsupported(d, "a compressed BMP");
    }
    if (!is_valid_depth(h.bits_per_pixel) || h.pixels_offset < 14 + h.size) {
        return decoding_corrupt(d, "its BMP header is not valid");
    }

    uint64_t row_bits = (uint64_t)h.width * h.bits_per_pixel;
    uint64_t last_row = h.pixels_offset + (row_bits + 31) / 32 * 4 * (h.height - 1);
    if (last_row + (row_bits + 7) / 8 > d->source.size) return decoding_truncated(d);

    bool may_have_alpha = h.bits_per_pixel == 16 || h.bits_per_pixel == 32;
    d->raster = raster_of(may_have_alpha ? LAYOUT_RGBA : LAYOUT_RGB, d->size);
    d->memory_bytes = 4 * decoding_pixels(d);
    return true;
}

static bool decode(struct decoding *d, struct canvas *canvas) {
    return stb_decode(d, canvas, -1);
}

const struct decoder bmp_decoder = {.describe = describe, .decode = decode};
