#include "render/formats/tiff_pixels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Floating-point samples normally have white at 1, and highlights some way above it. Values beyond
 * this show that a file counts otherwise, as those of telescopes and microscopes do. */
#define HIGHLIGHT_MAX 64

size_t tiff_samples_in_block(const struct tiff_state *s) {
    return s->planes > 1 ? 1 : s->samples;
}

static uint64_t block_bytes(const struct decoding *d, const struct tiff_state *s) {
    return (s->colours ? s->block_row_bytes : 4ULL * d->size.width) * s->block_size.height;
}

static uint64_t band_bytes(const struct decoding *d, const struct tiff_state *s) {
    return sizeof *s->band * s->channels * d->size.width * s->block_size.height;
}

uint64_t tiff_pixels_memory_bytes(const struct decoding *d) {
    return block_bytes(d, d->state) + band_bytes(d, d->state) + 64ULL * d->size.width;
}

/* A half has a sign, five bits of exponent and ten of fraction. */
static double from_half(uint16_t half) {
    int exponent = half >> 10 & 31;
    int fraction = half & 1023;
    double size = exponent == 0 ? ldexp(fraction, -24) : ldexp(1024 + fraction, exponent - 25);
    if (exponent == 31) size = INFINITY;
    return half >> 15 ? -size : size;
}

static uint16_t float_sample_at(struct tiff_state *s, const uint8_t *row, size_t index) {
    union {
        uint16_t half;
        float single;
        double whole;
    } stored = {0};
    memcpy(&stored, row + index * s->bits / 8, s->bits / 8);
    double value = s->bits == 16   ? from_half(stored.half)
                   : s->bits == 32 ? stored.single
                                   : stored.whole;
    if (isfinite(value) && value > s->greatest) s->greatest = value;
    return value > 0 ? (uint16_t)lrint(SMALLER(value / s->white, 1) * UINT16_MAX) : 0;
}

/* Samples of 16 bits and more come in this machine's byte order; others are packed from the top
 * bit. */
static uint16_t sample_at(struct tiff_state *s, const uint8_t *row, size_t index) {
    unsigned bits = s->bits;
    if (bits == 8) return row[index];
    if (s->is_float) return float_sample_at(s, row, index);
    if (bits == 32) {
        uint32_t wide;
        memcpy(&wide, row + 4 * index, 4);
        return (uint16_t)(wide >> 16);
    }
    uint16_t sample = 0;
    if (bits == 16) {
        memcpy(&sample, row + 2 * index, 2);
        return sample;
    }
    for (size_t bit = index * bits; bit < (index + 1) * bits; bit++) {
        sample = (uint16_t)(sample << 1 | (row[bit / 8] >> (7 - bit % 8) & 1));
    }
    return sample;
}

static bool read_block(struct tiff_state *s, uint32_t left, uint32_t top, uint16_t plane) {
    TIFF *tiff = s->reader.tiff;
    tmsize_t size = (tmsize_t)(s->block_row_bytes * s->block_size.height);
    if (s->is_by_row) return TIFFReadScanline(tiff, s->block, top, 0) >= 0;
    if (TIFFIsTiled(tiff)) {
        uint32_t tile = TIFFComputeTile(tiff, left, top, 0, plane);
        return TIFFReadEncodedTile(tiff, tile, s->block, size) >= 0;
    }
    return TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), s->block, size) >= 0;
}

static void place_block(struct tiff_state *s, size_t width, size_t left, size_t plane) {
    size_t columns = SMALLER(s->block_size.width, width - left);
    size_t step = tiff_samples_in_block(s);
    for (size_t y = 0; y < s->block_size.height; y++) {
        const uint8_t *from = s->block + y * s->block_row_bytes;
        uint16_t *to = s->band + (y * width + left) * s->channels + plane;
        for (size_t c = 0; c < SMALLER(step, s->channels); c++) {
            for (size_t x = 0; x < columns; x++) {
                to[x * s->channels + c] = sample_at(s, from, x * step + c);
            }
        }
    }
}

static bool read_band(struct tiff_state *s, uint32_t width, uint32_t top) {
    for (uint16_t plane = 0; plane < s->planes && plane < s->channels; plane++) {
        for (uint64_t left = 0; left < width; left += s->block_size.width) {
            if (!read_block(s, (uint32_t)left, top, plane)) return false;
            place_block(s, width, left, plane);
        }
    }
    return true;
}

/* Converts an amount of ink to the light that it lets through. An associated alpha was multiplied
 * into the ink, so it is divided out first. */
static uint8_t light_past_ink(const struct tiff_state *s, const uint8_t *levels,
                              const uint16_t *pixel, size_t channel) {
    uint8_t ink = levels[pixel[channel]];
    if (s->has_associated_alpha) ink = unpremultiply(ink, levels[pixel[s->colours]]);
    return (uint8_t)(255 - ink);
}

static uint8_t colour_of(const struct tiff_state *s, const uint8_t *levels, const uint16_t *pixel,
                         size_t channel) {
    switch (s->photometric) {
    case PHOTOMETRIC_MINISWHITE:
        return light_past_ink(s, levels, pixel, 0);
    case PHOTOMETRIC_MINISBLACK:
        return levels[pixel[0]];
    case PHOTOMETRIC_PALETTE:
        return (uint8_t)(s->palette[channel][pixel[0]] >> 8);
    case PHOTOMETRIC_SEPARATED: /* the canvas takes inks, but not together with alpha */
        if (s->channels == s->colours) return levels[pixel[channel]];
        return premultiply(light_past_ink(s, levels, pixel, channel),
                           light_past_ink(s, levels, pixel, 3));
    default:
        return levels[pixel[channel]];
    }
}

/* Reads the whole picture once, only to learn its range. */
static bool find_white(const struct decoding *d, struct tiff_state *s) {
    s->white = 1;
    for (uint64_t top = 0; top < d->size.height; top += s->block_size.height) {
        if (!read_band(s, d->size.width, (uint32_t)top)) return false;
    }
    if (s->greatest > HIGHLIGHT_MAX) s->white = s->greatest;
    return true;
}

static bool deliver_samples(struct decoding *d, struct tiff_state *s, struct canvas *canvas) {
    if (s->is_float && !find_white(d, s)) return false;
    uint8_t levels[1 << 16] = {0};
    uint32_t most = (1U << SMALLER(s->bits, 16)) - 1;
    for (uint32_t i = 0; i <= most; i++) levels[i] = (uint8_t)((i * 255 + most / 2) / most);

    size_t width = d->size.width;
    size_t colours = d->raster.layout == LAYOUT_CMYK ? 4 : 3;
    for (uint32_t y = 0; y < d->size.height; y++) {
        size_t row_in_band = y % s->block_size.height;
        if (row_in_band == 0 && !read_band(s, d->size.width, y)) return false;
        const uint16_t *pixel = s->band + row_in_band * width * s->channels;
        uint8_t *to = s->row;
        for (size_t x = 0; x < width; x++, pixel += s->channels) {
            for (size_t c = 0; c < colours; c++) *to++ = colour_of(s, levels, pixel, c);
            if (s->channels > s->colours) *to++ = levels[pixel[s->colours]];
        }
        canvas_add_pixels(canvas, s->row);
    }
    return true;
}

/* Lets libtiff convert the pixels to RGB. This is for subsampled YCbCr, Lab and old-style JPEG. */
static bool deliver_converted(struct decoding *d, struct tiff_state *s, struct canvas *canvas) {
    char why[1024];
    TIFFRGBAImage image;
    if (!TIFFRGBAImageBegin(&image, s->reader.tiff, true, why)) return false;
    image.req_orientation = image.orientation; /* as stored: the canvas rotates it */

    uint32_t *pixels = (uint32_t *)s->block;
    uint32_t width = d->size.width;
    bool ok = true;
    for (uint32_t top = 0; ok && top < d->size.height; top += s->block_size.height) {
        uint32_t rows = SMALLER(s->block_size.height, d->size.height - top);
        image.row_offset = (int)top;
        ok = TIFFRGBAImageGet(&image, pixels, width, rows);
        for (size_t y = 0; ok && y < rows; y++) {
            for (size_t i = 0; i < 3 * (size_t)width; i++) {
                s->row[i] = (uint8_t)(pixels[y * width + i / 3] >> 8 * (i % 3));
            }
            canvas_add_pixels(canvas, s->row);
        }
    }
    TIFFRGBAImageEnd(&image);
    return ok;
}

bool tiff_read_pixels(struct decoding *d, struct canvas *canvas) {
    struct tiff_state *s = d->state;
    s->block = calloc(block_bytes(d, s), 1);
    s->band = calloc(band_bytes(d, s) / sizeof *s->band + 1, sizeof *s->band);
    s->row = calloc(d->size.width, 4);
    if (!s->block || !s->band || !s->row) return decoding_out_of_memory(d);
    bool ok = s->colours ? deliver_samples(d, s, canvas) : deliver_converted(d, s, canvas);
    return ok || tiff_reader_fail(&s->reader);
}
