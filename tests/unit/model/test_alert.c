/* Runs on: sanitizers, disk. */
#include "../testing.h"
#include "base/macros.h"
#include "model/alert.h"

#define START_MS (1000 * DAY_MS)

/* Decides, and takes whatever is decided as delivered. */
static enum alert_action look(struct alert_state *state, const struct condition *condition,
                              int64_t after_ms) {
    enum alert_action action = alert_decide(state, condition, START_MS + after_ms);
    if (action != ALERT_NONE) alert_note_sent(state, condition, action, START_MS + after_ms);
    return action;
}

static void test_news_comes_at_once_and_then_at_most_hourly(UNUSED void **unused) {
    struct alert_state state = {0};
    struct condition letters = {.holds = true, .quiet_ms = HOUR_MS};
    for (int64_t minute = 0; minute < 500; minute++) {
        letters.occurrences++;
        assert_int_equal(look(&state, &letters, minute * MINUTE_MS),
                         minute % 60 == 0 ? ALERT_RAISE : ALERT_NONE);
    }
}

static void test_old_trouble_is_repeated_daily(UNUSED void **unused) {
    struct alert_state state = {0};
    struct condition letters = {.holds = true, .quiet_ms = HOUR_MS, .occurrences = 3};
    assert_int_equal(look(&state, &letters, 0), ALERT_RAISE);
    for (int64_t hour = 1; hour < 100; hour++) {
        assert_int_equal(look(&state, &letters, hour * HOUR_MS),
                         hour % 24 == 0 ? ALERT_REMIND : ALERT_NONE);
    }
}

static void test_trouble_must_outlast_the_timeout_unbroken(UNUSED void **unused) {
    struct alert_state state = {0};
    struct condition down = {.holds = true, .timeout_ms = 10};
    struct condition up = {.timeout_ms = 10};
    assert_int_equal(look(&state, &down, 0), ALERT_NONE);
    assert_int_equal(look(&state, &up, 9), ALERT_NONE);
    assert_int_equal(look(&state, &down, 10), ALERT_NONE);
    assert_int_equal(look(&state, &down, 19), ALERT_NONE);
    assert_int_equal(look(&state, &down, 20), ALERT_RAISE);
}

static void test_trouble_that_comes_and_goes_is_told_once_a_quiet_time(UNUSED void **unused) {
    struct alert_state state = {0};
    struct condition down = {.holds = true, .quiet_ms = HOUR_MS};
    struct condition up = {.quiet_ms = HOUR_MS};
    assert_int_equal(look(&state, &down, 0), ALERT_RAISE);
    assert_int_equal(look(&state, &up, 1), ALERT_CLEAR);
    assert_int_equal(look(&state, &down, 2), ALERT_NONE);
    assert_int_equal(look(&state, &up, 3), ALERT_NONE);
    assert_int_equal(look(&state, &down, HOUR_MS), ALERT_RAISE);
}

static void test_what_was_not_delivered_is_still_due(UNUSED void **unused) {
    struct alert_state state = {0};
    struct condition down = {.holds = true, .quiet_ms = HOUR_MS};
    struct condition up = {0};
    assert_int_equal(alert_decide(&state, &down, START_MS), ALERT_RAISE);
    assert_int_equal(look(&state, &down, 1), ALERT_RAISE);
    assert_int_equal(alert_decide(&state, &up, START_MS + 2), ALERT_CLEAR);
    assert_int_equal(look(&state, &up, 3), ALERT_CLEAR);
    assert_int_equal(look(&state, &up, 4), ALERT_NONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_news_comes_at_once_and_then_at_most_hourly),
        cmocka_unit_test(test_old_trouble_is_repeated_daily),
        cmocka_unit_test(test_trouble_must_outlast_the_timeout_unbroken),
        cmocka_unit_test(test_trouble_that_comes_and_goes_is_told_once_a_quiet_time),
        cmocka_unit_test(test_what_was_not_delivered_is_still_due),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
