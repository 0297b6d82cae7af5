/* The check of `doctor` on what playback copies need. Some distributions build ffmpeg without its
 * H.264 encoder, and videos then get posters but do not play. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "cmd/doctor/doctor.h"
#include "cmd/serve/worker_configs.h"
#include "workers/ffmpeg.h"

#define INSTALL "Install a full build of ffmpeg, such as Debian's: `sudo apt install ffmpeg`."

static void on_done(UNUSED struct launch *launch) {
}

/* The options with which ffmpeg was built, or NULL if it does not run. The launcher needs some file
 * as the input, and is given the program's own. */
static const char *read_build_options(struct doctor *d, const char *program) {
    uv_loop_t loop;
    struct renderer_config config = renderer_config_of(d->arena, d->settings);
    struct launch launch = {.input = open(program, O_RDONLY | O_CLOEXEC),
                            .output_max_bytes = 64 * KIB,
                            .memory_bytes = 256 * MIB,
                            .timeout_ms = config.timeout_ms,
                            .arena = d->arena,
                            .done = on_done};
    if (launch.input < 0) return NULL;
    if (uv_loop_init(&loop) != 0) die("cannot start the event loop");
    launch_start(&(struct launcher){&loop, config.program, config.allow_unconfined}, &launch,
                 (const char *[]){program, "-version", NULL});
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    close(launch.input);
    return ffmpeg_succeeded(&launch, &launch.failure) ? launch.output : NULL;
}

static void check_build(struct doctor *d, const char *options) {
    if (!options) {
        doctor_warn(d, "ffmpeg does not start in the sandbox.", INSTALL);
    } else if (!strstr(options, "--enable-libx264")) {
        doctor_warn(d, "ffmpeg was built without libx264, so most videos will not play.", INSTALL);
    } else if (!strstr(options, "--enable-libzimg")) {
        doctor_warn(d, "ffmpeg was built without libzimg, so HDR videos will not play.", INSTALL);
    } else {
        doctor_pass(d, "ffmpeg can make playback copies, of HDR videos too.");
    }
}

void check_playback(struct doctor *d) {
    struct ffmpeg ffmpeg;
    struct failure missing;
    if (d->settings->transcode == TRANSCODE_NEVER) {
        doctor_pass(d, "transcode is never, so videos play only where the browser knows them.");
    } else if (!ffmpeg_find(&ffmpeg, &missing)) {
        doctor_warn(d, "There is no ffmpeg, so videos and Live Photos will not play.", INSTALL);
    } else if (access(ffmpeg.probe_path, X_OK) != 0) {
        doctor_warn(d, SAY(d, "ffmpeg has no ffprobe beside it, at %s.", ffmpeg.probe_path),
                    INSTALL);
    } else {
        check_build(d, read_build_options(d, ffmpeg.path));
    }
}
