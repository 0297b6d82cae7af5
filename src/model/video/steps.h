/* How the render of a video gets ffprobe and ffmpeg to work for it. The server runs them, and they
 * write one after another to the job's extra descriptor: first a probe, and then frames as PPM. */
#pragma once

#include <stdint.h>

#include "base/macros.h"

#define RENDER_POSTER_MAX_SIDE 1200
#define RENDER_POSTER_RUNS_MAX 3
#define VIDEO_OUTPUTS_MAX_BYTES (14 * MIB)

enum video_program { VIDEO_NO_PROGRAM, VIDEO_PROBE, VIDEO_POSTER };

/* What a render asks for. */
struct video_step {
    int64_t program; /* an enum video_program */
    int64_t at_ms;   /* the time of the frame, for VIDEO_POSTER */
};

/* What the server has run so far. */
struct video_progress {
    int64_t probe_bytes; /* 0 until ffprobe has run */
    int64_t poster_runs;
};
