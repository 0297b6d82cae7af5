/* TIFF: the first page, by libtiff. It is read in bands, each as high as a block: a tile, a strip
 * of one plane, or where strips hold whole pixels, a single row. */
#include <stdlib.h>
#include <string.h>

#include "render/formats/tiff_reader.h"
#include "render/formats/tiff_tags.h"

enum { SAMPLES_MAX = 16, TILE_PIXELS_ALLOWED = 4096 * 4096, CODEC_BYTES = 4 * MIB };

struct tiff_state {
    struct tiff_reader reader;
    uint16_t photometric;
    uint16_t compression;
    uint16_t bits;
    uint16_t samples;
    uint16_t planes;
    uint16_t *palette[3];
    size_t colours;  /* the samples of a pixel that hold its colour; 0 if libtiff must convert it */
    size_t channels; /* those, and alpha */
    bool has_associated_alpha;
    bool is_by_row;

    struct dimensions block_size;
    uint64_t block_row_bytes;
    uint8_t *block; /* as libtiff gives it */
    uint16_t *band; /* `channels` samples for each pixel */
    uint8_t *row;
};

static uint16_t short_field(TIFF *tiff, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static uint32_t long_field(TIFF *tiff, uint32_t tag) {
    uint32_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static size_t count_colours(struct tiff_state *s, TIFF *tiff) {
    uint16_t **map = s->palette;
    if (s->compression == COMPRESSION_OJPEG) return 0;
    switch (s->photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
        return 1;
    case PHOTOMETRIC_PALETTE:
        return TIFFGetField(tiff, TIFFTAG_COLORMAP, &map[0], &map[1], &map[2]) ? 1 : 0;
    case PHOTOMETRIC_RGB:
        return 3;
    case PHOTOMETRIC_SEPARATED:
        return 4;
    case PHOTOMETRIC_YCBCR:
        if (s->compression != COMPRESSION_JPEG || s->planes > 1) return 0;
        return TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) ? 3 : 0;
    default:
        return 0;
    }
}

static bool counts_ink(const struct tiff_state *s) {
    return s->photometric == PHOTOMETRIC_MINISWHITE || s->photometric == PHOTOMETRIC_SEPARATED;
}

static bool describe_pixels(struct decoding *d, struct tiff_state *s, TIFF *tiff) {
    s->photometric = short_field(tiff, TIFFTAG_PHOTOMETRIC);
    s->compression = short_field(tiff, TIFFTAG_COMPRESSION);
    s->bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE);
    s->samples = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL);
    s->planes = short_field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? s->samples : 1;
    if (!TIFFIsCODECConfigured(s->compression)) {
        return decoding_unsupported(d, "a TIFF with an unusual compression");
    }
    uint16_t format = short_field(tiff, TIFFTAG_SAMPLEFORMAT);
    if (s->bits < 1 || s->bits > 16 || s->samples > SAMPLES_MAX ||
        (format != SAMPLEFORMAT_UINT && format != SAMPLEFORMAT_VOID)) {
        return decoding_unsupported(d, "a TIFF with samples other than 1 to 16 unsigned bits");
    }

    char why[1024];
    s->colours = count_colours(s, tiff);
    if (s->colours > s->samples || (s->colours == 0 && !TIFFRGBAImageOK(tiff, why))) {
        return decoding_unsupported(d, "a TIFF with an unusual colour model");
    }
    uint16_t extra_count = 0;
    uint16_t *extras = NULL;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    bool has_alpha = s->colours > 0 && s->samples > s->colours && extra_count > 0 &&
                     extras[0] != EXTRASAMPLE_UNSPECIFIED;
    s->channels = s->colours + has_alpha;
    enum layout opaque = s->colours == 4 ? LAYOUT_CMYK : LAYOUT_RGB;
    d->raster = raster_of(has_alpha ? LAYOUT_RGBA : opaque, d->size);
    s->has_associated_alpha = has_alpha && extras[0] == EXTRASAMPLE_ASSOCALPHA;
    d->raster.is_premultiplied = s->has_associated_alpha && !counts_ink(s);
    d->is_lossless = s->compression != COMPRESSION_JPEG && s->compression != COMPRESSION_OJPEG;
    return true;
}

/* libtiff holds a strip or tile as it is stored, and some codecs hold it unpacked as well. */
static bool measure_stored(struct decoding *d, struct tiff_state *s, TIFF *tiff) {
    uint32_t count = TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    uint64_t largest = 0;
    if (count > d->source.size) return decoding_truncated(d);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t size = TIFFGetStrileByteCount(tiff, i);
        if (s->reader.ran_out || size > d->source.size ||
            TIFFGetStrileOffset(tiff, i) > d->source.size - size) {
            return decoding_truncated(d);
        }
        largest = LARGER(largest, size);
    }
    d->memory_bytes = CODEC_BYTES + 2 * largest + 16 * (uint64_t)count;
    if (s->compression == COMPRESSION_WEBP || s->compression == COMPRESSION_LERC ||
        s->compression == COMPRESSION_ZSTD || s->compression == COMPRESSION_LZMA) {
        d->memory_bytes += 64 * MIB + 3 * TIFFStripSize64(tiff);
    }
    return true;
}

static size_t samples_in_block(const struct tiff_state *s) { /* for each pixel */
    return s->planes > 1 ? 1 : s->samples;
}

static uint64_t block_bytes(const struct decoding *d, const struct tiff_state *s) {
    return (s->colours ? s->block_row_bytes : 4ULL * d->size.width) * s->block_size.height;
}

static uint64_t band_bytes(const struct decoding *d, const struct tiff_state *s) {
    return sizeof *s->band * s->channels * d->size.width * s->block_size.height;
}

static bool describe_blocks(struct decoding *d, struct tiff_state *s, TIFF *tiff) {
    if (TIFFIsTiled(tiff)) {
        s->block_size.width = long_field(tiff, TIFFTAG_TILEWIDTH);
        s->block_size.height = long_field(tiff, TIFFTAG_TILELENGTH);
        s->block_row_bytes = TIFFTileRowSize64(tiff);
    } else {
        uint32_t rows = long_field(tiff, TIFFTAG_ROWSPERSTRIP);
        s->is_by_row = s->colours > 0 && s->planes == 1 && s->compression != COMPRESSION_JBIG;
        s->block_size.width = d->size.width;
        s->block_size.height = s->is_by_row ? 1 : SMALLER(rows, d->size.height);
        s->block_row_bytes = TIFFScanlineSize64(tiff);
    }
    uint64_t pixels = (uint64_t)s->block_size.width * s->block_size.height;
    uint64_t row_bits = (uint64_t)s->block_size.width * samples_in_block(s) * s->bits;
    if (pixels == 0 || pixels > LARGER(4 * decoding_pixels(d), TILE_PIXELS_ALLOWED) ||
        (s->colours > 0 && s->block_row_bytes < (row_bits + 7) / 8)) {
        return decoding_corrupt(d, "its strips or tiles do not fit its size");
    }
    if (!measure_stored(d, s, tiff)) return false;
    d->memory_bytes += block_bytes(d, s) + band_bytes(d, s) + 64ULL * d->size.width;
    if (s->colours == 0) d->memory_bytes += 2 * pixels * s->samples;
    return true;
}

static void read_metadata(struct decoding *d, TIFF *tiff) {
    uint32_t size;
    const uint8_t *bytes;
    if (TIFFGetField(tiff, TIFFTAG_XMLPACKET, &size, &bytes)) {
        metadata_read_xmp(&d->metadata, bytes, size);
    }
    tiff_read_exif(&d->source, &d->metadata);
    d->metadata.orientation = orientation_from_exif(short_field(tiff, TIFFTAG_ORIENTATION));
}

static bool read_profile(struct decoding *d, TIFF *tiff) {
    uint32_t size;
    const uint8_t *bytes;
    if (!TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &size, &bytes)) return true;
    if (!decoding_reserve_profile(d, size)) return false;
    if (!d->colour.profile) return true;
    memcpy(d->colour.profile, bytes, size);
    d->colour.profile_size = size;
    return true;
}

static bool describe(struct decoding *d) {
    struct tiff_state *s = d->state;
    /* libtiff will not open a file whose tiles are too many to count. */
    struct dimensions claim = tiff_first_size(&d->source);
    if (claim.width && claim.height && !decoding_set_size(d, claim.width, claim.height))
        return false;
    if (!tiff_reader_open(&s->reader, d)) return false;
    TIFF *tiff = s->reader.tiff;
    if (!decoding_set_size(d, long_field(tiff, TIFFTAG_IMAGEWIDTH),
                           long_field(tiff, TIFFTAG_IMAGELENGTH)) ||
        !describe_pixels(d, s, tiff) || !describe_blocks(d, s, tiff)) {
        return false;
    }
    read_metadata(d, tiff);
    return read_profile(d, tiff);
}

/* Samples of 16 bits come in this machine's byte order; others are packed from the top bit. */
static uint16_t sample_at(const uint8_t *row, size_t index, unsigned bits) {
    if (bits == 8) return row[index];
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
    size_t step = samples_in_block(s);
    for (size_t y = 0; y < s->block_size.height; y++) {
        const uint8_t *from = s->block + y * s->block_row_bytes;
        uint16_t *to = s->band + (y * width + left) * s->channels + plane;
        for (size_t c = 0; c < SMALLER(step, s->channels); c++) {
            for (size_t x = 0; x < columns; x++) {
                to[x * s->channels + c] = sample_at(from, x * step + c, s->bits);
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

/* An associated alpha has thinned the ink, not dimmed the light. */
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

static bool deliver_samples(struct decoding *d, struct tiff_state *s, struct canvas *canvas) {
    uint8_t levels[1 << 16] = {0};
    uint32_t most = (1U << s->bits) - 1;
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

/* For subsampled YCbCr, Lab and the old kind of JPEG. */
static bool deliver_converted(struct decoding *d, struct tiff_state *s, struct canvas *canvas) {
    char why[1024];
    TIFFRGBAImage image;
    if (!TIFFRGBAImageBegin(&image, s->reader.tiff, true, why)) return false;
    image.req_orientation = image.orientation; /* as stored: the canvas turns it */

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

static bool decode(struct decoding *d, struct canvas *canvas) {
    struct tiff_state *s = d->state;
    s->block = calloc(block_bytes(d, s), 1);
    s->band = calloc(band_bytes(d, s) / sizeof *s->band + 1, sizeof *s->band);
    s->row = calloc(d->size.width, 4);
    if (!s->block || !s->band || !s->row) return decoding_out_of_memory(d);
    bool ok = s->colours ? deliver_samples(d, s, canvas) : deliver_converted(d, s, canvas);
    return ok || tiff_reader_fail(&s->reader);
}

static void release(struct decoding *d) {
    struct tiff_state *s = d->state;
    tiff_reader_close(&s->reader);
    free(s->block);
    free(s->band);
    free(s->row);
}

const struct decoder tiff_decoder = {.state_bytes = sizeof(struct tiff_state),
                                     .describe = describe,
                                     .decode = decode,
                                     .release = release};
