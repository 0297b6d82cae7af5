/* Makes pictures for tests, and renders bytes. Any error fails the running test. */
#pragma once

#include "../testing.h"
#include "base/buffer.h"
#include "render/render.h"

extern const struct render_limits default_limits;

/* The output of ImageMagick's convert. The arguments are split at spaces. */
PRINTF_LIKE(1, 2) struct buffer sample_convert(const char *arguments, ...);

/* JPEGs that convert cannot write, full of noise. */
struct jpeg_recipe {
    struct dimensions size; /* 96 x 96 unless given */
    bool arithmetic;
    bool progressive;
    bool scan_per_component;
    bool scan_per_coefficient;
    bool rgb;
    int restart_rows;
    struct buffer exif;
};
struct buffer sample_jpeg(struct jpeg_recipe recipe);

/* One small file of each kind that takes its own path through a decoder. False past the last. */
bool sample_of_kind(size_t index, struct buffer *file);

/* An EXIF block whose only directory holds these tags. */
struct sample_tag {
    uint16_t tag;
    uint16_t number;
    const char *text; /* instead of the number; at least four characters */
};
struct buffer sample_exif(const struct sample_tag *tags, size_t count);

int sample_open(const struct buffer *file); /* A descriptor with those bytes. */
struct render_result sample_render(const struct buffer *file, struct render_limits limits);
enum reason sample_outcome(const struct buffer *file); /* With the default limits. */

void add_big_endian(struct buffer *b, size_t value, size_t bytes);
uint32_t next_random(uint64_t *seed);
