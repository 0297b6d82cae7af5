/* The rules by which senders share a lane, on a simulated clock. */
/* Runs on: sanitizers, disk. */
#include "../testing.h"
#include "base/macros.h"
#include "model/fair_share.h"

#define TICK_MS 50
#define RUNNING_MAX 16

/* A sender who always has another job waiting, from a certain time on. */
struct source {
    struct sender sender;
    int64_t job_ms;
    int64_t from_ms;
    int64_t used_ms;
    int64_t first_start_ms;
};

struct simulation {
    int64_t width;
    bool has_spare_slots;
    struct source *sources;
    size_t source_count;

    int64_t now_ms;
    struct ledger ledger;
    struct running {
        struct source *source;
        int64_t age_ms;
    } jobs[RUNNING_MAX];
    size_t job_count;
    size_t most_jobs;
};

static struct source *choose(struct simulation *s, const struct lane_load *load) {
    struct source *best = NULL;
    for (struct source *next = s->sources; next < s->sources + s->source_count; next++) {
        if (s->now_ms < next->from_ms || fair_share_wait_ms(load, next->sender) != 0) continue;
        if (!best || ledger_compare(&s->ledger, next->sender, best->sender) < 0) best = next;
    }
    return best;
}

static void start_jobs(struct simulation *s) {
    struct sender running[RUNNING_MAX];
    struct lane_load load = {.width = s->width,
                             .free_slots = s->width - (int64_t)s->job_count,
                             .has_spare_slots = s->has_spare_slots,
                             .youngest_ms = INT64_MAX,
                             .running = running,
                             .running_count = s->job_count,
                             .ledger = &s->ledger};
    for (size_t i = 0; i < s->job_count; i++) {
        running[i] = s->jobs[i].source->sender;
        load.youngest_ms = SMALLER(load.youngest_ms, s->jobs[i].age_ms);
    }
    for (struct source *source; (source = choose(s, &load));) {
        fair_share_start(&load, source->sender);
        if (!source->first_start_ms) source->first_start_ms = s->now_ms;
        s->jobs[s->job_count++] = (struct running){source, 0};
        s->most_jobs = LARGER(s->most_jobs, s->job_count);
    }
}

static void run_for(struct simulation *s, int64_t ms) {
    for (s->now_ms = TICK_MS; s->now_ms <= ms; s->now_ms += TICK_MS) {
        start_jobs(s);
        for (size_t i = s->job_count; i-- > 0;) {
            struct running *job = &s->jobs[i];
            job->age_ms += TICK_MS;
            job->source->used_ms += TICK_MS;
            if (job->age_ms > QUICK_JOB_MS) ledger_charge(&s->ledger, job->source->sender, TICK_MS);
            if (job->age_ms >= job->source->job_ms) *job = s->jobs[--s->job_count];
        }
    }
}

#define SIMULATION(lane_width, spares, list) \
    { \
        .width = (lane_width), .has_spare_slots = (spares), .sources = (list), \
        .source_count = COUNT(list) \
    }

static void test_a_lone_sender_gets_every_slot_and_no_spare(UNUSED void **state) {
    struct source sources[] = {{.sender = {1, 0}, .job_ms = 5000}};
    struct simulation s = SIMULATION(4, true, sources);
    run_for(&s, MINUTE_MS);
    assert_int_equal(s.most_jobs, 4);
    assert_int_equal(sources[0].used_ms, 4 * MINUTE_MS);
}

static void test_senders_of_quick_jobs_take_turns_without_a_spare(UNUSED void **state) {
    struct source sources[] = {{.sender = {1, 0}, .job_ms = 100},
                               {.sender = {2, 0}, .job_ms = 100}};
    struct simulation s = SIMULATION(1, true, sources);
    run_for(&s, 600);
    assert_int_equal(s.most_jobs, 1);
    assert_int_equal(sources[0].used_ms, 300);
    assert_int_equal(sources[1].used_ms, 300);
}

static void test_time_is_shared_and_not_jobs(UNUSED void **state) {
    struct source sources[] = {{.sender = {1, 5}, .job_ms = 10000},
                               {.sender = {1, 0}, .job_ms = 250},
                               {.sender = {2, 0}, .job_ms = 1000}};
    struct simulation s = SIMULATION(2, false, sources);
    run_for(&s, 15 * MINUTE_MS);
    for (size_t i = 0; i < COUNT(sources); i++)
        assert_in_range(sources[i].used_ms, 9 * MINUTE_MS, 11 * MINUTE_MS);
}

static void test_having_had_the_lane_alone_costs_nothing(UNUSED void **state) {
    struct source sources[] = {{.sender = {1, 0}, .job_ms = 500},
                               {.sender = {2, 0}, .job_ms = 500, .from_ms = 10 * MINUTE_MS}};
    struct simulation s = SIMULATION(1, false, sources);
    run_for(&s, 11 * MINUTE_MS);
    assert_in_range(sources[1].used_ms, 29 * SECOND_MS, 31 * SECOND_MS);
}

static void test_an_accounts_links_divide_one_share(UNUSED void **state) {
    struct source sources[] = {{.sender = {2, 0}, .job_ms = 500},
                               {.sender = {1, 1}, .job_ms = 500},
                               {.sender = {1, 2}, .job_ms = 2000},
                               {.sender = {1, 3}, .job_ms = 4000}};
    struct simulation s = SIMULATION(1, false, sources);
    run_for(&s, 12 * MINUTE_MS);
    assert_in_range(sources[0].used_ms, 350 * SECOND_MS, 370 * SECOND_MS);
    for (size_t i = 1; i < COUNT(sources); i++)
        assert_in_range(sources[i].used_ms, 110 * SECOND_MS, 130 * SECOND_MS);
}

static void test_one_account_never_keeps_a_newcomer_waiting(UNUSED void **state) {
    uint64_t seed = 13;
    for (int round = 0; round < 200; round++) {
        struct source sources[6];
        for (size_t i = 0; i < COUNT(sources); i++) {
            sources[i] = (struct source){
                .sender = {i ? 1 : 2, i ? (int64_t)i - 1 : 0},
                .job_ms = (int64_t)(1 + random_below(&seed, 1000)) * TICK_MS,
                .from_ms = (int64_t)(1 + random_below(&seed, 1000)) * TICK_MS,
            };
        }
        struct simulation s = SIMULATION(1 + (int64_t)random_below(&seed, 4), true, sources);
        run_for(&s, MINUTE_MS);
        CHECK(sources[0].first_start_ms > 0 &&
                  sources[0].first_start_ms - sources[0].from_ms <= 2 * QUICK_JOB_MS,
              "round %d", round);
        CHECK((int64_t)s.most_jobs <= s.width + SPARE_SLOTS, "round %d", round);
    }
}

static void test_a_full_ledger_forgets_the_smallest_amount(UNUSED void **state) {
    struct ledger ledger = {0};
    ledger_charge(&ledger, (struct sender){1, 0}, 5000);
    for (int64_t key = 2; key < 5 * LEDGER_ENTRIES; key++)
        ledger_charge(&ledger, (struct sender){key, 0}, key);
    assert_int_equal(ledger_compare(&ledger, (struct sender){1, 0}, (struct sender){2, 0}), 5000);
}

static void test_background_work_leaves_a_slot_free_unless_there_is_only_one(UNUSED void **state) {
    assert_true(fair_share_takes_background(&(struct lane_load){.width = 1, .free_slots = 1}));
    assert_false(fair_share_takes_background(&(struct lane_load){.width = 1, .free_slots = 0}));
    assert_true(fair_share_takes_background(&(struct lane_load){.width = 4, .free_slots = 2}));
    assert_false(fair_share_takes_background(&(struct lane_load){.width = 4, .free_slots = 1}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_lone_sender_gets_every_slot_and_no_spare),
        cmocka_unit_test(test_senders_of_quick_jobs_take_turns_without_a_spare),
        cmocka_unit_test(test_time_is_shared_and_not_jobs),
        cmocka_unit_test(test_having_had_the_lane_alone_costs_nothing),
        cmocka_unit_test(test_an_accounts_links_divide_one_share),
        cmocka_unit_test(test_one_account_never_keeps_a_newcomer_waiting),
        cmocka_unit_test(test_a_full_ledger_forgets_the_smallest_amount),
        cmocka_unit_test(test_background_work_leaves_a_slot_free_unless_there_is_only_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
