/* The thread pool's order, batches and fairness among clients. */
/* Runs on: sanitizers, disk. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

#include "../testing.h"
#include "base/pool.h"

#define CHORES 200

struct maintenance_run {
    struct task task;
    pthread_t ran_on;
    void *thread_state;
    size_t batch_size;
    int finished_as; /* counts from 1 */
};

static uv_loop_t loop;
static struct pool *pool;
static struct maintenance_run chores[CHORES];
static int finished;
static pthread_t loop_thread;

static struct maintenance_run *chore_of(struct task *task) {
    return CONTAINER_OF(task, struct maintenance_run, task);
}

static void run(struct task *task, void *thread_state) {
    chore_of(task)->ran_on = pthread_self();
    chore_of(task)->thread_state = thread_state;
}

static void on_done(struct task *task) {
    assert_true(pthread_equal(pthread_self(), loop_thread));
    assert_false(pthread_equal(chore_of(task)->ran_on, loop_thread));
    chore_of(task)->finished_as = ++finished;
}

/* uv_run returns only because an idle pool does not keep the loop alive. */
static void work_off(struct pool_config config, size_t count, struct task task) {
    finished = 0;
    loop_thread = pthread_self();
    config.name = "test";
    assert_int_equal(uv_loop_init(&loop), 0);
    pool = pool_open(&loop, &config);
    for (size_t i = 0; i < count; i++) {
        chores[i] = (struct maintenance_run){.task = task};
        pool_submit(pool, &chores[i].task);
    }
    assert_int_equal(pool_unfinished(pool), count);
    uv_run(&loop, UV_RUN_DEFAULT);
    assert_int_equal(pool_unfinished(pool), 0);
    pool_close(pool);
    uv_run(&loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&loop), 0);
}

static void test_one_thread_keeps_the_order(UNUSED void **state) {
    work_off((struct pool_config){.threads = 1}, CHORES,
             (struct task){.run = run, .done = on_done});
    for (int i = 0; i < CHORES; i++) assert_int_equal(chores[i].finished_as, i + 1);
}

static pthread_barrier_t meeting;

static void run_together(struct task *task, void *thread_state) {
    pthread_barrier_wait(&meeting);
    run(task, thread_state);
}

static void test_threads_run_at_once_each_with_its_state(UNUSED void **state) {
    int states[2];
    pthread_barrier_init(&meeting, NULL, 2);
    work_off((struct pool_config){.threads = 2, .thread_states = (void *[]){states, states + 1}}, 2,
             (struct task){.run = run_together, .done = on_done});
    pthread_barrier_destroy(&meeting);
    assert_true(chores[0].thread_state && chores[1].thread_state);
    assert_ptr_not_equal(chores[0].thread_state, chores[1].thread_state);
}

static struct task *run_batch(struct task *first, void *thread_state) {
    size_t size = 0;
    for (struct task *task = first; task; task = task->next) {
        run(task, thread_state);
        chore_of(task)->batch_size = ++size;
    }
    return NULL;
}

static void test_a_task_that_runs_alone_is_in_no_batch(UNUSED void **state) {
    work_off((struct pool_config){.threads = 1, .run_batch = run_batch, .batch_max = 7}, CHORES,
             (struct task){.done = on_done, .runs_alone = true});
    for (int i = 0; i < CHORES; i++) assert_int_equal(chores[i].batch_size, 1);
}

static void test_batches_are_bounded_and_in_order(UNUSED void **state) {
    work_off((struct pool_config){.threads = 1, .run_batch = run_batch, .batch_max = 7}, CHORES,
             (struct task){.done = on_done});
    for (int i = 0; i < CHORES; i++) {
        assert_in_range(chores[i].batch_size, 1, 7);
        assert_int_equal(chores[i].finished_as, i + 1);
    }
}

static struct task *run_only_two(struct task *first, void *thread_state) {
    struct task *not_run = first->next ? first->next->next : NULL;
    if (not_run) first->next->next = NULL;
    run_batch(first, thread_state);
    return not_run;
}

static void test_what_a_batch_leaves_keeps_its_place(UNUSED void **state) {
    work_off((struct pool_config){.threads = 1, .run_batch = run_only_two, .batch_max = 7}, CHORES,
             (struct task){.done = on_done});
    for (int i = 0; i < CHORES; i++) {
        assert_in_range(chores[i].batch_size, 1, 2);
        assert_int_equal(chores[i].finished_as, i + 1);
    }
}

/* Client 0 has three tasks that end only once client 7 has had a thread. */
static atomic_bool has_other_party_run;

static void run_other_party(struct task *task, void *thread_state) {
    run(task, thread_state);
    has_other_party_run = true;
}

static void run_until_other_party(struct task *task, void *thread_state) {
    if (task != &chores[0].task) {
        while (!has_other_party_run) sched_yield();
    }
    run(task, thread_state);
}

static void on_done_add_other_party(struct task *task) {
    on_done(task);
    if (task != &chores[0].task) return;
    chores[CHORES - 1] =
        (struct maintenance_run){.task = {.run = run_other_party, .done = on_done}};
    pool_submit_for(pool, &chores[CHORES - 1].task, 7);
    assert_int_equal(pool_unfinished_for(pool, 0), 3);
    assert_int_equal(pool_unfinished_for(pool, 7), 1);
}

static void test_no_client_takes_every_thread(UNUSED void **state) {
    alarm(60); /* ends the test if client 7 never gets a thread */
    work_off((struct pool_config){.threads = 2, .keeps_a_thread = true}, 4,
             (struct task){.run = run_until_other_party, .done = on_done_add_other_party});
    alarm(0);
    assert_int_equal(finished, 5);
}

static void on_done_submit_again(struct task *task) {
    if (++finished < CHORES) pool_submit(pool, task);
}

static void test_a_task_can_be_submitted_again_when_done(UNUSED void **state) {
    work_off((struct pool_config){.threads = 3}, 1,
             (struct task){.run = run, .done = on_done_submit_again});
    assert_int_equal(finished, CHORES);
}

static atomic_int ran;

static void run_counting(struct task *task, void *thread_state) {
    run(task, thread_state);
    ran++;
}

/* While the loop handles one result, at most one more may be waiting for it. */
static void on_done_with_a_latecomer(struct task *task) {
    on_done(task);
    assert_in_range(ran, finished, finished + 1);
    if (finished > 1) return;
    chores[CHORES - 1] = (struct maintenance_run){.task = {.run = run_counting, .done = on_done}};
    pool_submit_for(pool, &chores[CHORES - 1].task, 7);
}

static void test_threads_wait_for_the_loop_and_clients_alternate(UNUSED void **state) {
    work_off((struct pool_config){.threads = 1, .finished_max = 1}, CHORES - 1,
             (struct task){.run = run_counting, .done = on_done_with_a_latecomer});
    assert_in_range(chores[CHORES - 1].finished_as, 2, 3);
}

static int niceness_seen;
static int policy_seen;

static void run_noting_priority(struct task *task, void *thread_state) {
    run(task, thread_state);
    niceness_seen = getpriority(PRIO_PROCESS, 0);
    policy_seen = sched_getscheduler(0);
}

static void test_a_nice_pool_gives_way_and_the_loop_does_not(UNUSED void **state) {
    int niceness = getpriority(PRIO_PROCESS, 0);
    int policy = sched_getscheduler(0);
    work_off((struct pool_config){.threads = 1, .niceness = 3}, 1,
             (struct task){.run = run_noting_priority, .done = on_done});
    assert_int_equal(niceness_seen, SMALLER(niceness + 3, 19));
    assert_int_equal(policy_seen, policy == SCHED_OTHER ? SCHED_BATCH : policy);
    assert_int_equal(getpriority(PRIO_PROCESS, 0), niceness);
    assert_int_equal(sched_getscheduler(0), policy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_one_thread_keeps_the_order),
        cmocka_unit_test(test_threads_run_at_once_each_with_its_state),
        cmocka_unit_test(test_batches_are_bounded_and_in_order),
        cmocka_unit_test(test_a_task_that_runs_alone_is_in_no_batch),
        cmocka_unit_test(test_what_a_batch_leaves_keeps_its_place),
        cmocka_unit_test(test_no_client_takes_every_thread),
        cmocka_unit_test(test_a_task_can_be_submitted_again_when_done),
        cmocka_unit_test(test_threads_wait_for_the_loop_and_clients_alternate),
        cmocka_unit_test(test_a_nice_pool_gives_way_and_the_loop_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
