/* Finds the JPEG pictures that a camera has embedded in a RAW file. Any bytes are accepted. */
#pragma once

#include "render/decoder.h"

enum {
    EMBEDDED_JPEGS_MAX = 8,
    EMBEDDED_MIN_SIDE = 256, /* smaller ones are icons for a camera's menu, often with black bars */
};

struct embedded_jpeg {
    uint64_t offset;
    struct dimensions size;
};

struct embedded_jpegs {
    struct embedded_jpeg items[EMBEDDED_JPEGS_MAX]; /* smallest first */
    size_t count;
};

/* Only their headers are read, so any of them may still prove to be damaged. */
struct embedded_jpegs embedded_jpegs_find(struct source *source);
