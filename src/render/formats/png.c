/* Decodes PNG with libpng. libpng does not know APNG, so of an animation it reads the default
 * image. */
#include <png.h>
#include <stdlib.h>

#include "render/formats/png_chunks.h"

struct png_reader {
    png_structp png;
    png_infop info;
    uint64_t offset;
    bool out_of_memory;
    uint8_t *pixels; /* a row; or all of them, if the picture is interlaced */
};

static void on_error(png_structp png, const char *message) {
    struct decoding *d = png_get_error_ptr(png);
    const struct png_reader *r = d->state;
    if (r->out_of_memory) {
        decoding_out_of_memory(d);
    } else {
        decoding_corrupt(d, message);
    }
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message) {
    (void)png;
    (void)message;
}

static void *on_allocate(png_structp png, png_alloc_size_t size) {
    struct png_reader *r = png_get_mem_ptr(png);
    void *memory = malloc(size);
    if (!memory) r->out_of_memory = true;
    return memory;
}

static void on_read(png_structp png, png_bytep to, size_t size) {
    struct decoding *d = png_get_io_ptr(png);
    struct png_reader *r = d->state;
    if (source_copy(&d->source, r->offset, to, size) < size) {
        decoding_truncated(d);
        png_longjmp(png, 1);
    }
    r->offset += size;
}

static bool is_interlaced(const struct png_reader *r) {
    return png_get_interlace_type(r->png, r->info) != PNG_INTERLACE_NONE;
}

static size_t row_bytes(const struct decoding *d) {
    return (size_t)d->size.width * raster_channels(&d->raster);
}

static size_t pixels_bytes(const struct decoding *d) {
    return row_bytes(d) * (is_interlaced(d->state) ? d->size.height : 1);
}

static bool probe(struct decoding *d) {
    struct png_reader *r = d->state;
    r->png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, d, on_error, on_warning, r,
                                      on_allocate, NULL);
    r->info = png_create_info_struct(r->png);
    if (!r->info) return decoding_out_of_memory(d);
    if (setjmp(png_jmpbuf(r->png))) return false;

    png_set_read_fn(r->png, d, on_read);
    png_set_user_limits(r->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* ours apply instead */
    /* Skips every optional chunk but tRNS; compressed text could unpack to any size. */
    png_set_keep_unknown_chunks(r->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(r->png, r->info);
    if (!decoding_set_size(d, png_get_image_width(r->png, r->info),
                           png_get_image_height(r->png, r->info))) {
        return false;
    }

    bool has_alpha = (png_get_color_type(r->png, r->info) & PNG_COLOR_MASK_ALPHA) ||
                     png_get_valid(r->png, r->info, PNG_INFO_tRNS);
    d->raster = raster_of(has_alpha ? LAYOUT_RGBA : LAYOUT_RGB, d->size);
    d->memory_bytes = pixels_bytes(d) + 4 * row_bytes(d); /* libpng keeps two rows of 16 bits */
    d->is_lossless = true;
    return png_chunks_probe(d);
}

static void read_rows(struct decoding *d, struct canvas *canvas, int passes) {
    const struct png_reader *r = d->state;
    for (int pass = 1; pass <= passes; pass++) {
        for (size_t y = 0; y < d->size.height; y++) {
            uint8_t *row = r->pixels + (passes > 1 ? y * row_bytes(d) : 0);
            png_read_row(r->png, row, NULL);
            if (pass == passes) canvas_add_pixels(canvas, row);
        }
    }
}

static bool decode(struct decoding *d, struct canvas *canvas) {
    struct png_reader *r = d->state;
    r->pixels = calloc(pixels_bytes(d), 1);
    if (!r->pixels) return decoding_out_of_memory(d);
    if (setjmp(png_jmpbuf(r->png))) return false;

    png_set_expand(r->png);
    png_set_scale_16(r->png);
    png_set_gray_to_rgb(r->png);
    int passes = png_set_interlace_handling(r->png);
    png_read_update_info(r->png, r->info);
    if (png_get_rowbytes(r->png, r->info) != row_bytes(d)) {
        return decoding_corrupt(d, "its colour type and its transparency disagree");
    }
    read_rows(d, canvas, passes);
    return true;
}

static void release(struct decoding *d) {
    struct png_reader *r = d->state;
    png_destroy_read_struct(&r->png, &r->info, NULL);
    free(r->pixels);
}

const struct decoder png_decoder = {
    .state_bytes = sizeof(struct png_reader), .probe = probe, .decode = decode, .release = release};
