/* One sender's large pictures leave memory for the pictures of others. */
/* Runs on: release, sanitizers, disk. */
#include <fcntl.h>
#include <unistd.h>

#include "rig.h"

struct picture_of {
    struct render render;
    bool has_ended;
};

static void on_rendered(struct render *render) {
    CONTAINER_OF(render, struct picture_of, render)->has_ended = true;
    close(render->fd);
}

static struct picture_of *begin(struct sender sender, const char *order) {
    struct picture_of *picture = ARENA_NEW(&rig.arena, struct picture_of);
    int fd = open(rig_path(rig_text(order)), O_RDONLY | O_CLOEXEC);
    assert_true(fd >= 0);
    picture->render =
        (struct render){.fd = fd, .sender = sender, .arena = &rig.arena, .done = on_rendered};
    renderer_render(rig.renderer, &picture->render);
    return picture;
}

static void assert_done(const struct picture_of *picture) {
    AWAIT(picture->has_ended);
    assert_string_equal(picture->render.failure.detail, "done");
}

static void test_others_pass_a_sender_who_holds_all_the_memory(UNUSED void **state) {
    const struct sender guest = {1, 7};
    const struct sender owner = {1, 0};
    const struct sender other = {2, 0};
    rig.renderer_config.program = rig_program("programs/puppet");
    rig.renderer_config.memory_bytes = GIB;
    rig.renderer_config.timeout_ms = 10 * MINUTE_MS;
    rig_open_renderer();

    struct picture_of *stuck[GIB / (64 * MIB)]; /* their first grants are all that there is */
    for (size_t i = 0; i < COUNT(stuck); i++) stuck[i] = begin(guest, "hang");
    struct picture_of *queued = begin(guest, "nothing");
    assert_done(begin(owner, "nothing"));
    assert_done(begin(other, "needs 200000000 nothing"));

    /* The reserve is 256 MiB. However many links an account has, it leaves 64 MiB of that. */
    for (int64_t link_key = 1; link_key <= 5; link_key++)
        begin((struct sender){1, link_key}, "hang");
    assert_done(begin(other, "nothing"));
    assert_false(queued->has_ended);

    /* A picture that is too large for the reserve gets its turn in the queue. */
    struct picture_of *large = begin(other, "needs 500000000 nothing");
    for (size_t i = 0; i < COUNT(stuck); i++) renderer_cancel(rig.renderer, &stuck[i]->render);
    assert_done(queued);
    assert_done(large);
}

static void test_waiting_pictures_follow_a_change_of_the_budget(UNUSED void **state) {
    const struct sender sender = {1, 0};
    rig.renderer_config.program = rig_program("programs/puppet");
    rig.renderer_config.memory_bytes = 64 * MIB;
    rig.renderer_config.timeout_ms = 10 * MINUTE_MS;
    rig_open_renderer();

    struct picture_of *stuck = begin(sender, "hang");
    struct picture_of *waiting = begin(sender, "nothing");
    renderer_set_memory(rig.renderer, 128 * MIB);
    assert_done(waiting);

    /* These wait for 64 MiB, which the budget will never have again. */
    struct picture_of *also_stuck = begin(sender, "hang");
    struct picture_of *small = begin(sender, "nothing");
    struct picture_of *large = begin(sender, "needs 100000000 nothing");
    renderer_set_memory(rig.renderer, 48 * MIB);
    renderer_cancel(rig.renderer, &stuck->render);
    renderer_cancel(rig.renderer, &also_stuck->render);
    assert_done(small);
    AWAIT(large->has_ended);
    assert_failure(&large->render.failure, FAILURE_PERMANENT, REASON_TOO_LARGE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_others_pass_a_sender_who_holds_all_the_memory),
        RIG_TEST(test_waiting_pictures_follow_a_change_of_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
