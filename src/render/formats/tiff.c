/* Decodes the first page of a TIFF with libtiff. This file works out how the pixels are stored and
 * how much memory they need; tiff_pixels.c reads them. */
#include <stdlib.h>
#include <string.h>

#include "render/formats/tiff_pixels.h"
#include "render/formats/tiff_tags.h"

enum { SAMPLES_MAX = 16, TILE_PIXELS_ALLOWED = 4096 * 4096, CODEC_BYTES = 4 * MIB };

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

/* The number of samples that hold a pixel's colour, or 0 if libtiff must convert the pixels. */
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

/* Whether a higher sample means more ink, and so a darker pixel. */
static bool is_subtractive(const struct tiff_state *s) {
    return s->photometric == PHOTOMETRIC_MINISWHITE || s->photometric == PHOTOMETRIC_SEPARATED;
}

static bool has_known_samples(const struct tiff_state *s, uint16_t format) {
    if (s->samples > SAMPLES_MAX) return false;
    if (s->photometric == PHOTOMETRIC_PALETTE && (s->is_float || s->bits > 16)) return false;
    if (s->is_float) return s->bits == 16 || s->bits == 32 || s->bits == 64;
    bool is_unsigned = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID;
    return is_unsigned && ((s->bits >= 1 && s->bits <= 16) || s->bits == 32);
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
    s->is_float = format == SAMPLEFORMAT_IEEEFP;
    if (!has_known_samples(s, format))
        return decoding_unsupported(d, "a TIFF with signed samples, or an unusual number of bits");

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
    d->raster.is_premultiplied = s->has_associated_alpha && !is_subtractive(s);
    d->is_lossless = s->compression != COMPRESSION_JPEG && s->compression != COMPRESSION_OJPEG;
    return true;
}

/* Checks that every strip or tile lies within the file, and adds up the memory for reading one.
 * libtiff holds it as it is stored, and some codecs hold it unpacked as well. */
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
    uint64_t row_bits = (uint64_t)s->block_size.width * tiff_samples_in_block(s) * s->bits;
    if (pixels == 0 || pixels > LARGER(4 * decoding_pixels(d), TILE_PIXELS_ALLOWED) ||
        (s->colours > 0 && s->block_row_bytes < (row_bits + 7) / 8)) {
        return decoding_corrupt(d, "its strips or tiles do not fit its size");
    }
    if (!measure_stored(d, s, tiff)) return false;
    d->memory_bytes += tiff_pixels_memory_bytes(d);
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

static bool probe(struct decoding *d) {
    struct tiff_state *s = d->state;
    /* The size is checked before libtiff sees the file. It will not open one with too many tiles to
     * count, which would then be reported as damaged instead of too large. */
    struct dimensions stated = tiff_first_size(&d->source);
    if (stated.width && stated.height && !decoding_set_size(d, stated.width, stated.height))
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

static void release(struct decoding *d) {
    struct tiff_state *s = d->state;
    tiff_reader_close(&s->reader);
    free(s->block);
    free(s->band);
    free(s->row);
}

const struct decoder tiff_decoder = {.state_bytes = sizeof(struct tiff_state),
                                     .probe = probe,
                                     .decode = tiff_read_pixels,
                                     .release = release};
