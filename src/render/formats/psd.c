/* Decodes Photoshop documents, PSD and its large form PSB. It reads only the flattened picture at
 * the end of the file, a row at a time, and skips the layers. stb_image is not used, since it reads
 * only RGB, and takes a saved selection for transparency. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render/decoder.h"

enum { HEADER_BYTES = 26, PALETTE_BYTES = 768, CHANNELS_MAX = 4, RESOURCES_MAX = 4096 };
enum mode { BITMAP, GREY, INDEXED, RGB, CMYK, DUOTONE = 8 };
enum resource { IPTC = 1028, PROFILE = 1039, VERSION_INFO = 1057, EXIF = 1058, XMP = 1060 };

/* The channels are stored one after the other, so each is read through a window of its own. */
struct channel {
    struct source source;
    uint64_t at;
};

struct psd_state {
    bool is_large; /* a PSB, in which some numbers are twice as wide */
    enum mode mode;
    uint32_t bits;
    uint32_t stored_channels;
    size_t colours;
    bool has_alpha;
    bool is_packed;
    uint8_t palette[PALETTE_BYTES]; /* all reds, then all greens, then all blues */
    struct channel channels[CHANNELS_MAX];
    uint8_t *stored; /* one row of one channel */
    uint8_t *row;
};

/* Returns 0 past the end of the file. */
static uint64_t number_at(struct decoding *d, uint64_t at, size_t size) {
    const uint8_t *bytes = source_peek(&d->source, at, size);
    return bytes ? get_number(bytes, size, ORDER_BIG) : 0;
}

static size_t stored_row_bytes(const struct decoding *d, const struct psd_state *s) {
    return ((size_t)d->size.width * s->bits + 7) / 8;
}

static bool read_header(struct decoding *d, struct psd_state *s) {
    const uint8_t *header = source_peek(&d->source, 0, HEADER_BYTES);
    if (!header) return decoding_truncated(d);
    s->is_large = big_endian(header + 4, 2) == 2;
    s->stored_channels = big_endian(header + 12, 2);
    s->bits = big_endian(header + 22, 2);
    s->mode = big_endian(header + 24, 2);
    s->colours = s->mode == CMYK ? 4 : s->mode == RGB ? 3 : 1;
    if (!decoding_set_size(d, big_endian(header + 18, 4), big_endian(header + 14, 4))) return false;
    if (s->mode > CMYK && s->mode != DUOTONE)
        return decoding_unsupported(d, "a Photoshop document in Lab or multichannel mode");
    bool has_depth =
        s->mode == BITMAP ? s->bits == 1 : s->bits == 8 || s->bits == 16 || s->bits == 32;
    return (has_depth && s->stored_channels >= s->colours) ||
           decoding_corrupt(d, "its depth or channels do not suit its colour mode");
}

/* The profile of a 32-bit document is for linear light, which level_at has already left. */
static bool read_resource(struct decoding *d, const struct psd_state *s, uint64_t id, uint64_t at,
                          uint64_t size) {
    if (id == EXIF) decoding_read_exif(d, at, size);
    if (id == IPTC) decoding_read_iptc(d, at, size);
    if (id == XMP) decoding_read_xmp(d, at, size);
    if (id == VERSION_INFO && size > 4 && number_at(d, at + 4, 1) == 0) {
        return decoding_unsupported(d, "a Photoshop document without a flattened picture; save it "
                                       "with Maximize Compatibility");
    }
    if (id != PROFILE || s->bits == 32 || d->colour.profile) return true;
    if (!decoding_reserve_profile(d, size)) return false;
    if (d->colour.profile)
        d->colour.profile_size = source_copy(&d->source, at, d->colour.profile, (size_t)size);
    return true;
}

/* A resource is a signature, an id, a name and its data. The last two are padded to even sizes. */
static bool read_resources(struct decoding *d, const struct psd_state *s, uint64_t at,
                           uint64_t end) {
    for (int i = 0; i < RESOURCES_MAX && at + 12 <= end; i++) {
        uint64_t id = number_at(d, at + 4, 2);
        at += 6 + ((number_at(d, at + 6, 1) + 2) & ~1ULL);
        uint64_t size = number_at(d, at, 4);
        if (at + 4 + size > end) break;
        if (!read_resource(d, s, id, at + 4, size)) return false;
        at += 4 + size + size % 2;
    }
    d->metadata.orientation = UPRIGHT; /* Photoshop turns the pixels when it opens a photo */
    return true;
}

/* Finds where each channel begins. Packed rows are preceded by a table of their sizes. */
static bool locate_channels(struct decoding *d, struct psd_state *s, uint64_t at) {
    if (at + 2 > d->source.size) return decoding_truncated(d);
    uint64_t compression = number_at(d, at, 2);
    if (compression > 1) return decoding_unsupported(d, "a Photoshop document compressed by zip");
    s->is_packed = compression == 1;

    size_t size_bytes = s->is_large ? 4 : 2;
    uint64_t table = at + 2;
    at = table + (s->is_packed ? (uint64_t)s->stored_channels * d->size.height * size_bytes : 0);
    for (size_t c = 0; c < s->colours + s->has_alpha; c++) {
        source_init(&s->channels[c].source, d->source.fd);
        s->channels[c].at = at;
        for (uint32_t y = 0; y < d->size.height; y++, table += size_bytes)
            at += s->is_packed ? number_at(d, table, size_bytes) : stored_row_bytes(d, s);
    }
    return at <= d->source.size || decoding_truncated(d);
}

/* The header is followed by three sections, each after its length: the palette, the resources and
 * the layers. */
static bool probe(struct decoding *d) {
    struct psd_state *s = d->state;
    if (!read_header(d, s)) return false;
    size_t length_bytes = s->is_large ? 8 : 4;
    uint64_t resources = HEADER_BYTES + 4 + number_at(d, HEADER_BYTES, 4);
    uint64_t layers = resources + 4 + number_at(d, resources, 4);
    uint64_t layer_bytes = number_at(d, layers, length_bytes);
    if (layers > d->source.size) return decoding_truncated(d);
    source_copy(&d->source, HEADER_BYTES + 4, s->palette, sizeof s->palette);
    if (!read_resources(d, s, resources + 4, layers)) return false;
    if (layer_bytes > d->source.size) return decoding_truncated(d);

    /* A negative number of layers says that the first extra channel is transparency. */
    bool has_layers =
        layer_bytes > length_bytes && number_at(d, layers + length_bytes, length_bytes);
    s->has_alpha = has_layers && (int16_t)number_at(d, layers + 2 * length_bytes, 2) < 0 &&
                   s->stored_channels > s->colours && (s->mode == RGB || s->mode == GREY);

    enum layout opaque = s->mode == CMYK ? LAYOUT_CMYK : LAYOUT_RGB;
    d->raster = raster_of(s->has_alpha ? LAYOUT_RGBA : opaque, d->size);
    d->raster.is_premultiplied = s->has_alpha;
    d->is_lossless = true;
    d->memory_bytes = sizeof *s + 8ULL * d->size.width;
    return locate_channels(d, s, layers + length_bytes + layer_bytes);
}

static bool take(struct decoding *d, struct channel *channel, void *to, size_t size) {
    size_t count = source_copy(&channel->source, channel->at, to, size);
    channel->at += count;
    if (channel->source.error) d->source.error = channel->source.error;
    return count == size || decoding_truncated(d);
}

/* PackBits: a header of 0 to 127 is followed by one byte more than that, and a negative one by a
 * byte to repeat. */
static bool read_stored_row(struct decoding *d, struct psd_state *s, struct channel *channel) {
    size_t size = stored_row_bytes(d, s);
    if (!s->is_packed) return take(d, channel, s->stored, size);
    for (size_t done = 0; done < size;) {
        int8_t header;
        if (!take(d, channel, &header, 1)) return false;
        if (header == INT8_MIN) continue;
        size_t count = (size_t)abs(header) + 1;
        if (count > size - done) return decoding_corrupt(d, "a row is longer than the picture");
        if (!take(d, channel, s->stored + done, header < 0 ? 1 : count)) return false;
        if (header < 0) memset(s->stored + done, s->stored[done], count);
        done += count;
    }
    return true;
}

static uint8_t level_at(const struct psd_state *s, size_t x, bool is_alpha) {
    if (s->bits == 1) return s->stored[x / 8] >> (7 - x % 8) & 1 ? 0 : 255;
    if (s->bits < 32) return s->stored[x * s->bits / 8];
    uint32_t bits = big_endian(s->stored + 4 * x, 4);
    float light;
    memcpy(&light, &bits, sizeof light);
    light = fminf(fmaxf(light, 0), 1);
    return (uint8_t)lrintf(255 * (is_alpha ? light : powf(light, 1 / 2.2F)));
}

/* Turns stored levels into the canvas's. Inks are stored with 255 for none, and a transparent
 * picture as it would look on white. */
static void convert_pixel(const struct psd_state *s, uint8_t *pixel) {
    uint8_t first = pixel[0];
    for (size_t c = 0; s->colours == 1 && c < 3; c++)
        pixel[c] = s->mode == INDEXED ? s->palette[256 * c + first] : first;
    for (size_t c = 0; s->mode == CMYK && c < 4; c++) pixel[c] ^= 255;
    for (size_t c = 0; s->has_alpha && c < 3; c++)
        pixel[c] = (uint8_t)LARGER(pixel[c] + pixel[3] - 255, 0);
}

static bool decode(struct decoding *d, struct canvas *canvas) {
    struct psd_state *s = d->state;
    size_t width = d->size.width;
    size_t step = raster_channels(&d->raster);
    s->stored = malloc(stored_row_bytes(d, s));
    s->row = calloc(width, step);
    if (!s->stored || !s->row) return decoding_out_of_memory(d);

    for (uint32_t y = 0; y < d->size.height; y++) {
        for (size_t c = 0; c < s->colours + s->has_alpha; c++) {
            bool is_alpha = c == s->colours;
            if (!read_stored_row(d, s, &s->channels[c])) return false;
            uint8_t *to = s->row + (is_alpha ? 3 : c);
            for (size_t x = 0; x < width; x++) to[x * step] = level_at(s, x, is_alpha);
        }
        for (size_t x = 0; x < width; x++) convert_pixel(s, s->row + x * step);
        canvas_add_pixels(canvas, s->row);
    }
    return true;
}

static void release(struct decoding *d) {
    struct psd_state *s = d->state;
    free(s->stored);
    free(s->row);
}

const struct decoder psd_decoder = {
    .state_bytes = sizeof(struct psd_state), .probe = probe, .decode = decode, .release = release};
