/* Reads the PPM files that ffmpeg and pdftoppm write. A hostile file may have taken over those
 * programs, so only the exact header that they write is accepted. */
#pragma once

#include "render/image/canvas.h"
#include "render/source.h"

struct ppm {
    struct dimensions size;
    uint64_t pixels_offset; /* of its rows of RGB */
};

MUST_USE bool ppm_read_header(struct source *source, uint64_t offset, uint32_t max_side,
                              struct ppm *ppm);

/* Adds its rows to the canvas. Fails if it is incomplete. */
MUST_USE bool ppm_deliver(struct source *source, struct ppm ppm, struct canvas *canvas);
