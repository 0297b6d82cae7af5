/* Decodes the primary image of a HEIC or AVIF file with libheif, which also applies any crop. */
#include <stdlib.h>

#include "base/text.h"
#include "render/formats/heif_file.h"

enum {
    CODEC_BYTES = 16 * MIB,     /* tables, and the stacks of the codec's threads */
    LIBRARY_SIDE_MAX = 1 << 20, /* above our own limit, whose message names the setting */
    BLOCKS_MAX = 16,
    BLOCK_MAX_BYTES = MIB,
};

struct heif_state {
    struct heif_file file;
    struct heif_context *context;
    struct heif_image_handle *handle;
    struct heif_image *image;
};

/* libheif's codecs may be plugins, which must be loaded from disk before confinement. */
static void prepare(void) {
    static bool is_prepared;
    if (!is_prepared) heif_init(NULL);
    is_prepared = true;
}

static bool check(struct decoding *d, struct heif_error error) {
    const struct heif_state *s = d->state;
    if (error.code == heif_error_Ok) return true;
    if (error.subcode == heif_suberror_Security_limit_exceeded ||
        (error.code == heif_error_Memory_allocation_error &&
         error.subcode == heif_suberror_Invalid_image_size)) {
        return decoding_too_large(d, error.message);
    }
    if (error.code == heif_error_Memory_allocation_error) return decoding_out_of_memory(d);
    if (error.subcode == heif_suberror_End_of_data &&
        (s->file.data_bytes == 0 || s->file.end == d->source.size)) {
        return decoding_truncated(d);
    }
    if (error.code == heif_error_Unsupported_feature ||
        error.code == heif_error_Unsupported_filetype) {
        return decoding_unsupported(d, "a HEIF picture with a codec or feature that libheif lacks");
    }
    return decoding_corrupt(d, error.message);
}

static void read_metadata(struct decoding *d, const struct heif_image_handle *handle) {
    heif_item_id ids[BLOCKS_MAX];
    int count = heif_image_handle_get_list_of_metadata_block_IDs(handle, NULL, ids, BLOCKS_MAX);
    for (int i = 0; i < count; i++) {
        size_t size = heif_image_handle_get_metadata_size(handle, ids[i]);
        uint8_t *block = size > 0 && size <= BLOCK_MAX_BYTES ? malloc(size) : NULL;
        if (block && heif_image_handle_get_metadata(handle, ids[i], block).code == heif_error_Ok) {
            const char *type = heif_image_handle_get_metadata_type(handle, ids[i]);
            if (text_equal(type, "Exif")) decoding_read_exif_item(d, block, size);
            if (text_equal(type, "mime")) metadata_read_xmp(&d->metadata, block, size);
        }
        free(block);
    }
}

static void take_code_points(struct colour_space *colour, struct heif_color_profile_nclx *nclx) {
    if (!nclx) return;
    colour->primaries = (uint8_t)nclx->color_primaries;
    colour->transfer = (uint8_t)nclx->transfer_characteristics;
    heif_nclx_color_profile_free(nclx);
}

static bool read_colour(struct decoding *d, const struct heif_state *s) {
    struct heif_color_profile_nclx *nclx = NULL;
    heif_image_handle_get_nclx_color_profile(s->handle, &nclx);
    take_code_points(&d->colour, nclx);

    size_t size = heif_image_handle_get_raw_color_profile_size(s->handle);
    if (!decoding_reserve_profile(d, size)) return false;
    uint8_t *profile = d->colour.profile;
    if (profile &&
        heif_image_handle_get_raw_color_profile(s->handle, profile).code == heif_error_Ok)
        d->colour.profile_size = size;
    return true;
}

/* While a tile is decoded, the codec holds it twice, with its side data, and libheif once more.
 * Each later step, such as rotating or packing, copies the whole picture. */
static uint64_t memory_needed(const struct decoding *d, const struct heif_state *s) {
    uint64_t channels = raster_channels(&d->raster);
    uint64_t sample_bytes = heif_image_handle_get_luma_bits_per_pixel(s->handle) == 8 ? 1 : 2;
    uint64_t padded_pixels = (d->size.width + 64ULL) * (d->size.height + 64ULL);
    uint64_t picture = padded_pixels * channels * sample_bytes;
    uint64_t coded = SMALLER(s->file.data_bytes, 2 * picture);
    uint64_t decoding = (4 * picture + 4 * coded) / s->file.tiles;
    return CODEC_BYTES + decoding + (s->file.tiles > 1 ? 5 * picture / 2 : 0);
}

static bool probe(struct decoding *d) {
    struct heif_state *s = d->state;
    if (!heif_file_open(&s->file, d)) return false;
    s->context = heif_context_alloc();
    heif_context_set_max_decoding_threads(s->context, 0);
    heif_context_set_maximum_image_size_limit(s->context, LIBRARY_SIDE_MAX);
    if (!check(d, heif_context_read_from_reader(s->context, &heif_file_reader, &s->file, NULL)) ||
        !check(d, heif_context_get_primary_image_handle(s->context, &s->handle)) ||
        !decoding_set_size(d, (uint32_t)heif_image_handle_get_width(s->handle),
                           (uint32_t)heif_image_handle_get_height(s->handle))) {
        return false;
    }
    bool has_alpha = heif_image_handle_has_alpha_channel(s->handle);
    d->raster = raster_of(has_alpha ? LAYOUT_RGBA : LAYOUT_RGB, d->size);
    d->raster.is_premultiplied = has_alpha && heif_image_handle_is_premultiplied_alpha(s->handle);
    d->memory_bytes = memory_needed(d, s);
    read_metadata(d, s->handle);
    d->metadata.orientation = s->file.orientation; /* overrides EXIF, where phones repeat it */
    return read_colour(d, s);
}

/* Returns NULL unless the channel has `bits` bits for each pixel and covers the whole picture. */
static const uint8_t *find_channel(const struct decoding *d, enum heif_channel channel, int bits,
                                   int *stride) {
    const struct heif_state *s = d->state;
    bool fits = heif_image_has_channel(s->image, channel) &&
                heif_image_get_bits_per_pixel(s->image, channel) == bits &&
                heif_image_get_width(s->image, channel) >= (int)d->size.width &&
                heif_image_get_height(s->image, channel) >= (int)d->size.height;
    return fits ? heif_image_get_plane_readonly(s->image, channel, stride) : NULL;
}

static bool deliver_planes(const struct decoding *d, struct canvas *canvas) {
    static const enum heif_channel channels[] = {heif_channel_R, heif_channel_G, heif_channel_B};
    for (size_t i = 0; i < COUNT(channels); i++) {
        int stride;
        const uint8_t *row = find_channel(d, channels[i], 8, &stride);
        if (!row) return false;
        for (uint32_t y = 0; y < d->size.height; y++, row += stride) {
            canvas_add_samples(canvas, i, row);
        }
    }
    return true;
}

static bool deliver_packed(const struct decoding *d, struct canvas *canvas) {
    int bits = 8 * (int)raster_channels(&d->raster);
    int stride;
    const uint8_t *row = find_channel(d, heif_channel_interleaved, bits, &stride);
    if (!row) return false;
    for (uint32_t y = 0; y < d->size.height; y++, row += stride) canvas_add_pixels(canvas, row);
    return true;
}

/* libheif assembles a picture in planes, so asking for planes saves a copy. But version 1.15
 * reduces deeper samples to 8 bits only when it interleaves them. */
static enum heif_chroma choose_packing(const struct decoding *d, const struct heif_state *s) {
    if (d->raster.layout == LAYOUT_RGBA) return heif_chroma_interleaved_RGBA;
    bool is_deep = heif_image_handle_get_luma_bits_per_pixel(s->handle) != 8;
    return is_deep ? heif_chroma_interleaved_RGB : heif_chroma_444;
}

static bool decode(struct decoding *d, struct canvas *canvas) {
    struct heif_state *s = d->state;
    enum heif_chroma packing = choose_packing(d, s);
    struct heif_decoding_options *options = heif_decoding_options_alloc();
    options->convert_hdr_to_8bit = true;
    bool ok =
        check(d, heif_decode_image(s->handle, &s->image, heif_colorspace_RGB, packing, options));
    heif_decoding_options_free(options);
    if (!ok) return false;

    if (!d->colour.transfer) { /* the code points may be in the bitstream alone */
        struct heif_color_profile_nclx *nclx = NULL;
        heif_image_get_nclx_color_profile(s->image, &nclx);
        take_code_points(&d->colour, nclx);
    }
    ok = packing == heif_chroma_444 ? deliver_planes(d, canvas) : deliver_packed(d, canvas);
    heif_image_release(s->image);
    return ok || decoding_corrupt(d, "it is smaller than its header says");
}

static void release(struct decoding *d) {
    struct heif_state *s = d->state;
    if (s->handle) heif_image_handle_release(s->handle);
    if (s->context) heif_context_free(s->context);
    heif_file_close(&s->file);
}

const struct decoder heif_decoder = {.state_bytes = sizeof(struct heif_state),
                                     .prepare = prepare,
                                     .probe = probe,
                                     .decode = decode,
                                     .release = release};
