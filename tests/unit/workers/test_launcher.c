/* The launcher on the real ffmpeg: what it hands back, and how a poster's failures are classed. */
/* Runs on: release, disk. */
#include <fcntl.h>
#include <unistd.h>

#include "model/render_wire.h"
#include "rig.h"
#include "workers/ffmpeg.h"

static char ffmpeg[PROGRAM_PATH_CAPACITY];

static void on_done(UNUSED struct launch *launch) {
}

static struct launch launch_on(const char *file, int64_t memory_bytes) {
    assert_true(program_find("ffmpeg", ffmpeg));
    return (struct launch){.input = open(file, O_RDONLY | O_CREAT | O_CLOEXEC, 0600),
                           .output_max_bytes = RENDER_POSTER_MAX_BYTES,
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
    ffmpeg_start_poster(&worker, &launch, ffmpeg, max_pixels);
    await_end(&launch);
    if (launch.failure.class == FAILURE_NONE && ffmpeg_poster_succeeded(&launch, &launch.failure))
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

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_a_lack_of_memory_is_not_taken_for_damage),
        RIG_TEST(test_a_cancelled_run_is_not_the_fault_of_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
