/* Decodes JPEG with libjpeg-turbo, whose scaled inverse DCT does most of the shrinking. Nearly
 * every JPEG is YCbCr, like WebP, so its planes go to the canvas as they are, with no upsampling
 * and no conversion. */
#include <stdlib.h>

#include "render/formats/jpeg_reader.h"

#if JPEG_LIB_VERSION >= 70
#define BLOCK_SIDE(component) ((JDIMENSION)(component)->DCT_v_scaled_size)
#else
#define BLOCK_SIDE(component) ((JDIMENSION)(component)->DCT_scaled_size)
#endif

/* On first use libjpeg probes the processor, which on Arm means reading /proc/cpuinfo. Starting to
 * compress is the shortest way to make it do so. */
static void prepare(void) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct info = {.err = jpeg_std_error(&errors)};
    unsigned char *file = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&info);
    jpeg_mem_dest(&info, &file, &size);
    info.image_width = info.image_height = 1;
    info.input_components = 1;
    info.in_color_space = JCS_GRAYSCALE;
    jpeg_set_defaults(&info);
    jpeg_start_compress(&info, TRUE);
    jpeg_destroy_compress(&info);
    free(file);
}

/* Chooses the smallest scale that is still as large as the picture is wanted. Only 1/2, 1/4 and 1/8
 * are considered, since libjpeg has vector code for those. */
static unsigned choose_divisor(const struct decoding *d) {
    unsigned divisor = 8;
    while (longest_side(d->size) / divisor < longest_side(decoding_target(d))) divisor /= 2;
    return divisor;
}

static struct grid component_grid(const struct jpeg_decompress_struct *info, int index) {
    const jpeg_component_info *c = &info->comp_info[index];
    double scale = (double)BLOCK_SIDE(c) / DCTSIZE;
    double width = scale * info->image_width * c->h_samp_factor / info->max_h_samp_factor;
    double height = scale * info->image_height * c->v_samp_factor / info->max_v_samp_factor;
    return (struct grid){{c->downsampled_width, 0, width}, {c->downsampled_height, 0, height}};
}

static struct raster describe_raster(const struct jpeg_decompress_struct *info) {
    struct raster raster = {.layout = info->out_color_space == JCS_CMYK ? LAYOUT_CMYK : LAYOUT_RGB};
    if (info->raw_data_out) {
        raster.layout = info->num_components == 1 ? LAYOUT_GREY : LAYOUT_YCBCR;
        for (int c = 0; c < info->num_components; c++) raster.grids[c] = component_grid(info, c);
    } else {
        double scale = 1.0 / info->scale_denom;
        raster.grids[0] = (struct grid){{info->output_width, 0, scale * info->image_width},
                                        {info->output_height, 0, scale * info->image_height}};
    }
    return raster;
}

/* A file of several scans is held whole, as coefficients, whatever the scale. */
static uint64_t memory_needed(struct jpeg_decompress_struct *info) {
    enum { BUFFERED_ROWS = 2 * MAX_SAMP_FACTOR * DCTSIZE };
    uint64_t bytes = 0;
    for (int i = 0; i < info->num_components; i++) {
        const jpeg_component_info *c = &info->comp_info[i];
        uint64_t columns = c->width_in_blocks + MAX_SAMP_FACTOR;
        uint64_t rows = c->height_in_blocks + MAX_SAMP_FACTOR;
        bytes += BUFFERED_ROWS * (columns * BLOCK_SIDE(c) + info->output_width);
        if (jpeg_has_multiple_scans(info)) bytes += rows * (columns + 1) * sizeof(JBLOCK);
    }
    return bytes;
}

static bool probe(struct decoding *d) {
    struct jpeg_reader *r = d->state;
    struct jpeg_decompress_struct *info = &r->info;
    if (setjmp(r->on_failure)) return false;

    jpeg_reader_start(r, d);
    if (!decoding_set_size(d, info->image_width, info->image_height)) return false;
    if (info->jpeg_color_space == JCS_UNKNOWN) {
        return decoding_unsupported(d, "a JPEG that is neither grey, colour nor CMYK");
    }

    info->raw_data_out =
        info->jpeg_color_space == JCS_YCbCr || info->jpeg_color_space == JCS_GRAYSCALE;
    info->scale_num = 1;
    info->scale_denom = choose_divisor(d);
    jpeg_calc_output_dimensions(info);
    d->raster = describe_raster(info);
    d->memory_bytes = memory_needed(info);
    return true;
}

static JSAMPARRAY allocate_rows(struct jpeg_decompress_struct *info, JDIMENSION width,
                                JDIMENSION count) {
    return info->mem->alloc_sarray((j_common_ptr)info, JPOOL_IMAGE, width, count);
}

/* libjpeg hands planes over in bands one MCU high; the last band runs past the picture. */
static void read_planes(struct jpeg_decompress_struct *info, struct canvas *canvas) {
    size_t count = (size_t)info->num_components;
    JSAMPARRAY bands[MAX_COMPONENTS] = {0};
    JDIMENSION heights[MAX_COMPONENTS] = {0};
    for (size_t i = 0; i < count; i++) {
        const jpeg_component_info *c = &info->comp_info[i];
        heights[i] = (JDIMENSION)c->v_samp_factor * BLOCK_SIDE(c);
        bands[i] = allocate_rows(info, c->width_in_blocks * BLOCK_SIDE(c), heights[i]);
    }

    for (JDIMENSION band = 0; band < info->total_iMCU_rows; band++) {
        jpeg_read_raw_data(info, bands, MAX_SAMP_FACTOR * DCTSIZE);
        for (size_t i = 0; i < count; i++) {
            JDIMENSION left = info->comp_info[i].downsampled_height - band * heights[i];
            for (JDIMENSION y = 0; y < SMALLER(heights[i], left); y++) {
                canvas_add_samples(canvas, i, bands[i][y]);
            }
        }
    }
}

/* Adobe's programs, and all that write their marker, store 255 for no ink. */
static void read_pixels(struct jpeg_decompress_struct *info, struct canvas *canvas) {
    JDIMENSION row_bytes = info->output_width * (JDIMENSION)info->output_components;
    JSAMPARRAY row = allocate_rows(info, row_bytes, 1);
    bool is_inverted = info->out_color_space == JCS_CMYK && info->saw_Adobe_marker;
    while (info->output_scanline < info->output_height) {
        jpeg_read_scanlines(info, row, 1);
        for (size_t i = 0; is_inverted && i < row_bytes; i++) row[0][i] ^= 255;
        canvas_add_pixels(canvas, row[0]);
    }
}

/* Decoding stops at the last row, since what follows may be a video or another picture. */
static bool decode(struct decoding *d, struct canvas *canvas) {
    struct jpeg_reader *r = d->state;
    if (setjmp(r->on_failure)) return false;

    jpeg_start_decompress(&r->info);
    if (r->info.raw_data_out) {
        read_planes(&r->info, canvas);
    } else {
        read_pixels(&r->info, canvas);
    }
    return jpeg_reader_saw_everything(r) || decoding_truncated(d);
}

static void release(struct decoding *d) {
    jpeg_reader_release(d->state);
}

const struct decoder jpeg_decoder = {.state_bytes = sizeof(struct jpeg_reader),
                                     .prepare = prepare,
                                     .probe = probe,
                                     .decode = decode,
                                     .release = release};
