/* The launcher on the real ffmpeg: what it hands back, and how a poster's failures are classed. */
/* Runs on: release, disk. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "rig.h"
#include "workers/ffmpeg.h"

static char ffmpeg[PROGRAM_PATH_CAPACITY];

static void on_done(UNUSED struct launch *launch) {
}

static struct launch launch_on(const char *file, int64_t memory_bytes) {
    assert_true(program_find("ffmpeg", ffmpeg));
    return (struct launch){.input = open(file, O_RDONLY | O_CREAT | O_CLOEXEC, 0600),
                           .output_max_bytes = PROGRAM_OUTPUTS_MAX_BYTES,
                           .memory_bytes = memory_bytes,
                           .timeout_ms = MINUTE_MS,
                           .arena = &rig.arena,
                           .done = on_done};
}

static struct launcher launcher(void) {
    return (struct launcher){&rig.loop, rig.renderer_config.program, false};
}

static void await_end(struct launch *launch) {
    AWAIT(!launch->run);
    close(launch->input);
}

/* Has ffmpeg write one frame of that size as a video, and returns its path. */
static const char *make_video(const char *size) {
    struct launcher worker = launcher();
    struct launch launch = launch_on(rig_path("empty"), GIB);
    const char *path = rig_path("video.mov");
    const char *source = arena_printf(&rig.arena, "color=blue:s=%s", size);
    launch.output_max_bytes = 0;
    launch.output_fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    launch_start(&worker, &launch,
                 (const char *[]){ffmpeg,       "-nostdin", "-v",   "error",     "-f",
                                  "lavfi",      "-i",       source, "-frames:v", "1",
                                  "-threads",   "1",        "-c:v", "mjpeg",     "-movflags",
                                  "empty_moov", "-f",       "mov",  "pipe:1",    NULL});
    await_end(&launch);
    close(launch.output_fd);
    CHECK(launch.failure.class == FAILURE_NONE && launch.exit_status == 0, "%s%s",
          launch.failure.detail, launch.log);
    return path;
}

static enum reason poster_of(const char *video, int64_t memory_bytes, int64_t max_pixels) {
    struct launcher worker = launcher();
    struct launch launch = launch_on(video, memory_bytes);
    struct ffmpeg_input input = {.container = container_of("video/mp4"), .max_pixels = max_pixels};
    assert_true(ffmpeg_find(&input.programs, &launch.failure));
    ffmpeg_start_poster(&worker, &launch, &input, 0);
    await_end(&launch);
    if (ffmpeg_succeeded(&launch, &launch.failure))
        assert_memory_equal(launch.output, "P6\n1200 1200\n", 13);
    return launch.failure.reason;
}

static void test_a_lack_of_memory_is_not_taken_for_damage(UNUSED void **state) {
    const char *video = make_video("8000x8000");
    assert_int_equal(poster_of(video, GIB, INT32_MAX), REASON_NONE);
    assert_int_equal(poster_of(video, 96 * MIB, INT32_MAX), REASON_OUT_OF_MEMORY);
    assert_int_equal(poster_of(video, GIB, 1000), REASON_CORRUPT);
}

static void test_a_cancelled_run_is_not_the_fault_of_its_file(UNUSED void **state) {
    struct launcher worker = launcher();
    struct launch launch = launch_on(rig_path("empty"), GIB);
    launch_start(&worker, &launch, (const char *[]){ffmpeg, "-version", NULL});
    launch_cancel(&launch);
    await_end(&launch);
    assert_int_equal(launch.failure.class, FAILURE_ENVIRONMENT);
}

/* Has ffmpeg write a second of video to `path`, as one that may open its output. */
static struct launch write_to(const char *path, int64_t max_bytes) {
    struct launcher worker = launcher();
    struct launch launch = launch_on(rig_path("input"), GIB);
    launch.output_max_bytes = 0;
    launch.output_fd = open(rig_path("output"), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    launch.output_file_max_bytes = max_bytes;
    launch.may_seek_output = true;
    launch_start(&worker, &launch,
                 (const char *[]){ffmpeg, "-nostdin", "-v", "error", "-y", "-f", "lavfi", "-i",
                                  "color=d=1", "-f", "rawvideo", path, NULL});
    await_end(&launch);
    close(launch.output_fd);
    return launch;
}

static void test_a_program_opens_only_its_output_and_fills_it_only_so_far(UNUSED void **state) {
    if (!rig_open_renderer()->has_landlock) SKIP_BECAUSE("this kernel has no Landlock");
    struct launch launch = write_to("/proc/self/fd/1", GIB);
    assert_true(launch.failure.class == FAILURE_NONE && launch.exit_status == 0);

    const char *others[] = {"/proc/self/fd/0", rig_path("input"), rig_path("new")};
    for (size_t i = 0; i < COUNT(others); i++)
        assert_non_null(strstr(write_to(others[i], GIB).log, "Permission denied"));

    struct stat output;
    assert_int_equal(write_to("/proc/self/fd/1", MIB).failure.class, FAILURE_TRANSIENT);
    assert_true(stat(rig_path("output"), &output) == 0 && output.st_size == MIB);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_a_lack_of_memory_is_not_taken_for_damage),
        RIG_TEST(test_a_program_opens_only_its_output_and_fills_it_only_so_far),
        RIG_TEST(test_a_cancelled_run_is_not_the_fault_of_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
