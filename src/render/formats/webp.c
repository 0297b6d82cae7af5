/* Decodes WebP with libwebp. Its demuxer needs the whole file in memory, so the chunks are walked
 * here instead, and only the first frame is read. */
#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>

#include "render/decoder.h"

enum {
    RIFF_HEAD_BYTES = 12,
    CHUNK_HEAD_BYTES = 8,
    FRAME_HEAD_BYTES = 16,
    FEATURES_BYTES = 64, /* from the start of the file, enough to learn the canvas */
};

/* The ALPH, VP8 or VP8L chunks of the first frame, and its place on the canvas. */
struct frame {
    uint64_t start;
    uint64_t end;
    uint32_t left;
    uint32_t top;
};

static bool fail_with(struct decoding *d, VP8StatusCode status) {
    if (status == VP8_STATUS_OUT_OF_MEMORY) return decoding_out_of_memory(d);
    return decoding_corrupt(d, "its WebP data is not valid");
}

static void note_animation_frame(struct decoding *d, uint64_t data, uint64_t end) {
    struct frame *frame = d->state;
    const uint8_t *head = source_peek(&d->source, data, FRAME_HEAD_BYTES);
    if (!head) return;
    *frame = (struct frame){.start = data + FRAME_HEAD_BYTES,
                            .end = end,
                            .left = 2 * little_endian(head, 3),
                            .top = 2 * little_endian(head + 3, 3)};
}

static bool read_profile(struct decoding *d, uint64_t data, uint64_t size) {
    if (!decoding_reserve_profile(d, size)) return false;
    if (d->colour.profile)
        d->colour.profile_size = source_copy(&d->source, data, d->colour.profile, size);
    return true;
}

static bool probe_chunks(struct decoding *d, uint64_t riff_end) {
    struct frame *frame = d->state;
    bool has_exif = false;
    bool has_xmp = false;
    for (uint64_t at = RIFF_HEAD_BYTES; at + CHUNK_HEAD_BYTES <= riff_end;) {
        const uint8_t *head = source_peek(&d->source, at, CHUNK_HEAD_BYTES);
        if (!head || head[0] == 0) break;
        uint64_t data = at + CHUNK_HEAD_BYTES;
        uint64_t end = data + little_endian(head + 4, 4);
        if (end > riff_end) break;

        if (memcmp(head, "ANMF", 4) == 0) {
            if (!decoding_check_frames(d, ++d->frames)) return false;
            if (!frame->end) note_animation_frame(d, data, end);
        } else if (memcmp(head, "ALPH", 4) == 0) {
            if (!frame->start) frame->start = at;
        } else if (memcmp(head, "VP8 ", 4) == 0 || memcmp(head, "VP8L", 4) == 0) {
            if (!frame->start) frame->start = at;
            if (!frame->end) frame->end = end;
        } else if (memcmp(head, "EXIF", 4) == 0 && !has_exif) {
            decoding_read_exif(d, data, end - data);
            has_exif = true;
        } else if (memcmp(head, "XMP ", 4) == 0 && !has_xmp) {
            decoding_read_xmp(d, data, end - data);
            has_xmp = true;
        } else if (memcmp(head, "ICCP", 4) == 0 && !d->colour.profile) {
            if (!read_profile(d, data, end - data)) return false;
        }
        at = end + end % 2;
    }
    return frame->start < frame->end || decoding_corrupt(d, "it holds no whole WebP frame");
}

/* Lossless data, which lossy pictures use for alpha, is unpacked whole beside the output. It has a
 * set of Huffman tables for each region; libwebp's encoder makes at most 2600 of those. */
static uint64_t memory_needed(const struct decoding *d, bool may_be_lossless) {
    enum { TABLE_SETS = 2600, TABLE_SET_BYTES = 24 * KIB, REGION_PIXELS = 16 };
    const struct frame *frame = d->state;
    uint64_t pixels = decoding_pixels(d);
    uint64_t bytes = frame->end - frame->start + 4 * pixels + 256 * (uint64_t)d->size.width;
    if (!may_be_lossless) return bytes;
    return bytes + 6 * pixels + SMALLER(pixels / REGION_PIXELS + 1, TABLE_SETS) * TABLE_SET_BYTES;
}

/* Checks the canvas size before libwebp sees it. libwebp calls 2^32 pixels or more invalid, which
 * would be reported as damaged instead of too large. */
static bool check_canvas(struct decoding *d, const uint8_t *head) {
    enum { SIDES_AT = RIFF_HEAD_BYTES + CHUNK_HEAD_BYTES + 4 };
    return memcmp(head + RIFF_HEAD_BYTES, "VP8X", 4) != 0 ||
           decoding_set_size(d, 1 + little_endian(head + SIDES_AT, 3),
                             1 + little_endian(head + SIDES_AT + 3, 3));
}

static bool probe(struct decoding *d) {
    uint8_t head[FEATURES_BYTES] = {0};
    size_t size = source_copy(&d->source, 0, head, sizeof head);
    uint64_t riff_end = CHUNK_HEAD_BYTES + (uint64_t)little_endian(head + 4, 4);
    bool is_cut = riff_end > d->source.size;
    if (!check_canvas(d, head)) return false;

    WebPBitstreamFeatures features;
    VP8StatusCode status = WebPGetFeatures(head, size, &features);
    if (status != VP8_STATUS_OK) return is_cut ? decoding_truncated(d) : fail_with(d, status);
    if (!decoding_set_size(d, (uint32_t)features.width, (uint32_t)features.height)) return false;
    if (is_cut) return decoding_truncated(d);
    if (!probe_chunks(d, riff_end)) return false;

    const struct frame *frame = d->state;
    const uint8_t *first_chunk = source_peek(&d->source, frame->start, 4);
    /* A frame may cover only part of the canvas, and the rest is transparent. */
    bool has_alpha = features.has_alpha || features.has_animation;
    d->raster = raster_of(has_alpha ? LAYOUT_RGBA : LAYOUT_RGB, d->size);
    d->memory_bytes = memory_needed(d, !first_chunk || memcmp(first_chunk, "VP8 ", 4) != 0);
    d->is_lossless = first_chunk && memcmp(first_chunk, "VP8L", 4) == 0;
    return true;
}

static bool decode_frame(struct decoding *d, const uint8_t *data, size_t size, uint8_t *pixels) {
    const struct frame *frame = d->state;
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config)) return fail_with(d, VP8_STATUS_INVALID_PARAM);
    VP8StatusCode status = WebPGetFeatures(data, size, &config.input);
    if (status != VP8_STATUS_OK) return fail_with(d, status);
    if (frame->left + (uint32_t)config.input.width > d->size.width ||
        frame->top + (uint32_t)config.input.height > d->size.height) {
        return decoding_corrupt(d, "a frame lies outside the picture");
    }

    size_t channels = raster_channels(&d->raster);
    size_t corner = ((size_t)frame->top * d->size.width + frame->left) * channels;
    config.output.colorspace = channels == 4 ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = true;
    config.output.u.RGBA = (WebPRGBABuffer){.rgba = pixels + corner,
                                            .stride = (int)(d->size.width * channels),
                                            .size = decoding_pixels(d) * channels - corner};
    status = WebPDecode(data, size, &config);
    return status == VP8_STATUS_OK || fail_with(d, status);
}

static bool decode(struct decoding *d, struct canvas *canvas) {
    const struct frame *frame = d->state;
    size_t size = frame->end - frame->start;
    uint8_t *data = malloc(size);
    uint8_t *pixels = calloc(decoding_pixels(d), 4);
    bool ok = data && pixels
                  ? decode_frame(d, data, source_copy(&d->source, frame->start, data, size), pixels)
                  : decoding_out_of_memory(d);
    if (ok) decoding_deliver(d, canvas, pixels);
    free(pixels);
    free(data);
    return ok;
}

const struct decoder webp_decoder = {
    .state_bytes = sizeof(struct frame), .probe = probe, .decode = decode};
