/* Which snapshots stay, over seeded years of runs. */
/* Runs on: sanitizers, disk. */
#include "../testing.h"
#include "model/retention.h"
#include "model/settings/settings.h"

#define START_MS 1900000000000LL
#define MOST 400

static const struct retention usual = {2 * DAY_MS, 14, 8, 12};

struct backup {
    int64_t times_ms[MOST];
    size_t count;
};

/* Takes a snapshot and prunes. Returns how many were removed. */
static size_t run_at(struct backup *b, int64_t time_ms) {
    bool keeps[MOST];
    assert_true(b->count < MOST);
    b->times_ms[b->count++] = time_ms;
    size_t before = b->count;
    retention_choose(&usual, b->times_ms, before, keeps);
    assert_true(keeps[before - 1]);
    b->count = 0;
    for (size_t i = 0; i < before; i++) {
        if (keeps[i]) b->times_ms[b->count++] = b->times_ms[i];
    }
    return before - b->count;
}

static bool has_one_between(const struct backup *b, int64_t from_ms, int64_t until_ms) {
    for (size_t i = 0; i < b->count; i++) {
        if (b->times_ms[i] >= from_ms && b->times_ms[i] < until_ms) return true;
    }
    return false;
}

/* Runs for two years, at least once a day. Returns the last time. */
static int64_t run_for_years(struct backup *b, uint64_t *seed) {
    int64_t now_ms = START_MS;
    while (now_ms < START_MS + 730 * DAY_MS) {
        now_ms += (1 + (int64_t)random_below(seed, 20 * 60)) * MINUTE_MS;
        run_at(b, now_ms);
    }
    return now_ms;
}

static void test_days_weeks_and_months_are_covered(UNUSED void **state) {
    for (uint64_t round = 0, seed = 1; round < 10; round++) {
        struct backup b = {0};
        int64_t now_ms = run_for_years(&b, &seed);
        int64_t today_ms = now_ms - now_ms % DAY_MS;
        for (int day = 0; day < 14; day++) {
            CHECK(has_one_between(&b, today_ms - day * DAY_MS, today_ms - (day - 1) * DAY_MS),
                  "day %d", day);
        }
        for (int day = 8; day < 330; day++) {
            int64_t from_ms = today_ms - day * DAY_MS;
            CHECK(has_one_between(&b, from_ms, from_ms + (day < 49 ? 8 : 32) * DAY_MS), "%d", day);
        }
        assert_false(has_one_between(&b, 0, now_ms - 366 * DAY_MS));
        size_t old = 0;
        for (size_t i = 0; i < b.count; i++) old += now_ms - b.times_ms[i] >= usual.recent_ms;
        assert_in_range(old, 25, 14 + 8 + 12);
    }
}

static void test_a_wrong_clock_removes_nothing(UNUSED void **state) {
    for (uint64_t round = 0, seed = 2; round < 20; round++) {
        struct backup b = {0};
        int64_t now_ms = run_for_years(&b, &seed);
        int64_t error_ms = (9 + (int64_t)random_below(&seed, 9000)) * DAY_MS * (round % 2 ? 1 : -1);
        for (int hour = 0; hour < 48; hour++) {
            CHECK(run_at(&b, now_ms + error_ms + hour * 60 * MINUTE_MS) == 0, "round %d",
                  (int)round);
        }
        assert_int_equal(run_at(&b, now_ms), 0);
    }
}

static void test_rare_runs_are_pruned_too(UNUSED void **state) {
    struct backup b = {0};
    for (int month = 0; month < 60; month++) run_at(&b, START_MS + month * 31 * DAY_MS);
    assert_int_equal(b.count, 14 + 1); /* the last is still in doubt */
}

static void test_the_setting_is_read_or_refused(UNUSED void **state) {
    static const char *const wrong[] = {
        "",           "7",         "2d,14,8",     "2d,14,8,12,1", "2d,,8,12",
        "2d,-1,8,12", "2,14,8,12", "2d,14d,8,12", "none",         "2d,14,8,10001"};
    struct settings s;
    struct err e;
    settings_open(&s);
    assert_memory_equal(&s.backup_keep, &usual, sizeof usual);
    for (size_t i = 0; i < COUNT(wrong); i++) {
        CHECK(!settings_set(&s, "backup_keep", wrong[i], &e), "%s", wrong[i]);
    }
    for (uint64_t round = 0, seed = 3; round < 1000; round++) {
        size_t n[4];
        for (size_t i = 0; i < COUNT(n); i++) n[i] = random_below(&seed, RETENTION_COUNT_MAX + 1);
        const char *text = arena_printf(&s.arena, "%zum, %zu ,%zu,%zu", n[0], n[1], n[2], n[3]);
        struct retention expected = {(int64_t)n[0] * MINUTE_MS, (int64_t)n[1], (int64_t)n[2],
                                     (int64_t)n[3]};
        CHECK(settings_set(&s, "backup_keep", text, &e), "%s", text);
        assert_memory_equal(&s.backup_keep, &expected, sizeof expected);
    }
    settings_close(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_days_weeks_and_months_are_covered),
        cmocka_unit_test(test_a_wrong_clock_removes_nothing),
        cmocka_unit_test(test_rare_runs_are_pruned_too),
        cmocka_unit_test(test_the_setting_is_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
