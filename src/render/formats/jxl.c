/* Decodes JPEG XL with libjxl, which reads the file three times: for the header; for the frames and
 * boxes, without their pixels; and for the first frame. Even skipping a frame takes memory in
 * proportion to its size, so only the first reading is part of `probe`. */
#include <errno.h>
#include <jxl/decode.h>
#include <jxl/encode.h>
#include <jxl/version.h>
#include <stdlib.h>
#include <string.h>

#include "render/decoder.h"

#if JPEGXL_MAJOR_VERSION == 0 && JPEGXL_MINOR_VERSION < 9
#define OF_PIXELS NULL, JXL_COLOR_PROFILE_TARGET_DATA
#else
#define OF_PIXELS JXL_COLOR_PROFILE_TARGET_DATA
#endif

enum { CODEC_BYTES = 24 * MIB, BOX_MAX_BYTES = 128 * KIB };

struct jxl_state {
    JxlDecoder *jxl;
    JxlBasicInfo info;
    uint64_t given_end; /* of the bytes that libjxl has been shown */
    uint8_t *pixels;
    bool is_in_box;
    bool is_exif; /* else XMP */
    uint8_t box[BOX_MAX_BYTES];
};

/* libjxl has one status for every error, so only errno shows that memory ran out. */
static bool invalid(struct decoding *d) {
    if (errno == ENOMEM) return decoding_out_of_memory(d);
    return decoding_corrupt(d, "its JPEG XL data is not valid");
}

static bool rewind_decoder(struct decoding *d, struct jxl_state *s, int events) {
    JxlDecoderReset(s->jxl);
    errno = 0;
    s->given_end = 0;
    JxlDecoderSetKeepOrientation(s->jxl, JXL_TRUE); /* the canvas rotates it, once it is small */
    JxlDecoderSetUnpremultiplyAlpha(s->jxl, JXL_TRUE);
    JxlDecoderSetDecompressBoxes(s->jxl, JXL_TRUE);
    return JxlDecoderSubscribeEvents(s->jxl, events) == JXL_DEC_SUCCESS || invalid(d);
}

/* Feeds libjxl until it reports an event. libjxl points into the source's window, so nothing else
 * may read the source until the next rewind. JXL_DEC_NEED_MORE_INPUT means the end of the file. */
static JxlDecoderStatus next_event(struct decoding *d, struct jxl_state *s) {
    JxlDecoderStatus status;
    while ((status = JxlDecoderProcessInput(s->jxl)) == JXL_DEC_NEED_MORE_INPUT) {
        uint64_t start = s->given_end - JxlDecoderReleaseInput(s->jxl);
        uint64_t rest = d->source.size - start;
        size_t size = d->source.memory ? rest : SMALLER(rest, SOURCE_WINDOW_BYTES);
        const uint8_t *bytes = source_peek(&d->source, start, size);
        if (!bytes || start + size <= s->given_end) break;
        s->given_end = start + size;
        JxlDecoderSetInput(s->jxl, bytes, size);
    }
    return status;
}

static bool expect(struct decoding *d, struct jxl_state *s, JxlDecoderStatus event) {
    JxlDecoderStatus status = next_event(d, s);
    if (status == JXL_DEC_NEED_MORE_INPUT) return decoding_truncated(d);
    return status == event || invalid(d);
}

/* Asks for sRGB where libjxl offers a choice, which it does for lossy pictures. If such a picture
 * has a profile, the default is linear light, for which eight bits are too few. */
static void choose_colour(struct jxl_state *s) {
    JxlColorEncoding encoding;
    bool is_hdr = JxlDecoderGetColorAsEncodedProfile(s->jxl, OF_PIXELS, &encoding) == 0 &&
                  (encoding.transfer_function == JXL_TRANSFER_FUNCTION_PQ ||
                   encoding.transfer_function == JXL_TRANSFER_FUNCTION_HLG);
    if (s->info.uses_original_profile || is_hdr) return;
    JxlColorEncodingSetToSRGB(&encoding, s->info.num_color_channels == 1);
    JxlDecoderSetPreferredColorProfile(s->jxl, &encoding);
}

/* Returns false if the colour space has no H.273 code points. libjxl's numbers are those of H.273,
 * except that its P3 has a separate white point. */
static bool read_code_points(struct decoding *d, const struct jxl_state *s) {
    enum { DISPLAY_P3 = 12 };
    JxlColorEncoding e;
    if (JxlDecoderGetColorAsEncodedProfile(s->jxl, OF_PIXELS, &e) != JXL_DEC_SUCCESS) return false;
    if (e.color_space == JXL_COLOR_SPACE_GRAY) e.primaries = JXL_PRIMARIES_SRGB;
    if (e.white_point != JXL_WHITE_POINT_D65 || e.primaries == JXL_PRIMARIES_CUSTOM ||
        e.transfer_function == JXL_TRANSFER_FUNCTION_GAMMA) {
        return false;
    }
    d->colour.primaries = e.primaries == JXL_PRIMARIES_P3 ? DISPLAY_P3 : (uint8_t)e.primaries;
    d->colour.transfer = (uint8_t)e.transfer_function;
    return true;
}

static bool read_profile(struct decoding *d, const struct jxl_state *s) {
    size_t size = 0;
    JxlDecoderGetICCProfileSize(s->jxl, OF_PIXELS, &size);
    if (!decoding_reserve_profile(d, size)) return false;
    uint8_t *profile = d->colour.profile;
    if (profile &&
        JxlDecoderGetColorAsICCProfile(s->jxl, OF_PIXELS, profile, size) == JXL_DEC_SUCCESS)
        d->colour.profile_size = size;
    return true;
}

/* A sample takes four bytes in each of libjxl's copies of a frame, and one in ours. */
static uint64_t memory_needed(const struct decoding *d, const JxlBasicInfo *info) {
    uint64_t copies = info->have_animation ? 4 : 2;
    uint64_t samples = decoding_pixels(d) * (3 + info->num_extra_channels);
    uint64_t coded = SMALLER(d->source.size, 4 * samples);
    return CODEC_BYTES + (4 * copies + 1) * samples + d->source.size + coded +
           2 * KIB * d->size.width;
}

/* The part of memory_needed that a plain still picture rarely uses. libjxl never holds its whole
 * frame in the usual lossy mode, and holds it only once in the other. But the header does not show
 * the mode, or whether there are layers. */
static uint64_t memory_unlikely(const struct decoding *d, const JxlBasicInfo *info) {
    if (info->have_animation || info->num_extra_channels > 0) return 0;
    return 21 * decoding_pixels(d);
}

static bool probe(struct decoding *d) {
    struct jxl_state *s = d->state;
    s->jxl = JxlDecoderCreate(NULL);
    if (!s->jxl) return decoding_out_of_memory(d);
    if (!rewind_decoder(d, s, JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING) ||
        !expect(d, s, JXL_DEC_BASIC_INFO)) {
        return false;
    }
    JxlDecoderGetBasicInfo(s->jxl, &s->info);
    if (!decoding_set_size(d, s->info.xsize, s->info.ysize) ||
        !expect(d, s, JXL_DEC_COLOR_ENCODING)) {
        return false;
    }
    choose_colour(s);
    if (!read_code_points(d, s) && !read_profile(d, s)) return false;
    d->metadata.orientation = orientation_from_exif(s->info.orientation);
    d->raster = raster_of(s->info.alpha_bits ? LAYOUT_RGBA : LAYOUT_RGB, d->size);
    d->is_lossless = s->info.uses_original_profile;
    d->memory_bytes = memory_needed(d, &s->info);
    d->unlikely_bytes = memory_unlikely(d, &s->info);
    return true;
}

static void begin_box(struct decoding *d, struct jxl_state *s) {
    JxlBoxType type;
    if (JxlDecoderGetBoxType(s->jxl, type, JXL_TRUE) != JXL_DEC_SUCCESS) return;
    if (memcmp(type, "jbrd", 4) == 0) d->is_lossless = false; /* a repacked JPEG */
    s->is_exif = memcmp(type, "Exif", 4) == 0;
    if (!s->is_exif && memcmp(type, "xml ", 4) != 0) return;
    s->is_in_box = JxlDecoderSetBoxBuffer(s->jxl, s->box, sizeof s->box) == JXL_DEC_SUCCESS;
}

static void end_box(struct decoding *d, struct jxl_state *s) {
    if (!s->is_in_box) return;
    s->is_in_box = false;
    size_t size = sizeof s->box - JxlDecoderReleaseBoxBuffer(s->jxl);
    if (s->is_exif) {
        decoding_read_exif_item(d, s->box, size);
    } else {
        metadata_read_xmp(&d->metadata, s->box, size);
    }
    d->metadata.orientation = orientation_from_exif(s->info.orientation); /* overrides EXIF */
}

/* Counts the frames and reads the metadata boxes. An error after the start of the last frame is
 * ignored here, since it may lie in data after the picture. If it lies in the pixels, decoding them
 * will fail. */
static bool read_frames_and_boxes(struct decoding *d, struct jxl_state *s) {
    if (!rewind_decoder(d, s, JXL_DEC_FRAME | JXL_DEC_BOX)) return false;
    JxlFrameHeader frame = {0};
    for (d->frames = 0;;) {
        JxlDecoderStatus status = next_event(d, s);
        if (status == JXL_DEC_FRAME) {
            JxlDecoderGetFrameHeader(s->jxl, &frame);
            if (s->info.have_animation && !decoding_check_frames(d, ++d->frames)) return false;
            continue;
        }
        end_box(d, s);
        if (status == JXL_DEC_BOX) {
            begin_box(d, s);
        } else if (status != JXL_DEC_BOX_NEED_MORE_OUTPUT) {
            return status != JXL_DEC_NEED_MORE_INPUT || frame.is_last || decoding_truncated(d);
        }
    }
}

/* libjxl 0.7 fails on some valid files if it is given them in pieces, so the file is mapped. */
static bool decode(struct decoding *d, struct canvas *canvas) {
    struct jxl_state *s = d->state;
    if (!source_map(&d->source)) return decoding_out_of_memory(d);
    if (!read_frames_and_boxes(d, s) ||
        !rewind_decoder(d, s, JXL_DEC_COLOR_ENCODING | JXL_DEC_FULL_IMAGE) ||
        !expect(d, s, JXL_DEC_COLOR_ENCODING)) {
        return false;
    }
    choose_colour(s);

    JxlPixelFormat format = {.num_channels = s->info.alpha_bits ? 4 : 3,
                             .data_type = JXL_TYPE_UINT8};
    size_t size = decoding_pixels(d) * format.num_channels;
    s->pixels = malloc(size);
    if (!s->pixels) return decoding_out_of_memory(d);
    if (!expect(d, s, JXL_DEC_NEED_IMAGE_OUT_BUFFER)) return false;
    if (JxlDecoderSetImageOutBuffer(s->jxl, &format, s->pixels, size) != JXL_DEC_SUCCESS) {
        return invalid(d);
    }
    if (!expect(d, s, JXL_DEC_FULL_IMAGE)) return false;
    decoding_deliver(d, canvas, s->pixels);
    return true;
}

static void release(struct decoding *d) {
    struct jxl_state *s = d->state;
    if (s->jxl) JxlDecoderDestroy(s->jxl);
    free(s->pixels);
    source_unmap(&d->source);
}

const struct decoder jxl_decoder = {
    .state_bytes = sizeof(struct jxl_state), .probe = probe, .decode = decode, .release = release};
