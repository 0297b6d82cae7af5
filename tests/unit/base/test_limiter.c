/* The rate limiter's bursts and rates, also when its table is crowded and across threads. */
/* Runs on: sanitizers, disk. */
#include <pthread.h>
#include <sodium.h>
#include <stdatomic.h>
#include <stdio.h>

#include "../testing.h"
#include "base/limiter.h"

static const struct allowance three_then_one_a_second = {3, 1000000};
static struct limiter *limiter;

static int open_limiter(UNUSED void **state) {
    limiter = limiter_open(64);
    return 0;
}

static int close_limiter(UNUSED void **state) {
    limiter_close(limiter);
    return 0;
}

static int64_t take(const char *name, int64_t now_ms) {
    return limiter_take(limiter, name, three_then_one_a_second, now_ms);
}

static int take_all(const char *name, int64_t now_ms) {
    int taken = 0;
    while (taken < 100 && take(name, now_ms) == 0) taken++;
    return taken;
}

static void test_a_burst_and_then_a_steady_rate(UNUSED void **state) {
    assert_int_equal(take_all("ann", 5000), 3);
    assert_int_equal(take("ann", 5000), 1000);
    assert_int_equal(take("ann", 5999), 1); /* refusals have cost nothing */
    assert_int_equal(take_all("ann", 6000), 1);
    assert_int_equal(take_all("bob", 6000), 3);
    assert_int_equal(take_all("ann", DAY_MS), 3);
}

static void test_giving_back_and_forgetting(UNUSED void **state) {
    take_all("ann", 5000);
    limiter_give_back(limiter, "ann", three_then_one_a_second);
    assert_int_equal(take_all("ann", 5000), 1);
    limiter_forget_all(limiter);
    limiter_give_back(limiter, "ann", three_then_one_a_second);
    assert_int_equal(take_all("ann", 5000), 3);
}

static void test_a_crowd_does_not_push_out_an_empty_bucket(UNUSED void **state) {
    take_all("guesser", 5000);
    for (int i = 0; i < 10000; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        assert_int_equal(take(name, 5000), 0);
    }
    assert_int_equal(take_all("guesser", 5000), 0);
}

static void *take_many(void *taken) {
    for (int i = 0; i < 5000; i++) {
        if (limiter_take(limiter, "all", (struct allowance){10000, 1000}, 1) == 0)
            atomic_fetch_add((atomic_int *)taken, 1);
    }
    return NULL;
}

static void test_threads_share_one_burst(UNUSED void **state) {
    atomic_int taken = 0;
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, take_many, &taken), 0);
    for (size_t i = 0; i < COUNT(threads); i++) pthread_join(threads[i], NULL);
    assert_int_equal(taken, 10000);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_limiter, close_limiter)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(test_a_burst_and_then_a_steady_rate),
        TEST(test_giving_back_and_forgetting),
        TEST(test_a_crowd_does_not_push_out_an_empty_bucket),
        TEST(test_threads_share_one_burst),
    };
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}
