#include "workers/ffmpeg.h"

#include <stdio.h>
#include <string.h>

#include "model/render_wire.h"
#include "sandbox/message.h"

bool ffmpeg_find(char path[PROGRAM_PATH_CAPACITY], struct failure *failure) {
    if (program_find("ffmpeg", path)) return true;
    failure_set(failure, FAILURE_PERMANENT, REASON_UNSUPPORTED_FORMAT,
                "This is a video, and its poster needs the ffmpeg package. Install it (apt install "
                "ffmpeg), then try again; no restart is needed.");
    return false;
}

/* The input is not "pipe:0", since that cannot seek, and most phones put a video's header last. */
void ffmpeg_start_poster(const struct launcher *launcher, struct launch *launch, const char *path,
                         int64_t max_pixels) {
    const char *pixels =
        arena_printf(launch->arena, "%lld", (long long)SMALLER(max_pixels, INT32_MAX));
    const char *scale = arena_printf(
        launch->arena, "scale='min(iw,%d)':'min(ih,%d)':flags=lanczos+accurate_rnd+full_chroma_int",
        RENDER_POSTER_MAX_SIDE, RENDER_POSTER_MAX_SIDE);
    /* clang-format off */
    const char *const command[] = {
        path, "-nostdin", "-loglevel", "error", "-filter_threads", "1",
        "-threads", "1", "-max_pixels", pixels, "-noautorotate",
        "-protocol_whitelist", "file", "-f", "mov", "-i", "/proc/self/fd/0",
        "-map", "0:V:0", "-frames:v", "1", "-vf", scale, "-pix_fmt", "rgb24",
        "-threads", "1", "-c:v", "ppm", "-f", "image2pipe", "pipe:1", NULL,
    };
    /* clang-format on */
    launch_start(launcher, launch, command);
}

/* The log's first line names the cause. It may begin with "[h264 @ 0x55d0c0ffee00] ". */
static void copy_message(const char *log, char *message, size_t capacity) {
    char line[200];
    snprintf(line, sizeof line, "%.*s", (int)strcspn(log, "\n"), log);
    const char *prefix_end = line[0] == '[' ? strstr(line, "] ") : NULL;
    message_text_set(message, capacity, prefix_end ? prefix_end + 2 : line);
}

/* A decoder that gets no memory for a frame says only "get_buffer() failed". It says the same after
 * it has refused a picture's size, which more memory would not help. */
static bool lacked_memory(const char *log) {
    if (strstr(log, "Cannot allocate memory")) return true;
    return strstr(log, "get_buffer() failed") && !strstr(log, "Picture size");
}

bool ffmpeg_poster_succeeded(const struct launch *launch, struct failure *failure) {
    if (launch->exit_status == 0) return true;
    char message[120];
    copy_message(launch->log, message, sizeof message);
    if (lacked_memory(launch->log)) {
        failure_set(failure, FAILURE_TRANSIENT, REASON_OUT_OF_MEMORY, "ffmpeg ran out of memory.");
    } else if (launch->exit_status == COMMAND_NOT_STARTED) {
        failure_set(failure, FAILURE_PERMANENT, REASON_UNSUPPORTED_FORMAT,
                    "This is a video, and ffmpeg does not start in the sandbox. Install the "
                    "system's ffmpeg package. %s",
                    message);
    } else if (strstr(launch->log, "Decoder (codec") || strstr(launch->log, "no decoder found")) {
        failure_set(failure, FAILURE_PERMANENT, REASON_UNSUPPORTED_FORMAT,
                    "This is a video in a codec that the installed ffmpeg cannot decode.");
    } else {
        failure_set(failure, FAILURE_PERMANENT, REASON_CORRUPT,
                    "The video is damaged. ffmpeg says: %s", message);
    }
    return false;
}
