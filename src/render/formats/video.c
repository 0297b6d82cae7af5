/* The decoder for MP4 and MOV, which never decodes a frame itself. A video is rendered twice. The
 * first render only probes it, and answers with the memory that ffmpeg will need. The server then
 * has ffmpeg write the first frame, the poster, as a PPM file. The second render makes thumbnails
 * of that. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/render_wire.h"
#include "render/formats/movie.h"

/* ffmpeg's memory: a fixed part, and the frames that a codec buffers before it outputs the
 * first. */
#define FFMPEG_FIXED_BYTES (96 * MIB)
#define FFMPEG_BYTES_PER_PIXEL 24

struct poster {
    struct source source;
    struct dimensions size;
    size_t header_bytes;
};

/* Reads the poster's PPM header. A hostile video may have taken over ffmpeg, so only the exact form
 * that ffmpeg writes is accepted. */
static bool read_header(struct poster *poster) {
    char found[32] = {0};
    char wanted[sizeof found + 24];
    source_copy(&poster->source, 0, found, sizeof found - 1);
    char *rest;
    unsigned long width = strtoul(found + strlen("P6"), &rest, 10);
    unsigned long height = strtoul(rest, NULL, 10);
    if (SMALLER(width, height) == 0 || LARGER(width, height) > RENDER_POSTER_MAX_SIDE) return false;
    poster->size = (struct dimensions){(uint32_t)width, (uint32_t)height};
    poster->header_bytes =
        (size_t)snprintf(wanted, sizeof wanted, "P6\n%lu %lu\n255\n", width, height);
    return strncmp(found, wanted, poster->header_bytes) == 0;
}

static bool probe(struct decoding *d) {
    if (!movie_probe(d)) return false;
    if (!d->limits->has_poster) {
        d->raster = raster_of(LAYOUT_RGB, variant_dimensions(VARIANT_L, d->size));
        d->memory_bytes = FFMPEG_FIXED_BYTES + decoding_pixels(d) * FFMPEG_BYTES_PER_PIXEL;
        return true;
    }
    struct poster *poster = d->state;
    source_init(&poster->source, d->limits->poster_fd);
    if (!read_header(poster)) return decoding_corrupt(d, "ffmpeg found no frame in the video");
    d->raster = raster_of(LAYOUT_RGB, poster->size);
    return true;
}

static bool decode(struct decoding *d, struct canvas *canvas) {
    if (!d->limits->has_poster) return decoding_unsupported(d, "a video that ffmpeg has not seen");
    struct poster *poster = d->state;
    size_t row_bytes = (size_t)poster->size.width * 3;
    for (size_t y = 0; y < poster->size.height; y++) {
        const uint8_t *row =
            source_peek(&poster->source, poster->header_bytes + y * row_bytes, row_bytes);
        if (!row) return decoding_corrupt(d, "ffmpeg gave only part of a frame");
        canvas_add_pixels(canvas, row);
    }
    return true;
}

const struct decoder video_decoder = {
    .state_bytes = sizeof(struct poster),
    .probe = probe,
    .decode = decode,
};
