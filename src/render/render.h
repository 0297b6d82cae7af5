/* Turns one original into its three thumbnails. The file may be hostile, so call render_picture
 * only in a confined child that exits afterwards. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "model/failure.h"
#include "model/look_alikes/likeness.h"
#include "model/picture.h"
#include "model/programs/steps.h"
#include "model/text/ocr.h"

struct render_limits {
    int64_t max_pixels;
    int64_t max_side;
    int64_t max_frames;
    bool is_preview;      /* make only thumbnails[VARIANT_L], and of preview_dimensions() */
    int rotation;         /* of a preview: 0, 90, 180 or 270 degrees clockwise */
    int64_t memory_bytes; /* the address space that the render may add to its process */
    bool only_metadata;   /* stop after the headers, and make no thumbnails */
    bool only_likeness;   /* decode the picture for its likeness, and make no thumbnails */
    struct ocr_request ocr;
    struct program_progress progress;
    int outputs_fd; /* holds what those programs have written */
};

struct render_thumbnail {
    uint8_t *bytes; /* a WebP file of exactly variant_dimensions(), with no metadata */
    size_t size;
};

/* One of three outcomes:
 *   failure.class is set      PERMANENT (unsupported_format, corrupt, truncated, too_large), or
 *                             TRANSIENT (out_of_memory; payload_missing if the file won't read)
 *   needs_bytes is not 0      limits.memory_bytes is too small: try again with needs_bytes. If
 *                             needs_at_worst_bytes is set too, needs_bytes is only an estimate,
 *                             and the larger figure is certain to be enough. For a video or a PDF,
 *                             run the program of program_step with that memory first
 *   neither                   the picture and all three thumbnails are there
 * picture.content_type is set in each, if the bytes were recognised, and so is any metadata that
 * was read. With only_metadata, that is all that the third outcome gives. */
struct render_result {
    struct failure failure;
    int64_t needs_bytes;
    int64_t needs_at_worst_bytes;
    struct program_step program_step;
    struct picture picture;
    struct description description;
    struct likeness likeness;
    struct render_thumbnail thumbnails[VARIANT_COUNT];
    struct sheet sheet;
};

/* Loads what the libraries would otherwise load from disk on first use. Call it once, before the
 * process is confined and before it forks. */
void render_prepare(void);

/* Reads `fd` by fstat and pread alone. Opens no file and prints nothing; its only other system
 * calls are malloc's, qsort's sysinfo, and those of threads. Overwrites `result`. */
void render_picture(int fd, const struct render_limits *limits, struct render_result *result);

void render_result_release(struct render_result *result); /* Frees the thumbnails and the sheet. */
