#include "render/ffmpeg.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "sandbox/render_wire.h"

const char *const *ffmpeg_command(const void *request_bytes) {
    static struct render_request request;
    static char max_pixels[24];
    static char scale[120];
    memcpy(&request, request_bytes, sizeof request);

    snprintf(max_pixels, sizeof max_pixels, "%" PRId64, SMALLER(request.max_pixels, INT32_MAX));
    snprintf(scale, sizeof scale,
             "scale='min(iw,%d)':'min(ih,%d)':flags=lanczos+accurate_rnd+full_chroma_int",
             RENDER_POSTER_MAX_SIDE, RENDER_POSTER_MAX_SIDE);

    /* "pipe:0" cannot seek, and most phones put the header last. */
    /* clang-format off */
    static const char *const command[] = {
        request.ffmpeg, "-nostdin", "-loglevel", "error", "-filter_threads", "1",
        "-threads", "1", "-max_pixels", max_pixels, "-noautorotate",
        "-protocol_whitelist", "file", "-f", "mov", "-i", "/proc/self/fd/0",
        "-map", "0:V:0", "-frames:v", "1", "-vf", scale, "-pix_fmt", "rgb24",
        "-threads", "1", "-c:v", "ppm", "-f", "image2pipe", "pipe:1", NULL,
    };
    /* clang-format on */
    return command;
}
