/* The messages between the server and a child of sleetgarden-render. An answer carries the
 * render_result of render/render.h as plain numbers and arrays. A hostile file may have taken over
 * the child, so workers/render_check.c checks every field. */
#pragma once

#include <stdint.h>

#include "model/look_alikes/likeness.h"
#include "model/picture.h"
#include "model/programs/steps.h"
#include "model/text/ocr.h"

#define RENDER_THUMBNAIL_COUNT 3

/* The memory that a render gets at first. If it needs more, it says so and is run again. */
#define RENDER_FIRST_GRANT_BYTES (64 * MIB)

/* 1200 x 1200 pixels with alpha are 5.5 MiB before compression. */
#define RENDER_ANSWER_MAX_BYTES (8 * MIB)
#define RENDER_PREVIEW_MAX_BYTES (48 * MIB)

struct render_request {
    int64_t max_pixels;
    int64_t max_side;
    int64_t max_frames;
    int64_t memory_bytes;
    int64_t is_preview; /* the answer has only a preview, in the place of the largest thumbnail */
    int64_t rotation;   /* of a preview, in degrees clockwise */
    int64_t only_metadata; /* the answer has no thumbnails, and says nothing of the pixels */
    int64_t only_likeness; /* the answer has a likeness, and no thumbnails */
    struct ocr_request ocr;
    struct program_progress progress;
};

/* This struct is followed by the thumbnails, smallest first, and then by the redaction. */
struct render_answer {
    uint32_t failure_class;
    uint32_t reason;
    int64_t needs_bytes;
    int64_t needs_at_worst_bytes;
    struct program_step program_step; /* if it names a program, needs_bytes is for that */
    struct time_text taken;           /* both by date_format */
    struct time_text lesser_time;
    uint32_t width;
    uint32_t height;
    uint32_t thumbnail_bytes[RENDER_THUMBNAIL_COUNT];
    uint32_t redaction_bytes;
    char content_type[48];
    char content_id[48];
    char detail[200];

    uint32_t kind;
    uint32_t text_hint;
    uint32_t sheet_seems_turned;
    struct dimensions
        sheet_size; /* an answer with a sheet has only its samples after this struct */
    uint32_t thumb_hash_bytes;
    uint8_t thumb_hash[32];
    int64_t frames;
    int64_t duration_ms;
    struct description description;
    struct likeness likeness;
};
