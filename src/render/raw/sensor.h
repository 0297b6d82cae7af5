/* Develops a RAW file's sensor data with LibRaw, which reads the file from d->source.memory. */
#pragma once

#include "render/decoder.h"

struct sensor {
    struct dimensions size; /* of the developed picture, before any rotation */
    struct orientation orientation;
    uint64_t stored_pixels; /* with the margins that no light reaches */
    bool is_mosaic;         /* each pixel has one colour, so half the size needs no interpolation */
    bool has_known_colours; /* false for a camera that is newer than LibRaw */
};

void sensor_prepare(void); /* See render_prepare. */

/* Reads the headers. If d->metadata names no camera yet, it adds what LibRaw has found. */
MUST_USE bool sensor_probe(struct decoding *d, struct sensor *sensor);

/* Sets the raster and the memory for developing the middle of the sensor, as large as d->size. */
void sensor_plan(struct decoding *d, const struct sensor *sensor);
MUST_USE bool sensor_develop(struct decoding *d, const struct sensor *sensor,
                             struct canvas *canvas);
