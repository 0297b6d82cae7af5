/* Counters and histograms are written in the Prometheus text format, and lose no count. */
/* Runs on: sanitizers, disk. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "../testing.h"
#include "base/metrics.h"

#define SERIES 600 /* more than there are chains */
#define THREADS 4

static struct metrics *metrics;
static struct buffer out;

static int open_metrics(UNUSED void **state) {
    metrics = metrics_open();
    return 0;
}

static int close_metrics(UNUSED void **state) {
    metrics_close(metrics);
    buffer_release(&out);
    return 0;
}

static void test_a_counter_is_written_exactly_and_alone(UNUSED void **state) {
    metrics_add(metrics, "bytes_total", "", 1099511627776.0);
    metrics_add(metrics, "bytes_total", "", 1);
    metrics_add(metrics, "other_total", "", 1);
    metrics_write(metrics, "bytes", &out);
    metrics_write(metrics, "bytes_total", &out);
    assert_string_equal(out.bytes, "sleetgarden_bytes_total 1099511627777\n");
}

static void test_buckets_are_cumulative_and_include_their_bound(UNUSED void **state) {
    static const char *const lines[] = {
        "_bucket{a=\"b\",le=\"0.25\"} 0\n", "_bucket{a=\"b\",le=\"0.5\"} 1\n",
        "_bucket{a=\"b\",le=\"300\"} 1\n",  "_bucket{a=\"b\",le=\"+Inf\"} 2\n",
        "_sum{a=\"b\"} 1000.5\n",           "_count{a=\"b\"} 2\n",
    };
    metrics_observe(metrics, "seconds", "a=\"b\"", 0.5);
    metrics_observe(metrics, "seconds", "a=\"b\"", 1000);
    metrics_write(metrics, "seconds", &out);
    for (size_t i = 0; i < COUNT(lines); i++) assert_non_null(strstr(out.bytes, lines[i]));
}

static void *add_to_every_series(UNUSED void *context) {
    for (int i = 0; i < SERIES; i++) {
        char labels[20];
        snprintf(labels, sizeof labels, "n=\"%d\"", i);
        metrics_add(metrics, "total", labels, 1);
    }
    return NULL;
}

static void test_threads_lose_no_count(UNUSED void **state) {
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, add_to_every_series, NULL), 0);
    }
    for (size_t i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    metrics_write(metrics, "total", &out);
    int whole = 0;
    for (const char *at = out.bytes; (at = strstr(at, "} 4\n")); at++) whole++;
    assert_int_equal(whole, SERIES);
}

#define METRICS_TEST(test) cmocka_unit_test_setup_teardown(test, open_metrics, close_metrics)

int main(void) {
    const struct CMUnitTest tests[] = {
        METRICS_TEST(test_a_counter_is_written_exactly_and_alone),
        METRICS_TEST(test_buckets_are_cumulative_and_include_their_bound),
        METRICS_TEST(test_threads_lose_no_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
