/* The interface between render.c and the decoders in formats/. A decoder works in two steps.
 * `probe` reads the headers, in little memory, and says how much the picture will need. If the
 * render was granted that much, `decode` then delivers the rows of pixels to a canvas. */
#pragma once

#include "render/image/canvas.h"
#include "render/image/colour.h"
#include "render/metadata/metadata.h"
#include "render/render.h"
#include "render/source.h"

/* The state of one file's decoding. */
struct decoding {
    /* Set by render.c before `probe`. */
    const struct render_limits *limits;
    struct failure *failure;
    struct source source;
    const char *content_type; /* by the first bytes; `probe` may correct it */

    /* Set by `probe`. */
    struct dimensions size; /* before any rotation; set it with decoding_set_size */
    struct metadata metadata;
    struct raster raster;
    struct colour_space colour;
    int64_t frames;        /* above 1 for an animation only: not for pages, nor for stereo pairs */
    int64_t duration_ms;   /* of a video; at most PLAYING_MAX_MS */
    bool is_lossless;      /* stored as screenshots and drawings are */
    uint64_t memory_bytes; /* the most that `decode` will allocate */
    uint64_t unlikely_bytes; /* the part of memory_bytes that few such pictures need */
    int64_t needs_bytes; /* the grant that `probe` itself needs, if it has failed for lack of it */
    struct program_step program_step; /* the program to run with that grant, if any */

    /* Set by render.c after `decode`: the picture is lossless and mostly flat colour. */
    bool is_graphic;

    void *state; /* the decoder's own: state_bytes, zeroed at first */
};

/* The functions of one file format. Before `probe` or `decode` returns false, it must set the
 * failure through one of the decoding_* functions below, or else needs_bytes. */
struct decoder {
    size_t state_bytes;
    void (*prepare)(void); /* optional; see render_prepare */
    bool (*probe)(struct decoding *);
    bool (*decode)(struct decoding *, struct canvas *);
    /* Optional, after `decode` has failed permanently. If the file holds the picture once more, it
     * clears the failure and does the work of `probe` for that copy. */
    bool (*fall_back)(struct decoding *);
    void (*release)(struct decoding *); /* optional; called even if `probe` failed */
};

extern const struct decoder bmp_decoder, gif_decoder, heif_decoder, jpeg_decoder, jpeg2000_decoder,
    jxl_decoder, pdf_decoder, png_decoder, psd_decoder, raw_decoder, tiff_decoder, video_decoder,
    webp_decoder, xmp_decoder;

/* These fail if the picture is past the limits. Call them as soon as the numbers are known, before
 * anything is allocated for it. */
MUST_USE bool decoding_set_size(struct decoding *d, uint32_t width, uint32_t height);
MUST_USE bool decoding_check_frames(struct decoding *d, int64_t frames);

uint64_t decoding_pixels(const struct decoding *d);

/* The size to which the picture will be shrunk, before any rotation. */
struct dimensions decoding_target(const struct decoding *d);

static inline uint32_t longest_side(struct dimensions size) {
    return LARGER(size.width, size.height);
}

/* These add a block of metadata, at `offset` in the file, to d->metadata. */
void decoding_read_exif(struct decoding *d, uint64_t offset, uint64_t size);
void decoding_read_xmp(struct decoding *d, uint64_t offset, uint64_t size);
void decoding_read_iptc(struct decoding *d, uint64_t offset, uint64_t size);

/* Reads EXIF as HEIF and JPEG XL store it: after a 32-bit offset to its TIFF header. */
void decoding_read_exif_item(struct decoding *d, const uint8_t *item, size_t size);

/* Allocates colour.profile, which render.c frees. Call it at most once. The profile stays NULL if
 * `size` is 0 or past the limit; otherwise the decoder fills it and sets colour.profile_size. Fails
 * only for lack of memory. */
MUST_USE bool decoding_reserve_profile(struct decoding *d, uint64_t size);

/* Adds all rows to the canvas, for a decoder that holds the whole picture as d->raster describes
 * it. */
void decoding_deliver(const struct decoding *d, struct canvas *canvas, const uint8_t *pixels);

/* These set the failure, and always return false. */
bool decoding_corrupt(struct decoding *d, const char *why);
bool decoding_truncated(struct decoding *d);
bool decoding_unsupported(struct decoding *d, const char *what); /* "a 12-bit JPEG" */
bool decoding_too_large(struct decoding *d, const char *why);
bool decoding_out_of_memory(struct decoding *d);
