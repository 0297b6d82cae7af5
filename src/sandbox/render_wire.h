/* What the server and a child of sleetgarden-render say to each other. The fields mirror
 * render/render.h in plain numbers, any of which a hostile child may have chosen. */
#pragma once

#include <stdint.h>

#include "base/macros.h"

#define RENDER_THUMBNAIL_COUNT 3

/* 1200 x 1200 pixels with alpha are 5.5 MiB before compression. */
#define RENDER_ANSWER_MAX_BYTES (8 * MIB)

struct render_request {
    int64_t max_pixels;
    int64_t max_side;
    int64_t max_frames;
    int64_t memory_bytes;
};

/* The thumbnails follow it, smallest variant first. */
struct render_answer {
    uint32_t failure_class;
    uint32_t reason;
    int64_t needs_bytes;
    int64_t taken_wall_s;
    int32_t taken_offset_minutes;
    uint32_t taken_known;
    uint32_t taken_has_offset;
    uint32_t width;
    uint32_t height;
    uint32_t thumbnail_bytes[RENDER_THUMBNAIL_COUNT];
    char content_type[48];
    char detail[200];
};
