/* The decoder for camera RAW files. Such a file holds its picture several times, and the first of
 * these that decodes is used:
 *
 *     1. the smallest embedded JPEG that is large enough, which is quick and has the camera's look
 *     2. the sensor data, developed by LibRaw
 *     3. the largest embedded JPEG that is left
 */
#include <math.h>
#include <stdlib.h>

#include "model/render_wire.h"
#include "render/raw/container.h"
#include "render/raw/embedded.h"
#include "render/raw/sensor.h"

/* What the headers take beside the mapped file. */
#define PROBE_BYTES (16 * MIB)

/* A sensor has a few more pixels than the camera puts into its JPEG, and so a slightly different
 * shape. */
#define SIDE_TOLERANCE 0.95
#define SHAPE_TOLERANCE 0.02

struct raw_state {
    struct sensor sensor;
    bool may_develop;
    struct failure sensor_failure; /* why it may not */

    struct embedded_jpegs jpegs;
    bool was_tried[EMBEDDED_JPEGS_MAX];

    struct orientation orientation; /* of the sensor */
    struct dimensions upright;      /* of the picture */
    struct decoding jpeg;           /* of the JPEG in use; its state is NULL while there is none */
};

static double shape_of(struct dimensions size) {
    return (double)size.width / size.height;
}

static bool have_same_shape(struct dimensions a, struct dimensions b) {
    return fabs(shape_of(a) / shape_of(b) - 1) <= SHAPE_TOLERANCE;
}

/* A JPEG normally lies as the sensor does, but a few programs store it upright. */
static struct orientation orientation_of(const struct raw_state *s, struct embedded_jpeg jpeg) {
    bool is_sensor_wide = s->sensor.size.width >= s->sensor.size.height;
    bool is_turned = jpeg.size.height > jpeg.size.width && is_sensor_wide;
    return s->orientation.transpose && is_turned ? UPRIGHT : s->orientation;
}

static struct dimensions upright_of(const struct raw_state *s, struct embedded_jpeg jpeg) {
    return orientation_apply(orientation_of(s, jpeg), jpeg.size);
}

static bool fills_thumbnails(struct embedded_jpeg jpeg) {
    return longest_side(variant_dimensions(VARIANT_L, jpeg.size)) < longest_side(jpeg.size);
}

static struct dimensions crop_to_shape(struct dimensions size, double shape) {
    return (struct dimensions){(uint32_t)fmax(fmin(size.width, round(size.height * shape)), 1),
                               (uint32_t)fmax(fmin(size.height, round(size.width / shape)), 1)};
}

/* The picture is as large as the sensor. A camera that was set to another shape, such as 16:9,
 * still records the whole sensor, so the shape is taken from its JPEG. A file whose sensor data is
 * only a small proxy is as large as its JPEG. */
static struct dimensions measure_picture(const struct raw_state *s) {
    struct dimensions sensor = orientation_apply(s->orientation, s->sensor.size);
    if (s->jpegs.count == 0) return sensor;
    struct embedded_jpeg largest = s->jpegs.items[s->jpegs.count - 1];
    struct dimensions framed = upright_of(s, largest);
    if (longest_side(framed) > 2 * longest_side(sensor)) return framed;
    if (!fills_thumbnails(largest) || have_same_shape(framed, sensor)) return sensor;
    return crop_to_shape(sensor, shape_of(framed));
}

static bool set_picture(struct decoding *d, struct dimensions upright,
                        struct orientation orientation) {
    struct dimensions stored = orientation_apply(orientation, upright);
    d->metadata.orientation = orientation;
    return decoding_set_size(d, stored.width, stored.height);
}

static void close_jpeg(struct decoding *d, struct raw_state *s) {
    if (s->jpeg.state) jpeg_decoder.release(&s->jpeg);
    free(s->jpeg.state);
    s->jpeg.state = NULL;
    free(d->colour.profile);
    d->colour = (struct colour_space){0};
}

static bool use_jpeg(struct decoding *d, struct raw_state *s, size_t index,
                     struct dimensions upright) {
    struct embedded_jpeg jpeg = s->jpegs.items[index];
    s->was_tried[index] = true;
    s->jpeg = (struct decoding){.limits = d->limits, .failure = d->failure};
    source_init_memory(&s->jpeg.source, d->source.memory + jpeg.offset,
                       (size_t)(d->source.size - jpeg.offset));
    s->jpeg.state = calloc(1, jpeg_decoder.state_bytes);
    if (!s->jpeg.state) return decoding_out_of_memory(d);

    bool ok = jpeg_decoder.probe(&s->jpeg);
    d->colour = s->jpeg.colour;
    d->raster = s->jpeg.raster;
    d->memory_bytes = d->source.size + s->jpeg.memory_bytes;
    d->unlikely_bytes = 0;
    return ok && set_picture(d, upright, orientation_of(s, jpeg));
}

static bool is_large_enough(const struct decoding *d, const struct raw_state *s, size_t index) {
    struct dimensions upright = upright_of(s, s->jpegs.items[index]);
    return have_same_shape(upright, s->upright) &&
           longest_side(upright) >= SIDE_TOLERANCE * longest_side(decoding_target(d));
}

/* Returns s->jpegs.count if all have been tried. */
static size_t largest_untried(const struct raw_state *s) {
    for (size_t i = s->jpegs.count; i-- > 0;) {
        if (!s->was_tried[i]) return i;
    }
    return s->jpegs.count;
}

/* Plans the decoding of the best picture that has not been tried. Returns false without a failure
 * if there is none. A small JPEG does not stand in for damaged sensor data, because its owner
 * should learn of the damage. */
static bool plan_next(struct decoding *d, struct raw_state *s) {
    for (size_t i = 0; i < s->jpegs.count; i++) {
        if (!s->was_tried[i] && is_large_enough(d, s, i)) return use_jpeg(d, s, i, s->upright);
    }
    size_t last = largest_untried(s);
    bool has_jpeg = last < s->jpegs.count;
    bool has_good_jpeg = has_jpeg && fills_thumbnails(s->jpegs.items[last]);
    if (s->may_develop && (s->sensor.has_known_colours || !has_good_jpeg)) {
        s->may_develop = false;
        struct dimensions whole = orientation_apply(s->orientation, s->sensor.size);
        bool is_proxy = longest_side(whole) < longest_side(s->upright);
        if (!set_picture(d, is_proxy ? whole : s->upright, s->orientation)) return false;
        sensor_plan(d, &s->sensor);
        d->memory_bytes += d->source.size;
        return true;
    }
    bool is_unreadable = s->sensor_failure.reason == REASON_UNSUPPORTED_FORMAT;
    if (!has_good_jpeg && !(has_jpeg && is_unreadable)) return false;
    return use_jpeg(d, s, last, upright_of(s, s->jpegs.items[last]));
}

/* If nothing is left to try, the failure is the sensor's, since that is the picture itself. */
static bool choose_picture(struct decoding *d, struct raw_state *s) {
    do {
        close_jpeg(d, s);
        *d->failure = (struct failure){0};
        if (plan_next(d, s)) return true;
    } while (d->failure->class == FAILURE_PERMANENT && d->failure->reason != REASON_TOO_LARGE);
    if (d->failure->class == FAILURE_NONE) *d->failure = s->sensor_failure;
    return false;
}

static bool is_upright(struct orientation o) {
    return !o.mirror_x && !o.mirror_y && !o.transpose;
}

static bool probe(struct decoding *d) {
    struct raw_state *s = d->state;
    raw_read_metadata(d);
    if (raw_is_truncated(&d->source)) return decoding_truncated(d);
    if ((int64_t)d->source.size + PROBE_BYTES > d->limits->memory_bytes) {
        d->needs_bytes = (int64_t)d->source.size + RENDER_FIRST_GRANT_BYTES;
        return false;
    }
    if (!source_map(&d->source)) return decoding_out_of_memory(d);

    s->jpegs = embedded_jpegs_find(&d->source);
    if (!*d->metadata.description.camera && s->jpegs.count > 0)
        raw_read_jpeg_exif(d, s->jpegs.items[s->jpegs.count - 1].offset);
    s->may_develop = sensor_probe(d, &s->sensor);
    s->sensor_failure = *d->failure;
    if (d->failure->class == FAILURE_TRANSIENT || (!s->may_develop && s->jpegs.count == 0))
        return false;
    if (s->may_develop && !decoding_set_size(d, s->sensor.size.width, s->sensor.size.height))
        return false;

    bool has_own_orientation = !is_upright(d->metadata.orientation);
    s->orientation = has_own_orientation ? d->metadata.orientation : s->sensor.orientation;
    d->metadata.description.orientation = orientation_to_exif(s->orientation);
    s->upright = measure_picture(s);
    return set_picture(d, s->upright, s->orientation) && choose_picture(d, s);
}

static bool decode(struct decoding *d, struct canvas *canvas) {
    struct raw_state *s = d->state;
    if (s->jpeg.state) return jpeg_decoder.decode(&s->jpeg, canvas);
    bool ok = sensor_develop(d, &s->sensor, canvas);
    s->sensor_failure = *d->failure;
    return ok;
}

static bool fall_back(struct decoding *d) {
    return choose_picture(d, d->state);
}

static void release(struct decoding *d) {
    close_jpeg(d, d->state);
    source_unmap(&d->source);
}

const struct decoder raw_decoder = {.state_bytes = sizeof(struct raw_state),
                                    .prepare = sensor_prepare,
                                    .probe = probe,
                                    .decode = decode,
                                    .fall_back = fall_back,
                                    .release = release};
