/* Decodes the first frame of a GIF with stb_image. The blocks are also walked here, to count the
 * frames and to detect a truncated file, which stb_image would read as if it went on with zeros. */
#include <stb/stb_image.h>

#include "base/text.h"
#include "render/decoder.h"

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

/* Counts the frames. Like a browser, it stops at anything that is neither a frame nor an
 * extension. */
static bool probe_blocks(struct decoding *d, uint64_t at) {
    int64_t frames = 0;
    const uint8_t *block;
    while ((block = source_peek(&d->source, at, 1))) {
        if (*block == BLOCK_EXTENSION) {
            at += 2;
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
    d->memory_bytes = 9 * decoding_pixels(d); /* the frame, the one behind it, and a mask */
    return probe_blocks(d, SCREEN_BYTES + palette_bytes(screen[SCREEN_FLAGS_AT]));
}

struct cursor {
    struct source *source;
    int64_t offset;
};

/* Browsers leave the area outside the frame transparent. stb_image does so only if the background
 * is colour 0, and otherwise paints it with red and blue swapped. So this changes the background
 * colour to 0 as stb_image reads it. */
static int on_read(void *context, char *to, int size) {
    struct cursor *c = context;
    int count = (int)source_copy(c->source, (uint64_t)c->offset, to, (size_t)size);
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
    return (uint64_t)c->offset >= c->source->size;
}

static bool record_failure(struct decoding *d) {
    const char *why = stbi_failure_reason();
    if (text_equal(why, "outofmem")) return decoding_out_of_memory(d);
    if (text_equal(why, "too large")) {
        return decoding_too_large(d, "a GIF may unpack to 2 GiB");
    }
    return decoding_corrupt(d, why && *why ? why : "its pixels cannot be unpacked");
}

static bool decode(struct decoding *d, struct canvas *canvas) {
    static const stbi_io_callbacks callbacks = {on_read, on_skip, is_at_end};
    struct cursor cursor = {.source = &d->source};
    int width;
    int height;
    uint8_t *pixels =
        stbi_load_from_callbacks(&callbacks, &cursor, &width, &height, NULL, STBI_rgb_alpha);
    if (!pixels) return record_failure(d);

    bool as_described = (uint32_t)width == d->size.width && (uint32_t)height == d->size.height;
    if (as_described) decoding_deliver(d, canvas, pixels);
    stbi_image_free(pixels);
    return as_described || decoding_corrupt(d, "its header gives two sizes");
}

const struct decoder gif_decoder = {.probe = probe, .decode = decode};
