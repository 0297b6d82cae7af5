/* Decodes one frame of a GIF with stb_image. The blocks are also walked here, to count the
 * frames and to detect a truncated file, which stb_image would read as if it went on with zeros. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "render/decoder.h"
#include "render/formats/stb_library.h"

/* An animation may fade in. If its first frame is blank, the richest of its first frames is used:
 * as many as have this many pixels together. */
#define SEARCHED_PIXELS_MAX 50000000
#define BLANK_RICHNESS 2.0

enum {
    SCREEN_BYTES = 13,
    SCREEN_FLAGS_AT = 10,
    SCREEN_BACKGROUND_AT = 11,
    FRAME_HEAD_BYTES = 10, /* its last byte holds the flags */

    BLOCK_EXTENSION = 0x21,
    BLOCK_FRAME = 0x2c,
};

static uint32_t palette_bytes(uint8_t flags) {
    return flags & 0x80 ? 3U * (2U << (flags & 7)) : 0;
}

/* Skips a series of sub-blocks, each of which starts with its size, and the 0 that ends the series.
 * Returns false if the file ends first. */
static bool skip_sub_blocks(struct source *source, uint64_t *at) {
    for (const uint8_t *size; (size = source_peek(source, *at, 1));) {
        *at += 1U + *size;
        if (*size == 0) return true;
    }
    return false;
}

/* An XMP packet follows its extension's name as it is. Its own letters serve as the sizes of the
 * sub-blocks, so only the packet says where it ends. */
static bool read_if_xmp(struct decoding *d, uint64_t at) {
    static const char name[12] = "\x0bXMP DataXMP";
    const uint8_t *head = source_peek(&d->source, at, sizeof name);
    if (!head || memcmp(head, name, sizeof name) != 0) return false;
    decoding_read_xmp(d, at + sizeof name, d->source.size - at - sizeof name);
    return true;
}

/* Counts the frames. Like a browser, it stops at anything that is neither a frame nor an
 * extension. */
static bool probe_blocks(struct decoding *d, uint64_t at) {
    int64_t frames = 0;
    bool has_xmp = false;
    const uint8_t *block;
    while ((block = source_peek(&d->source, at, 1))) {
        if (*block == BLOCK_EXTENSION) {
            at += 2;
            if (!has_xmp) has_xmp = read_if_xmp(d, at);
        } else if (*block == BLOCK_FRAME) {
            if (!decoding_check_frames(d, ++frames)) return false;
            const uint8_t *head = source_peek(&d->source, at, FRAME_HEAD_BYTES);
            if (!head) return decoding_truncated(d);
            at += FRAME_HEAD_BYTES + palette_bytes(head[FRAME_HEAD_BYTES - 1]) + 1;
        } else {
            break;
        }
        if (!skip_sub_blocks(&d->source, &at)) return decoding_truncated(d);
    }
    d->frames = frames;
    if (frames > 0) return true;
    return block ? decoding_corrupt(d, "it holds no GIF frame") : decoding_truncated(d);
}

static bool probe(struct decoding *d) {
    const uint8_t *screen = source_peek(&d->source, 0, SCREEN_BYTES);
    if (!screen) return decoding_truncated(d);
    if (!decoding_set_size(d, little_endian(screen + 6, 2), little_endian(screen + 8, 2))) {
        return false;
    }
    d->raster = raster_of(LAYOUT_RGBA, d->size);
    d->is_lossless = true;
    if (!probe_blocks(d, SCREEN_BYTES + palette_bytes(screen[SCREEN_FLAGS_AT]))) return false;
    /* The frame, the one behind it and a mask; and of an animation, the best frame so far. */
    d->memory_bytes = (d->frames > 1 ? 13 : 9) * decoding_pixels(d);
    return true;
}

struct cursor {
    struct decoding *decoding;
    struct canvas *canvas;
    int64_t offset;
    int64_t frames_read;
    uint8_t *best; /* NULL unless the first frame was blank */
    double best_richness;
};

/* Browsers leave the area outside the frame transparent. stb_image does so only if the background
 * is colour 0, and otherwise paints it with red and blue swapped. So this changes the background
 * colour to 0 as stb_image reads it. */
static int on_read(void *context, char *to, int size) {
    struct cursor *c = context;
    int count = (int)source_copy(&c->decoding->source, (uint64_t)c->offset, to, (size_t)size);
    int64_t zeroed = SCREEN_BACKGROUND_AT - c->offset;
    if (zeroed >= 0 && zeroed < count) to[zeroed] = 0;
    c->offset += count;
    return count;
}

static void on_skip(void *context, int count) {
    struct cursor *c = context;
    c->offset += count;
}

static int is_at_end(void *context) {
    const struct cursor *c = context;
    return (uint64_t)c->offset >= c->decoding->source.size;
}

static bool record_failure(struct decoding *d) {
    const char *why = stbi_failure_reason();
    if (text_equal(why, "outofmem")) return decoding_out_of_memory(d);
    if (text_equal(why, "too large")) {
        return decoding_too_large(d, "a GIF may unpack to 2 GiB");
    }
    return decoding_corrupt(d, why && *why ? why : "its pixels cannot be unpacked");
}

/* How far the pixels are from black, white or transparent, on average; from 0 to 127. */
static double measure_richness(const uint8_t *pixels, uint64_t count) {
    uint64_t sum = 0;
    for (const uint8_t *p = pixels; p < pixels + 4 * count; p += 4) {
        unsigned level = p[3] ? (0U + p[0] + p[1] + p[2]) / 3 : 0;
        sum += SMALLER(level, 255 - level);
    }
    return (double)sum / (double)count;
}

static bool on_frame(void *context, const uint8_t *pixels, int width, int height) {
    struct cursor *c = context;
    struct decoding *d = c->decoding;
    if ((uint32_t)width != d->size.width || (uint32_t)height != d->size.height)
        return decoding_corrupt(d, "its header gives two sizes");

    uint64_t count = decoding_pixels(d);
    double richness = d->frames > 1 ? measure_richness(pixels, count) : BLANK_RICHNESS;
    bool is_first = c->frames_read++ == 0;
    if (is_first && richness >= BLANK_RICHNESS) {
        decoding_deliver(d, c->canvas, pixels);
        return false;
    }
    if (is_first) c->best = malloc(4 * count);
    if (!c->best) return decoding_out_of_memory(d);
    if (is_first || richness > c->best_richness) {
        memcpy(c->best, pixels, 4 * count);
        c->best_richness = richness;
    }
    return (uint64_t)c->frames_read * count < SEARCHED_PIXELS_MAX;
}

static bool decode(struct decoding *d, struct canvas *canvas) {
    static const stbi_io_callbacks callbacks = {on_read, on_skip, is_at_end};
    struct cursor cursor = {.decoding = d, .canvas = canvas};
    gif_read_frames(&callbacks, on_frame, &cursor);
    if (cursor.best) decoding_deliver(d, canvas, cursor.best);
    free(cursor.best);
    return d->failure->class == FAILURE_NONE && (cursor.frames_read > 0 || record_failure(d));
}

const struct decoder gif_decoder = {.probe = probe, .decode = decode};
