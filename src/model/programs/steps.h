/* How the render of a video or a PDF gets other programs to work for it. The server runs them, and
 * they write one after another to the job's extra descriptor. For a video that is first a probe and
 * then frames as PPM, and for a PDF one page as PPM. */
#pragma once

#include <stdint.h>

#include "base/macros.h"

#define RENDER_POSTER_MAX_SIDE 1200
#define RENDER_POSTER_RUNS_MAX 3
#define RENDER_PAGE_SIDE 3000 /* the longer side of a PDF's page: 256 dots an inch for A4 */
#define PROGRAM_OUTPUTS_MAX_BYTES (26 * MIB)

enum program { PROGRAM_NONE, PROGRAM_PROBE, PROGRAM_POSTER, PROGRAM_PAGE };

/* What a render asks for. */
struct program_step {
    int64_t program; /* an enum program */
    int64_t at_ms;   /* the time of the frame, for PROGRAM_POSTER */
};

/* What the server has run so far. */
struct program_progress {
    int64_t probe_bytes; /* 0 until ffprobe has run */
    int64_t poster_runs;
    int64_t page_runs;
};
