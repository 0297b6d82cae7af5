/* Pictures through the real renderer, and their admission by memory. */
/* Runs on: release, sanitizers, disk. */
#include "rig.h"

static void start_puppet(int64_t memory_bytes, int64_t timeout_ms) {
    rig.renderer_config.program = rig_program("programs/puppet");
    rig.renderer_config.memory_bytes = memory_bytes;
    rig.renderer_config.timeout_ms = timeout_ms;
    rig_open_renderer();
}

static void test_every_format_renders_in_the_sandbox(void **state) {
    (void)state;
    rig_open_renderer();
    const char *formats[] = {"jpeg", "png", "webp", "gif", "bmp"};
    for (size_t i = 0; i < COUNT(formats); i++) {
        rig_shell("convert -size 900x300 xc:none -fill red -draw 'circle 99,99 0,99' %s:picture",
                  formats[i]);
        const struct render *render = rig_render("picture");
        assert_failure(&render->failure, FAILURE_NONE, REASON_NONE);
        assert_contains(render->picture.content_type, formats[i]);
        assert_int_equal(render->picture.upright.width, 900);
        assert_int_equal(render->picture.upright.height, 300);
        assert_true(render->cpu_us > 0);

        rig_write("m.webp", render->thumbnails[VARIANT_M].bytes,
                  render->thumbnails[VARIANT_M].size);
        rig_shell("test $(identify -format %%wx%%h m.webp) = 600x200");
    }
}

static void test_the_time_taken_arrives(void **state) {
    (void)state;
    rig_open_renderer();
    rig_shell("convert -size 8x8 xc:red a.jpg; exiftool -q -DateTimeOriginal='2001:09:09 01:46:40'"
              " -OffsetTimeOriginal=-03:30 a.jpg");
    struct taken_time taken = rig_render("a.jpg")->picture.taken;
    assert_true(taken.known && taken.has_offset);
    assert_int_equal(taken.wall_s, 1000000000);
    assert_int_equal(taken.offset_minutes, -210);
}

static void test_a_failure_arrives_with_the_type_of_the_file(void **state) {
    (void)state;
    rig.renderer_config.max_side = 100;
    rig_open_renderer();
    rig_shell("convert -size 101x1 xc:red wide.png");
    const struct render *render = rig_render("wide.png");
    assert_failure(&render->failure, FAILURE_PERMANENT, REASON_TOO_LARGE);
    assert_string_equal(render->picture.content_type, "image/png");
    assert_failure(&rig_render(rig_text("abc"))->failure, FAILURE_PERMANENT,
                   REASON_UNSUPPORTED_FORMAT);
}

static void test_a_picture_that_needs_more_than_the_first_grant_gets_it(void **state) {
    (void)state;
    rig_shell("convert -size 3400x3400 xc:red -sampling-factor 1x1 -interlace JPEG large.jpg");
    rig.renderer_config.memory_bytes = 64 * MIB;
    rig_open_renderer();
    const struct render *render = rig_render("large.jpg");
    assert_failure(&render->failure, FAILURE_PERMANENT, REASON_TOO_LARGE);
    assert_contains(render->failure.detail, "render_memory");
    assert_string_equal(render->picture.content_type, "image/jpeg");

    renderer_close(rig.renderer);
    rig.renderer_config.memory_bytes = GIB;
    rig_open_renderer();
    assert_failure(&rig_render("large.jpg")->failure, FAILURE_NONE, REASON_NONE);
}

static void test_pictures_wait_for_memory_in_order_and_off_the_clock(void **state) {
    (void)state;
    start_puppet(150 * MIB, SECOND_MS);
    struct rig_render *hog = rig_begin_render(rig_text("needs 90000000 hang"));
    struct rig_render *large = rig_begin_render(rig_text("needs 150000000 nothing"));
    struct rig_render *small = rig_begin_render(rig_text("nothing")); /* would fit beside the hog */
    AWAIT(rig.ended == 3);
    assert_failure(&hog->render.failure, FAILURE_TRANSIENT, REASON_TIMEOUT);
    assert_string_equal(large->render.failure.detail, "done");
    assert_string_equal(small->render.failure.detail, "done");
    assert_int_equal(hog->place, 1);
    assert_int_equal(large->place, 2);
}

static void test_pictures_that_fit_together_run_together(void **state) {
    (void)state;
    start_puppet(128 * MIB, MINUTE_MS);
    struct rig_render *hanging = rig_begin_render(rig_text("hang"));
    assert_string_equal(rig_render(rig_text("nothing"))->failure.detail, "done");
    assert_int_equal(hanging->place, 0);
}

static void test_a_budget_below_the_first_grant_is_granted_whole(void **state) {
    (void)state;
    start_puppet(20 * MIB, MINUTE_MS);
    assert_string_equal(rig_render(rig_text("needs 20971520 nothing"))->failure.detail, "done");
    assert_failure(&rig_render(rig_text("needs 20971521 nothing"))->failure, FAILURE_PERMANENT,
                   REASON_TOO_LARGE);
}

static void test_a_guess_that_fails_is_followed_by_as_much_as_there_is(void **state) {
    (void)state;
    start_puppet(200 * MIB, MINUTE_MS);
    const char *fitting[] = {"needs 90000000 150000000 crash-below 150000000",
                             "needs 90000000 900000000 crash-below 209715200"};
    for (size_t i = 0; i < COUNT(fitting); i++) {
        assert_string_equal(rig_render(rig_text(fitting[i]))->failure.detail, "done");
    }
    assert_failure(&rig_render(rig_text("needs 90000000 900000000 crash-below 209715201"))->failure,
                   FAILURE_PERMANENT, REASON_TOO_LARGE);
    assert_failure(&rig_render(rig_text("needs 90000000 150000000 exit 1"))->failure,
                   FAILURE_TRANSIENT, REASON_WORKER_CRASHED);
}

static void test_a_waiting_picture_can_be_cancelled(void **state) {
    (void)state;
    start_puppet(64 * MIB, MINUTE_MS);
    struct rig_render *running = rig_begin_render(rig_text("hang"));
    struct rig_render *waiting = rig_begin_render(rig_text("nothing"));
    struct rig_render *last = rig_begin_render(rig_text("nothing"));
    renderer_cancel(rig.renderer, &waiting->render);
    assert_failure(&rig_await_render(waiting)->failure, FAILURE_ENVIRONMENT, REASON_NONE);
    assert_int_equal(rig.ended, 1);

    renderer_cancel(rig.renderer, &running->render);
    assert_string_equal(rig_await_render(last)->failure.detail, "done");
    assert_failure(&running->render.failure, FAILURE_ENVIRONMENT, REASON_NONE);
}

static void test_waiting_pictures_end_with_a_parent_that_dies(void **state) {
    (void)state;
    start_puppet(64 * MIB, MINUTE_MS);
    struct rig_render *renders[3];
    for (size_t i = 0; i < COUNT(renders); i++) renders[i] = rig_begin_render(rig_text("hang"));
    AWAIT(rig_child());
    rig_signal(rig_parent(), SIGKILL);
    for (size_t i = 0; i < COUNT(renders); i++) {
        assert_failure(&rig_await_render(renders[i])->failure, FAILURE_ENVIRONMENT, REASON_NONE);
    }
}

static void test_a_child_that_talks_nonsense_fails_its_picture(void **state) {
    (void)state;
    start_puppet(GIB, MINUTE_MS);
    assert_failure(&rig_render(rig_text("say hello"))->failure, FAILURE_TRANSIENT,
                   REASON_WORKER_CRASHED);
    assert_failure(&rig_render(rig_text("flood"))->failure, FAILURE_TRANSIENT,
                   REASON_WORKER_CRASHED);
    assert_failure(&rig_render(rig_text("greedy"))->failure, FAILURE_TRANSIENT,
                   REASON_OUT_OF_MEMORY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_every_format_renders_in_the_sandbox),
        RIG_TEST(test_the_time_taken_arrives),
        RIG_TEST(test_a_failure_arrives_with_the_type_of_the_file),
        RIG_TEST(test_a_picture_that_needs_more_than_the_first_grant_gets_it),
        RIG_TEST(test_pictures_wait_for_memory_in_order_and_off_the_clock),
        RIG_TEST(test_pictures_that_fit_together_run_together),
        RIG_TEST(test_a_budget_below_the_first_grant_is_granted_whole),
        RIG_TEST(test_a_guess_that_fails_is_followed_by_as_much_as_there_is),
        RIG_TEST(test_a_waiting_picture_can_be_cancelled),
        RIG_TEST(test_waiting_pictures_end_with_a_parent_that_dies),
        RIG_TEST(test_a_child_that_talks_nonsense_fails_its_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
