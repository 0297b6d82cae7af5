#include "render/raw/sensor.h"

#include <errno.h>
#include <libraw.h>
#include <stdlib.h>
#include <time.h>

#define LIBRARY_BYTES (12 * MIB)

/* Interpolation by patterned pixel grouping. It takes a third of the time of LibRaw's default, and
 * the difference is lost when the picture is shrunk. */
enum { INTERPOLATION = 2 };

/* It is there if LibRaw was built with OpenMP. */
extern void omp_set_num_threads(int count) __attribute__((weak));

/* OpenMP would start a thread for each core in every render, whatever the setting `workers` says,
 * and it ends the process if the sandbox refuses one. LibRaw converts a camera's clock with mktime,
 * which leaves it as it was written only in UTC. */
void sensor_prepare(void) {
    if (omp_set_num_threads) omp_set_num_threads(1);
    setenv("TZ", "UTC0", true);
    tzset();
}

/* LibRaw goes on after invalid data, and would deliver noise from there on. */
static void on_bad_data(void *context, UNUSED const char *file, int offset) {
    struct decoding *d = context;
    if (offset < 0) {
        decoding_truncated(d);
    } else if (d->failure->class == FAILURE_NONE) {
        decoding_corrupt(d, "its sensor data is not valid");
    }
}

/* Takes the result of a call to LibRaw. It reports a compression that it was built without as a
 * data error, but never calls on_bad_data for that. */
static bool succeeded(struct decoding *d, int status) {
    if (d->failure->class != FAILURE_NONE) return false;
    switch (status) {
    case LIBRAW_SUCCESS:
        return true;
    case ENOMEM:
    case LIBRAW_UNSUFFICIENT_MEMORY:
        return decoding_out_of_memory(d);
    case LIBRAW_TOO_BIG:
        return decoding_too_large(d, "a RAW file's sensor data may unpack to 2 GiB");
    case LIBRAW_IO_ERROR:
        return decoding_corrupt(d, "its sensor data is incomplete or not valid");
    default:
        return decoding_unsupported(d, "a camera RAW file that holds no usable JPEG, and that "
                                       "LibRaw cannot read; it is damaged, or from a newer camera");
    }
}

static bool open_file(struct decoding *d, libraw_data_t *raw) {
    if (!raw) return decoding_out_of_memory(d);
    libraw_set_dataerror_handler(raw, on_bad_data, d);
    return succeeded(d, libraw_open_buffer(raw, (void *)d->source.memory, (size_t)d->source.size));
}

static void read_metadata(const libraw_data_t *raw, struct metadata *metadata) {
    const libraw_imgother_t *shot = &raw->other;
    metadata_set_camera(metadata, raw->idata.make, raw->idata.model);
    metadata_set_exposure(metadata, (struct exposure){.seconds = shot->shutter,
                                                      .f_number = shot->aperture,
                                                      .iso = shot->iso_speed,
                                                      .focal_length_mm = shot->focal_len});
    struct tm time;
    char text[32];
    bool has_time = shot->timestamp > 0 && !raw->idata.dng_version; /* a DNG's may be an editor's */
    if (!metadata->taken.known && has_time && gmtime_r(&shot->timestamp, &time) &&
        strftime(text, sizeof text, "%Y:%m:%d %H:%M:%S", &time)) {
        metadata->taken = taken_time_parse(text, "");
    }
}

/* The size is adjusted for sensors whose pixels are not square, or lie diagonally. */
static bool describe(struct decoding *d, libraw_data_t *raw, struct sensor *sensor) {
    static const uint8_t exif_of_flip[] = {1, 2, 4, 3, 5, 8, 6, 7};
    const libraw_image_sizes_t *sizes = &raw->sizes;
    if (!*d->metadata.description.camera) read_metadata(raw, &d->metadata);
    *sensor = (struct sensor){
        .orientation = orientation_from_exif(exif_of_flip[sizes->flip & 7]),
        .stored_pixels = (uint64_t)sizes->raw_width * sizes->raw_height,
        .is_mosaic = raw->idata.filters != 0,
        .has_known_colours = raw->idata.colors == 1 || raw->color.rgb_cam[0][0] != 1,
    };
    raw->params.user_flip = 0;
    if (!succeeded(d, libraw_adjust_sizes_info_only(raw))) return false;
    sensor->size = (struct dimensions){sizes->iwidth, sizes->iheight};
    return true;
}

bool sensor_probe(struct decoding *d, struct sensor *sensor) {
    libraw_data_t *raw = libraw_init(0);
    bool ok = open_file(d, raw) && describe(d, raw, sensor);
    libraw_close(raw);
    return ok;
}

static bool is_half_enough(const struct decoding *d, const struct sensor *sensor) {
    return sensor->is_mosaic && longest_side(d->size) / 2 >= longest_side(decoding_target(d));
}

/* LibRaw holds the sensor data in 16 bits a sample, the picture in four channels of 16 bits, and
 * its output in three of 8. A few formats are unpacked through a copy, and a few sensors need the
 * picture stretched or turned into another. */
void sensor_plan(struct decoding *d, const struct sensor *sensor) {
    uint32_t divisor = is_half_enough(d, sensor) ? 2 : 1;
    uint64_t stored_bytes = sensor->stored_pixels * (sensor->is_mosaic ? 2 : 8);
    uint64_t pixels = LARGER(sensor->stored_pixels, decoding_pixels(d)) / divisor / divisor;
    d->raster = raster_of(LAYOUT_RGB, (struct dimensions){LARGER(d->size.width / divisor, 1),
                                                          LARGER(d->size.height / divisor, 1)});
    d->unlikely_bytes = 2 * stored_bytes + 16 * pixels;
    d->memory_bytes = LIBRARY_BYTES + stored_bytes + (8 + 3) * pixels + d->unlikely_bytes;
}

/* Where the middle `wanted` of `count` pixels have the one at `index`. LibRaw may round a side down
 * further than was planned, and then the last pixel is repeated. */
static size_t centred(size_t index, size_t wanted, size_t count) {
    return SMALLER(index + (count - SMALLER(wanted, count)) / 2, count - 1);
}

static bool deliver(struct decoding *d, const libraw_processed_image_t *image,
                    struct canvas *canvas) {
    size_t width = d->raster.grids[0].x.count;
    size_t height = d->raster.grids[0].y.count;
    size_t colours = image->colors;
    if (image->width == 0 || image->height == 0) return decoding_corrupt(d, "it holds no pixels");
    uint8_t *row = malloc(width);
    if (!row) return decoding_out_of_memory(d);

    for (size_t y = 0; y < height; y++) {
        const uint8_t *from =
            image->data + centred(y, height, image->height) * image->width * colours;
        for (size_t plane = 0; plane < 3; plane++) {
            size_t colour = SMALLER(plane, colours - 1);
            for (size_t x = 0; x < width; x++)
                row[x] = from[centred(x, width, image->width) * colours + colour];
            canvas_add_samples(canvas, plane, row);
        }
    }
    free(row);
    return true;
}

static bool develop(struct decoding *d, libraw_data_t *raw, struct canvas *canvas) {
    if (!succeeded(d, libraw_unpack(raw)) || !succeeded(d, libraw_dcraw_process(raw))) return false;
    int status = LIBRAW_SUCCESS;
    libraw_processed_image_t *image = libraw_dcraw_make_mem_image(raw, &status);
    if (!image) return succeeded(d, status ? status : ENOMEM);
    bool ok = deliver(d, image, canvas);
    libraw_dcraw_clear_mem(image);
    return ok;
}

bool sensor_develop(struct decoding *d, const struct sensor *sensor, struct canvas *canvas) {
    libraw_data_t *raw = libraw_init(0);
    if (!raw) return decoding_out_of_memory(d);
    raw->params.half_size = is_half_enough(d, sensor);
    raw->params.user_qual = INTERPOLATION;
    raw->params.use_camera_wb = true;
    raw->params.user_flip = 0;     /* the canvas rotates it, once it is small */
    raw->params.gamm[0] = 1 / 2.4; /* sRGB's curve; the default is that of television */
    raw->params.gamm[1] = 12.92;
    bool ok = open_file(d, raw) && develop(d, raw, canvas);
    libraw_close(raw);
    return ok;
}
