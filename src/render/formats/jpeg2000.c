/* Decodes JPEG 2000 with OpenJPEG, as a JP2 file or as a bare codestream. The picture is stored at
 * several resolutions, and only the smallest that is large enough is decoded. */
#include <errno.h>
#include <math.h>
#include <openjpeg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "render/decoder.h"
#include "render/formats/box.h"

enum { CODEC_BYTES = 8 * MIB, COMPONENTS_MAX = 8, UUID_BYTES = 16 };
enum { SPACE_CMYK = 12, SPACE_YCC = 18 }; /* as the "colr" box numbers them */

struct jpeg2000_state {
    opj_codec_t *codec;
    opj_stream_t *stream;
    opj_image_t *image;
    uint64_t offset;
    bool ran_out; /* OpenJPEG asked for bytes past the end of the file */
    uint64_t space;
    char message[120];
};

static OPJ_SIZE_T on_read(void *to, OPJ_SIZE_T size, void *context) {
    struct decoding *d = context;
    struct jpeg2000_state *s = d->state;
    size_t count = source_copy(&d->source, s->offset, to, size);
    s->offset += count;
    s->ran_out |= count == 0;
    return count > 0 ? count : (OPJ_SIZE_T)-1;
}

static OPJ_OFF_T on_skip(OPJ_OFF_T count, void *context) {
    struct jpeg2000_state *s = ((struct decoding *)context)->state;
    s->offset += (uint64_t)count;
    return count;
}

static OPJ_BOOL on_seek(OPJ_OFF_T offset, void *context) {
    struct jpeg2000_state *s = ((struct decoding *)context)->state;
    s->offset = (uint64_t)offset;
    return OPJ_TRUE;
}

static void on_error(const char *message, void *context) {
    struct jpeg2000_state *s = context;
    if (!*s->message)
        snprintf(s->message, sizeof s->message, "%.*s", (int)strcspn(message, "\n"), message);
}

static bool record_failure(struct decoding *d, const struct jpeg2000_state *s) {
    if (errno == ENOMEM) return decoding_out_of_memory(d);
    if (s->ran_out || strstr(s->message, "inconsistent with stream length"))
        return decoding_truncated(d);
    return decoding_corrupt(d, *s->message ? s->message : "its JPEG 2000 data is not valid");
}

static bool read_colour(struct decoding *d, struct jpeg2000_state *s, struct box colour) {
    enum { BY_NUMBER = 1 };
    struct box value = box_skip(colour, 3);
    if (box_number(colour, 0, 1) == BY_NUMBER) {
        s->space = box_number(value, 0, 4);
        return true;
    }
    if (!decoding_reserve_profile(d, box_bytes(value))) return false;
    if (d->colour.profile) {
        d->colour.profile_size =
            source_copy(&d->source, value.start, d->colour.profile, (size_t)box_bytes(value));
    }
    return true;
}

/* EXIF and XMP are in "uuid" boxes, which the first bytes of their ids tell apart. */
static bool read_boxes(struct decoding *d, struct jpeg2000_state *s) {
    struct box file = box_of_source(&d->source);
    if (!read_colour(d, s, box_find(file, "jp2h/colr"))) return false;
    struct box box;
    for (int i = 0; i < BOX_SIBLINGS_MAX && box_next(&file, &box); i++) {
        if (box.is_cut && strcmp(box.type, "jp2c") == 0) return decoding_truncated(d);
        if (strcmp(box.type, "uuid") != 0) continue;
        struct box content = box_skip(box, UUID_BYTES);
        if (box_has_code(box, 0, "JpgT")) decoding_read_exif(d, content.start, box_bytes(content));
        if (box_has_code(box, 0, "\xbe\x7a\xcf\xcb"))
            decoding_read_xmp(d, content.start, box_bytes(content));
    }
    return true;
}

static bool read_header(struct decoding *d, struct jpeg2000_state *s, bool is_bare) {
    s->codec = opj_create_decompress(is_bare ? OPJ_CODEC_J2K : OPJ_CODEC_JP2);
    s->stream = opj_stream_create(SOURCE_WINDOW_BYTES, OPJ_TRUE);
    if (!s->codec || !s->stream) return decoding_out_of_memory(d);
    opj_stream_set_user_data(s->stream, d, NULL);
    opj_stream_set_user_data_length(s->stream, d->source.size);
    opj_stream_set_read_function(s->stream, on_read);
    opj_stream_set_skip_function(s->stream, on_skip);
    opj_stream_set_seek_function(s->stream, on_seek);
    opj_set_error_handler(s->codec, on_error, s);

    opj_dparameters_t parameters;
    opj_set_default_decoder_parameters(&parameters);
    errno = 0;
    return (opj_setup_decoder(s->codec, &parameters) &&
            opj_read_header(s->stream, s->codec, &s->image)) ||
           record_failure(d, s);
}

/* How often the picture can be halved, and still be as large as it is wanted. */
static uint32_t count_halvings(const struct decoding *d, const struct jpeg2000_state *s) {
    opj_codestream_info_v2_t *info = opj_get_cstr_info(s->codec);
    const opj_tccp_info_t *components = info ? info->m_default_tile_info.tccp_info : NULL;
    uint32_t halvings = 0;
    while (longest_side(d->size) >> (halvings + 1) >= longest_side(decoding_target(d))) halvings++;
    for (uint32_t c = 0; components && c < info->nbcomps; c++)
        halvings = SMALLER(halvings, LARGER(components[c].numresolutions, 1) - 1);
    if (info) opj_destroy_cstr_info(&info);
    return halvings;
}

static bool probe(struct decoding *d) {
    struct jpeg2000_state *s = d->state;
    const uint8_t *first = source_peek(&d->source, 0, 1);
    bool is_bare = first && *first == 0xff;
    if (!is_bare && !read_boxes(d, s)) return false;
    if (!read_header(d, s, is_bare)) return false;
    const opj_image_t *image = s->image;
    if (!decoding_set_size(d, image->x1 - image->x0, image->y1 - image->y0)) return false;
    if (image->numcomps > COMPONENTS_MAX)
        return decoding_unsupported(d, "a JPEG 2000 picture with more than 8 channels");

    uint32_t halvings = count_halvings(d, s);
    if (!opj_set_decoded_resolution_factor(s->codec, halvings)) return record_failure(d, s);
    struct dimensions size = {((d->size.width - 1) >> halvings) + 1,
                              ((d->size.height - 1) >> halvings) + 1};
    enum layout layout = image->numcomps == 2 || image->numcomps == 4 ? LAYOUT_RGBA : LAYOUT_RGB;
    d->raster = raster_of(s->space == SPACE_CMYK ? LAYOUT_CMYK : layout, size);

    /* OpenJPEG holds the coded data, a record for each block of it at every resolution, and the
     * samples in 32 bits, both in their tile and in the picture. Few files have very small blocks.
     */
    uint64_t channels = LARGER(image->numcomps, 3);
    uint64_t samples = decoding_pixels(d) * channels;
    d->unlikely_bytes = 4 * samples;
    d->memory_bytes = CODEC_BYTES + 2 * SMALLER(d->source.size, 4 * samples) + samples / 4 +
                      8 * channels * size.width * size.height + d->unlikely_bytes;
    return true;
}

/* Writes every `step`th byte of a row. A component may have fewer samples than the picture has
 * pixels. */
static void place_component(const opj_image_comp_t *c, struct grid grid, size_t y, uint8_t *to,
                            size_t step) {
    const OPJ_INT32 *from = c->data + y * c->h / grid.y.count * c->w;
    double most = ldexp(1, (int)c->prec) - 1;
    double zero = c->sgnd ? (most + 1) / 2 : 0;
    for (size_t x = 0; x < grid.x.count; x++) {
        size_t column = x * c->w / grid.x.count;
        to[x * step] = (uint8_t)lrint(fmin(fmax((from[column] + zero) / most, 0), 1) * 255);
    }
}

static uint8_t clamped(double level) {
    return (uint8_t)lrint(fmin(fmax(level, 0), 255));
}

static void convert_ycc(uint8_t *pixel) {
    double luma = pixel[0];
    double blue = pixel[1] - 128;
    double red = pixel[2] - 128;
    pixel[0] = clamped(luma + 1.402 * red);
    pixel[1] = clamped(luma - 0.344136 * blue - 0.714136 * red);
    pixel[2] = clamped(luma + 1.772 * blue);
}

/* A palette has been applied by now, so the components may differ from those of the header. */
static bool deliver(struct decoding *d, const struct jpeg2000_state *s, struct canvas *canvas) {
    const opj_image_t *image = s->image;
    struct grid grid = d->raster.grids[0];
    size_t step = raster_channels(&d->raster);
    uint8_t *row = calloc(grid.x.count, step);
    if (!row) return decoding_out_of_memory(d);
    for (size_t y = 0; y < grid.y.count; y++) {
        for (size_t c = 0; c < step; c++) {
            size_t colour = image->numcomps < 3 ? 0 : c;
            place_component(&image->comps[c == 3 ? image->numcomps - 1 : colour], grid, y, row + c,
                            step);
        }
        for (size_t x = 0; s->space == SPACE_YCC && x < grid.x.count; x++)
            convert_ycc(row + x * step);
        canvas_add_pixels(canvas, row);
    }
    free(row);
    return true;
}

static bool decode(struct decoding *d, struct canvas *canvas) {
    struct jpeg2000_state *s = d->state;
    errno = 0;
    if (!opj_decode(s->codec, s->stream, s->image)) return record_failure(d, s);
    for (uint32_t i = 0; i < s->image->numcomps; i++) {
        const opj_image_comp_t *c = &s->image->comps[i];
        if (!c->data || c->w == 0 || c->h == 0) return decoding_corrupt(d, "a channel is empty");
    }
    return deliver(d, s, canvas);
}

static void release(struct decoding *d) {
    struct jpeg2000_state *s = d->state;
    if (s->image) opj_image_destroy(s->image);
    if (s->stream) opj_stream_destroy(s->stream);
    if (s->codec) opj_destroy_codec(s->codec);
}

const struct decoder jpeg2000_decoder = {.state_bytes = sizeof(struct jpeg2000_state),
                                         .probe = probe,
                                         .decode = decode,
                                         .release = release};
