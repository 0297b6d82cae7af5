/* The checks of `doctor` on the workers. It starts them as `serve` does, and renders a sample of
 * each format whose decoder may be missing. If a server is running, it is asked about its
 * confinement and its scanner instead, since a second scanner might not fit in memory. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/text.h"
#include "cmd/cli/client.h"
#include "cmd/cli/output.h"
#include "cmd/doctor/doctor.h"
#include "cmd/serve/worker_configs.h"

#define REINSTALL "Fix what that names, or install Sleetgarden again."

static void await_start(uv_loop_t *loop, const struct worker_health *health) {
    while (health->state == WORKER_STARTING) uv_run(loop, UV_RUN_ONCE);
}

static void finish_loop(uv_loop_t *loop) {
    uv_run(loop, UV_RUN_DEFAULT);
    uv_loop_close(loop);
}

static struct renderer *start_renderer(struct doctor *d, uv_loop_t *loop) {
    if (uv_loop_init(loop) != 0) die("cannot start the event loop");
    struct renderer_config config = renderer_config_of(d->arena, d->settings);
    struct renderer *renderer = renderer_open(loop, &config);
    await_start(loop, renderer_health(renderer));
    return renderer;
}

static struct worker_health renderer_health_of(struct doctor *d) {
    json_t *running = json_object_get(d->status, "renderer");
    if (text_equal(field_text(running, "state"), "ready")) {
        return (struct worker_health){
            .state = WORKER_READY,
            .has_seccomp = json_is_true(json_object_get(running, "seccomp")),
            .has_landlock = json_is_true(json_object_get(running, "landlock"))};
    }
    uv_loop_t loop;
    struct renderer *renderer = start_renderer(d, &loop);
    struct worker_health health = *renderer_health(renderer);
    renderer_close(renderer);
    finish_loop(&loop);
    return health;
}

void check_confinement(struct doctor *d) {
    struct worker_health health = renderer_health_of(d);
    if (health.state == WORKER_DOWN) {
        doctor_fault(d, SAY(d, "No worker started, so it is untried: %s", health.problem),
                     REINSTALL);
    } else if (health.state != WORKER_READY || !health.has_seccomp) {
        doctor_fault(d, "There is no seccomp, so a hostile file could take over the account.",
                     "Use a kernel with CONFIG_SECCOMP_FILTER, and let the container or the unit "
                     "call seccomp. allow_unconfined = true runs without it, at that risk.");
    } else if (!health.has_landlock) {
        doctor_warn(d, "There is no Landlock, so the scanner and ffmpeg could reach the library.",
                    "Use Linux 5.13 or later, with landlock in the boot option lsm=, and let the "
                    "container or the unit make the landlock_* calls.");
    } else {
        doctor_pass(d, "The workers are confined by seccomp and Landlock.");
    }
}

static char *temp_path(struct doctor *d) {
    const char *folder = getenv("TMPDIR");
    return SAY(d, "%s/sleetgarden-XXXXXX", folder && access(folder, W_OK) == 0 ? folder : "/tmp");
}

static void report_no_temp(struct doctor *d, const char *path) {
    doctor_warn(d, SAY(d, "This was not tried, since %s could not be made.", path),
                "Set TMPDIR to a folder with some room.");
}

static void try_scanner(struct doctor *d) {
    char *scratch = temp_path(d);
    if (!mkdtemp(scratch)) {
        report_no_temp(d, scratch);
        return;
    }
    uv_loop_t loop;
    if (uv_loop_init(&loop) != 0) die("cannot start the event loop");
    struct scanner_config config = scanner_config_of(d->arena, d->settings);
    config.scratch_dir = scratch;
    config.disk = pool_open(&loop, &(struct pool_config){.name = "disk", .threads = 1});
    struct scanner *scanner = scanner_open(&loop, &config);
    const struct scanner_health *health = scanner_health(scanner);
    await_start(&loop, &health->worker);

    if (health->worker.state == WORKER_READY) {
        doctor_pass(d, SAY(d, "It starts, with %s.", health->signatures));
    } else {
        doctor_fault(d, SAY(d, "It does not start: %s", health->worker.problem), REINSTALL);
    }
    scanner_close(scanner);
    uv_run(&loop, UV_RUN_DEFAULT);
    pool_close(config.disk);
    finish_loop(&loop);
    rmdir(scratch);
}

static const char *server_warning(struct doctor *d, const char *code) {
    json_t *warnings = json_object_get(d->status, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        json_t *warning = json_array_get(warnings, i);
        if (text_equal(output_field(d->cli, warning, "code"), code)) {
            return output_field(d->cli, warning, "message");
        }
    }
    return NULL;
}

static void ask_about_scanner(struct doctor *d) {
    const char *state = output_field(d->cli, json_object_get(d->status, "scanner"), "state");
    const char *refusal = server_warning(d, "signatures_broken");
    const char *fix = "Fix what that names; the server tries again by itself.";
    if (text_equal(state, "down")) {
        doctor_fault(d, server_warning(d, "scanner_down"), fix);
    } else if (refusal) {
        doctor_warn(d, refusal, fix);
    } else {
        doctor_pass(d, SAY(d, "The running server's scanner is %s.", state));
    }
}

void check_scanner(struct doctor *d) {
    (d->status ? ask_about_scanner : try_scanner)(d);
}

static const struct sample {
    const char *format;
    const char *file;
    bool is_optional;
    const char *fix;
} samples[] = {
    {"JPEG", "data/samples/grey.jpg", false, REINSTALL},
    {"HEIC", "data/samples/grey.heic", false, "Run `sudo apt install libheif-plugin-libde265`."},
    {"AVIF", "data/samples/grey.avif", false, "Run `sudo apt install libheif-plugin-dav1d`."},
    {"video", "data/samples/grey.mp4", true, "Run `sudo apt install ffmpeg`."},
};

static void on_rendered(struct render *render) {
    close(render->fd);
    render->fd = -1;
}

/* Writes the sample to a file with a name, since Landlock can give ffmpeg access to no other kind.
 * Returns it opened for reading, or -1. */
static int write_sample(const struct embedded *file, char *path) {
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd < 0) return -1;
    bool is_whole = write(fd, file->bytes, file->size) == (ssize_t)file->size;
    close(fd);
    return is_whole ? open(path, O_RDONLY | O_CLOEXEC) : -1;
}

static bool try_sample(struct doctor *d, uv_loop_t *loop, struct renderer *renderer,
                       const struct sample *sample) {
    char *path = temp_path(d);
    struct render render = {.fd = write_sample(embedded_find(sample->file), path),
                            .arena = d->arena,
                            .done = on_rendered};
    bool is_laid_out = render.fd >= 0;
    if (is_laid_out) renderer_render(renderer, &render);
    while (render.fd >= 0) uv_run(loop, UV_RUN_ONCE);
    unlink(path);

    if (!is_laid_out) report_no_temp(d, path);
    if (render.failure.class != FAILURE_NONE) {
        bool is_missing = render.failure.reason == REASON_UNSUPPORTED_FORMAT;
        (sample->is_optional ? doctor_warn : doctor_fault)(
            d, SAY(d, "The %s sample got no thumbnail: %s", sample->format, render.failure.detail),
            is_missing ? sample->fix : REINSTALL);
    }
    return is_laid_out && render.failure.class == FAILURE_NONE;
}

void check_decoders(struct doctor *d) {
    uv_loop_t loop;
    struct renderer *renderer = start_renderer(d, &loop);
    const struct worker_health *health = renderer_health(renderer);
    if (health->state != WORKER_READY) {
        doctor_fault(d, SAY(d, "The renderer does not start: %s", health->problem), REINSTALL);
    }
    const char *good = NULL;
    for (size_t i = 0; i < COUNT(samples) && health->state == WORKER_READY; i++) {
        if (!try_sample(d, &loop, renderer, &samples[i])) continue;
        good = good ? SAY(d, "%s, %s", good, samples[i].format) : samples[i].format;
    }
    if (good) doctor_pass(d, SAY(d, "Samples became thumbnails: %s.", good));
    renderer_close(renderer);
    finish_loop(&loop);
}
