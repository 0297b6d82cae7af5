/* The interface between the pipeline and the files in formats/. A decoder first describes the
 * picture, in little memory; only if the picture is admitted does it deliver rows. */
#pragma once

#include "render/image/canvas.h"
#include "render/image/colour.h"
#include "render/metadata/metadata.h"
#include "render/render.h"
#include "render/source.h"

struct decoding {
    /* Given. */
    const struct render_limits *limits;
    struct failure *failure;
    struct source source;

    /* Set by `describe`. */
    struct dimensions size; /* as stored; through decoding_set_size */
    struct metadata metadata;
    struct raster raster;
    struct colour_space colour;
    int64_t frames;        /* above 1 for an animation only: not for pages, nor for stereo pairs */
    int64_t duration_ms;   /* of a video; at most PLAYING_MAX_MS */
    bool is_lossless;      /* stored as screenshots and drawings are */
    uint64_t memory_bytes; /* the most that `decode` will allocate */
    uint64_t unlikely_bytes; /* the part of that which most such pictures do without */

    /* Set by the pipeline after `decode`: stored without loss, and mostly flat colour. */
    bool is_graphic;

    void *state; /* the decoder's own: state_bytes, zeroed at first */
};

/* A step that returns false has called one of the functions below, which set the failure. */
struct decoder {
    size_t state_bytes;
    void (*prepare)(void); /* optional; see render_prepare */
    bool (*probe)(struct decoding *);
    bool (*decode)(struct decoding *, struct canvas *);
    void (*release)(struct decoding *); /* optional; called whatever came of `describe` */
};

extern const struct decoder bmp_decoder, gif_decoder, heif_decoder, jpeg_decoder, jxl_decoder,
    png_decoder, tiff_decoder, video_decoder, webp_decoder;

/* These check the limits. Call them as soon as the numbers are known. */
MUST_USE bool decoding_set_size(struct decoding *d, uint32_t width, uint32_t height);
MUST_USE bool decoding_check_frames(struct decoding *d, int64_t frames);

uint64_t decoding_pixels(const struct decoding *d);
void decoding_read_exif(struct decoding *d, uint64_t offset, uint64_t size);
void decoding_read_xmp(struct decoding *d, uint64_t offset, uint64_t size);

/* From EXIF as HEIF and JPEG XL store it: led by the distance to its TIFF header. */
void decoding_read_exif_item(struct decoding *d, const uint8_t *item, size_t size);

/* Allocates colour.profile, once, for the pipeline to free; it stays NULL if `size` is 0 or past
 * the limit. The decoder fills it and sets colour.profile_size. Fails only for lack of memory. */
MUST_USE bool decoding_reserve_profile(struct decoding *d, uint64_t size);

/* For decoders that hold the whole picture, packed as d->raster says. */
void decoding_deliver(const struct decoding *d, struct canvas *canvas, const uint8_t *pixels);

/* These return false. */
bool decoding_corrupt(struct decoding *d, const char *why);
bool decoding_truncated(struct decoding *d);
bool decoding_unsupported(struct decoding *d, const char *what); /* "a 12-bit JPEG" */
bool decoding_too_large(struct decoding *d, const char *why);
bool decoding_out_of_memory(struct decoding *d);
