/* Decodes BMP, row by row in the order of the file. It handles Windows and OS/2 headers, palettes,
 * bit fields and run-length encoding. */
#include <stdlib.h>
#include <string.h>

#include "render/decoder.h"

enum { FILE_HEAD_BYTES = 14, MASKS_AT = 54 };
enum { HEADER_OS2 = 12, HEADER_OS2_SHORT = 16, HEADER_WITH_ALPHA = 56, HEADER_OS2_LONG = 64 };
enum compression { PLAIN, RLE8, RLE4, BIT_FIELDS, ALPHA_BIT_FIELDS = 6 };
enum escape { END_OF_ROW, END_OF_PICTURE, JUMP };

struct bmp {
    uint32_t header_size;
    uint32_t bits;
    uint32_t compression;
    uint32_t masks[4];
    uint8_t palette[256][3];
    uint64_t pixels_offset;
    uint64_t stride;

    uint8_t *stored; /* a row as in the file; after run-length decoding, a byte for each pixel */
    uint8_t *row;

    /* The run-length decoder's position in the file and in the picture. */
    uint64_t offset;
    uint64_t x;
    uint64_t y;
};

static bool has_runs(const struct bmp *b) {
    return b->compression == RLE8 || b->compression == RLE4;
}

static bool is_valid(const struct bmp *b) {
    if (b->header_size < HEADER_OS2 || b->pixels_offset < FILE_HEAD_BYTES + b->header_size) {
        return false;
    }
    if (has_runs(b)) return b->bits == (b->compression == RLE8 ? 8 : 4);
    if (b->bits == 16 || b->bits == 24 || b->bits == 32) return true;
    return b->compression == PLAIN && b->bits > 0 && 8 % b->bits == 0;
}

static void read_masks(struct bmp *b, const uint8_t *head) {
    static const uint32_t of_16_bits[4] = {0x7c00, 0x03e0, 0x001f, 0};
    static const uint32_t of_32_bits[4] = {0xff0000, 0xff00, 0xff, 0xff000000};
    if (b->compression == PLAIN) {
        memcpy(b->masks, b->bits == 16 ? of_16_bits : of_32_bits, sizeof b->masks);
        if (b->bits == 24) b->masks[3] = 0;
        return;
    }
    bool has_alpha = b->header_size >= HEADER_WITH_ALPHA || b->compression == ALPHA_BIT_FIELDS;
    for (size_t i = 0; i < 3U + has_alpha; i++) {
        b->masks[i] = little_endian(head + MASKS_AT + 4 * i, 4);
    }
}

static void read_palette(struct bmp *b, struct source *source) {
    size_t entry_bytes = b->header_size == HEADER_OS2 ? 3 : 4;
    uint64_t at = FILE_HEAD_BYTES + b->header_size;
    for (size_t i = 0; i < 1U << b->bits && at + entry_bytes <= b->pixels_offset; i++) {
        const uint8_t *bgr = source_peek(source, at, 3);
        for (size_t c = 0; bgr && c < 3; c++) b->palette[i][c] = bgr[2 - c];
        at += entry_bytes;
    }
}

static bool read_header(struct decoding *d, struct bmp *b, const uint8_t *head) {
    b->pixels_offset = little_endian(head + 10, 4);
    b->header_size = little_endian(head + 14, 4);
    if (FILE_HEAD_BYTES + b->header_size > d->source.size) return decoding_truncated(d);

    size_t side_bytes = b->header_size == HEADER_OS2 ? 2 : 4;
    uint32_t height = little_endian(head + 18 + side_bytes, side_bytes);
    bool is_top_first = height > INT32_MAX;
    d->metadata.orientation.mirror_y = !is_top_first;
    d->metadata.description.orientation = orientation_to_exif(UPRIGHT);
    b->bits = little_endian(head + 20 + 2 * side_bytes, 2);
    if (b->header_size > HEADER_OS2_SHORT) b->compression = little_endian(head + 30, 4);
    return decoding_set_size(d, little_endian(head + 18, side_bytes),
                             is_top_first ? 0 - height : height);
}

static bool probe(struct decoding *d) {
    struct bmp *b = d->state;
    uint8_t head[MASKS_AT + sizeof b->masks] = {0};
    source_copy(&d->source, 0, head, sizeof head);
    if (!read_header(d, b, head)) return false;
    bool has_fields = b->header_size != HEADER_OS2_LONG &&
                      (b->compression == BIT_FIELDS || b->compression == ALPHA_BIT_FIELDS);
    if (b->compression != PLAIN && !has_runs(b) && !has_fields) {
        return decoding_unsupported(d, "a BMP with an unusual compression");
    }
    if (!is_valid(b)) return decoding_corrupt(d, "its BMP header is not valid");

    uint64_t row_bits = (uint64_t)d->size.width * b->bits;
    b->stride = (row_bits + 31) / 32 * 4;
    uint64_t end = b->pixels_offset + b->stride * (d->size.height - 1) + (row_bits + 7) / 8;
    if (!has_runs(b) && end > d->source.size) return decoding_truncated(d);

    if (b->bits <= 8) read_palette(b, &d->source);
    if (b->bits > 8) read_masks(b, head);
    d->raster = raster_of(b->masks[3] ? LAYOUT_RGBA : LAYOUT_RGB, d->size);
    d->is_lossless = true;
    d->memory_bytes = 8 * (uint64_t)d->size.width;
    return true;
}

static uint8_t index_at(const uint8_t *bytes, size_t x, uint32_t bits) {
    size_t bit = x * bits;
    return (uint8_t)(bytes[bit / 8] >> (8 - bits - bit % 8) & ((1 << bits) - 1));
}

/* Writes `count` palette indexes from `bytes`, starting over after every `period` of them. Those
 * past the end of the row are dropped. */
static void put_run(struct bmp *b, uint32_t width, const uint8_t *bytes, size_t count,
                    size_t period) {
    for (size_t i = 0; i < count && b->x < width; i++) {
        b->stored[b->x++] = index_at(bytes, i % period, b->bits);
    }
}

/* Decodes one run-length encoded row. Pixels that the runs skip get the palette's first colour.
 * Returns false if the file ends too soon. */
static bool read_runs(struct decoding *d, struct bmp *b, uint32_t y) {
    memset(b->stored, 0, d->size.width);
    while (b->y == y) {
        const uint8_t *code = source_peek(&d->source, b->offset, 2);
        if (!code) return y + 1 == d->size.height && b->x >= d->size.width;
        b->offset += 2;
        size_t kind = code[1];
        if (code[0] > 0) {
            put_run(b, d->size.width, code + 1, code[0], 8 / b->bits);
        } else if (kind == END_OF_ROW || kind == END_OF_PICTURE) {
            b->x = 0;
            b->y = kind == END_OF_ROW ? b->y + 1 : d->size.height;
        } else {
            size_t size = kind == JUMP ? 2 : (kind * b->bits + 15) / 16 * 2;
            const uint8_t *bytes = source_peek(&d->source, b->offset, size);
            if (!bytes) return false;
            b->offset += size;
            if (kind == JUMP) {
                b->x += bytes[0];
                b->y += bytes[1];
            } else {
                put_run(b, d->size.width, bytes, kind, kind);
            }
        }
    }
    return true;
}

static void read_plain(struct decoding *d, struct bmp *b, uint32_t y) {
    source_copy(&d->source, b->pixels_offset + y * b->stride, b->stored, b->stride);
}

static uint32_t pixel_at(const struct bmp *b, size_t x) {
    return little_endian(b->stored + x * (b->bits / 8), b->bits / 8);
}

static uint8_t field_of(uint32_t pixel, uint32_t mask) {
    if (mask == 0) return 0;
    int shift = __builtin_ctz(mask);
    uint64_t value = (pixel & mask) >> shift;
    uint64_t most = mask >> shift;
    return (uint8_t)(most == 255 ? value : (value * 255 + most / 2) / most);
}

/* Whether any pixel has an alpha above 0. Many programs leave the field 0 throughout, and mean an
 * opaque picture. */
static bool uses_alpha(struct decoding *d, struct bmp *b) {
    for (uint32_t y = 0; b->masks[3] && y < d->size.height; y++) {
        read_plain(d, b, y);
        for (size_t x = 0; x < d->size.width; x++) {
            if (pixel_at(b, x) & b->masks[3]) return true;
        }
    }
    return false;
}

static void unpack_row(struct bmp *b, uint32_t width, bool has_alpha) {
    uint8_t *to = b->row;
    for (size_t x = 0; x < width; x++) {
        if (b->bits <= 8) {
            memcpy(to, b->palette[index_at(b->stored, x, has_runs(b) ? 8 : b->bits)], 3);
            to += 3;
            continue;
        }
        uint32_t pixel = pixel_at(b, x);
        for (size_t c = 0; c < 3; c++) *to++ = field_of(pixel, b->masks[c]);
        if (b->masks[3]) *to++ = has_alpha ? field_of(pixel, b->masks[3]) : 255;
    }
}

static bool decode(struct decoding *d, struct canvas *canvas) {
    struct bmp *b = d->state;
    b->stored = calloc(d->size.width, 4);
    b->row = calloc(d->size.width, 4);
    if (!b->stored || !b->row) return decoding_out_of_memory(d);

    bool has_alpha = uses_alpha(d, b);
    b->offset = b->pixels_offset;
    for (uint32_t y = 0; y < d->size.height; y++) {
        if (!has_runs(b)) {
            read_plain(d, b, y);
        } else if (!read_runs(d, b, y)) {
            return decoding_truncated(d);
        }
        unpack_row(b, d->size.width, has_alpha);
        canvas_add_pixels(canvas, b->row);
    }
    return true;
}

static void release(struct decoding *d) {
    struct bmp *b = d->state;
    free(b->stored);
    free(b->row);
}

const struct decoder bmp_decoder = {
    .state_bytes = sizeof(struct bmp), .probe = probe, .decode = decode, .release = release};
