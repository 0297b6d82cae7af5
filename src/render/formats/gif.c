/* GIF: the first frame, by stb_image. The blocks are walked here to count frames and find a cut. */
#include "render/formats/stb.h"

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

/* Passes a run of pieces, each led by its size, and the 0 that ends it. False if the file ends. */
static bool skip_pieces(struct source *source, uint64_t *at) {
    for (const uint8_t *size; (size = source_peek(source, *at, 1));) {
        *at += 1U + *size;
        if (*size == 0) return true;
    }
    return false;
}

/* Like a browser, this takes anything but a frame or an extension for the end. */
static bool survey_blocks(struct decoding *d, uint64_t at) {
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
        if (!skip_pieces(&d->source, &at)) return decoding_truncated(d);
    }
    d->frames = frames;
    if (frames > 0) return true;
    return block ? decoding_corrupt(d, "it holds no GIF frame") : decoding_truncated(d);
}

static bool describe(struct decoding *d) {
    const uint8_t *screen = source_peek(&d->source, 0, SCREEN_BYTES);
    if (!screen) return decoding_truncated(d);
    if (!decoding_set_size(d, little_endian(screen + 6, 2), little_endian(screen + 8, 2))) {
        return false;
    }
    d->raster = raster_of(LAYOUT_RGBA, d->size);
    d->is_lossless = true;
    d->memory_bytes = 9 * decoding_pixels(d); /* the frame, the one behind it, and a mask */
    return survey_blocks(d, SCREEN_BYTES + palette_bytes(screen[SCREEN_FLAGS_AT]));
}

/* Browsers leave transparent what the frame does not cover. stb_image does so only if the
 * background is colour 0, and else paints it with red and blue swapped. */
static bool decode(struct decoding *d, struct canvas *canvas) {
    return stb_decode(d, canvas, SCREEN_BACKGROUND_AT);
}

const struct decoder gif_decoder = {.describe = describe, .decode = decode};
