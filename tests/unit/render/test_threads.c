/* Thumbnails are the same whether or not a second thread can be started. */
/* Runs on: sanitizers, disk. */
#include <pthread.h>

#include "render/threads.h"
#include "samples.h"

struct visits {
    int counts[2];
    pthread_t threads[2];
};

static void visit(struct visits *visits, size_t which) {
    visits->counts[which]++;
    visits->threads[which] = pthread_self();
}

static void visit_first(void *visits) {
    visit(visits, 0);
}

static void visit_second(void *visits) {
    visit(visits, 1);
}

static bool both_run_on_one_thread(void) {
    struct visits visits = {0};
    threads_run_both(visit_first, visit_second, &visits);
    assert_int_equal(visits.counts[0], 1);
    assert_int_equal(visits.counts[1], 1);
    return pthread_equal(visits.threads[0], visits.threads[1]);
}

/* No address space holds such a stack. */
static void forbid_threads(void) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, SIZE_MAX / 4 + 1), 0);
    assert_int_equal(pthread_setattr_default_np(&attributes), 0);
    pthread_attr_destroy(&attributes);
}

static void thumbnails_are_the_same_with_a_thread_and_without(void **state) {
    (void)state;
    struct buffer file = sample_jpeg((struct jpeg_recipe){.size = {701, 99}});
    render_prepare();
    assert_false(both_run_on_one_thread());
    struct render_result together = sample_render(&file, default_limits);

    forbid_threads();
    assert_true(both_run_on_one_thread());
    struct render_result in_turn = sample_render(&file, default_limits);

    for (size_t v = 0; v < VARIANT_COUNT; v++) {
        const struct render_thumbnail *expected = &together.thumbnails[v];
        assert_true(expected->size > 0);
        assert_int_equal(in_turn.thumbnails[v].size, expected->size);
        assert_memory_equal(in_turn.thumbnails[v].bytes, expected->bytes, expected->size);
    }
    render_result_release(&together);
    render_result_release(&in_turn);
    buffer_release(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thumbnails_are_the_same_with_a_thread_and_without),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
