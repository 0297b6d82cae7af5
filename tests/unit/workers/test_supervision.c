/* Whatever a worker's processes do, each job ends once, with the right class of failure. */
/* Runs on: release, sanitizers, disk. */
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "sandbox/scan_wire.h"
#include "verdicts.h"

static const struct worker_health *start_puppet(int64_t timeout_ms) {
    rig.scanner_config.program = rig_program("programs/puppet");
    rig.scanner_config.timeout_ms = timeout_ms;
    return &rig_open_scanner()->worker;
}

static void assert_still_works(void) {
    assert_unscannable(rig_scan(rig_text("nothing")), "done");
}

static void assert_excused(struct rig_scan *begun) {
    assert_failure(&rig_await_scan(begun)->failure, FAILURE_ENVIRONMENT, REASON_NONE);
}

static void assert_crashed(const struct scan *scan) {
    assert_failure(&scan->failure, FAILURE_TRANSIENT, REASON_WORKER_CRASHED);
    assert_false(scan->infected);
}

static struct rig_scan *begin_hanging(pid_t *child) {
    struct rig_scan *begun = rig_begin_scan(rig_text("hang"));
    AWAIT((*child = rig_child()) != 0);
    return begun;
}

static void test_a_killed_parent_takes_its_children_and_is_restarted(void **state) {
    (void)state;
    const struct worker_health *health = start_puppet(MINUTE_MS);
    pid_t child;
    struct rig_scan *begun = begin_hanging(&child);
    rig_signal(rig_parent(), SIGKILL);
    assert_excused(begun);
    AWAIT(!rig_is_running(child));
    AWAIT(rig.changes == 3);
    assert_int_equal(health->state, WORKER_READY);
    assert_still_works();
}

static void test_a_parent_that_hangs_is_replaced(void **state) {
    (void)state;
    start_puppet(SECOND_MS);
    pid_t parent = rig_parent();
    rig_signal(parent, SIGSTOP);
    assert_excused(rig_begin_scan(rig_text("nothing")));
    assert_false(rig_is_running(parent));
    AWAIT(rig.changes == 3);
    assert_still_works();
}

static void test_a_child_that_hangs_times_out(void **state) {
    (void)state;
    start_puppet(100);
    assert_failure(&rig_scan(rig_text("hang"))->failure, FAILURE_TRANSIENT, REASON_TIMEOUT);
    assert_int_equal(rig_child(), 0);
    assert_int_equal(rig.changes, 1);
}

static void test_a_child_that_dies_costs_only_its_own_file(void **state) {
    (void)state;
    start_puppet(MINUTE_MS);
    pid_t child;
    struct rig_scan *begun = begin_hanging(&child);
#ifndef WITH_SANITIZERS /* which would print a report */
    assert_crashed(rig_scan(rig_text("abort")));
#endif
    assert_crashed(rig_scan(rig_text("exit 3")));
    assert_int_equal(begun->place, 0);
    rig_signal(child, SIGKILL);
    assert_crashed(rig_await_scan(begun));
    assert_still_works();
    assert_int_equal(rig.changes, 1);
}

static const struct scan *scan_answering(struct scan_answer answer, size_t size) {
    char order[4 + sizeof answer + 1] = "say ";
    memcpy(order + 4, &answer, sizeof answer);
    return rig_scan(rig_write("order", order, 4 + size));
}

static void test_no_garbage_passes_for_a_verdict(void **state) {
    (void)state;
    start_puppet(MINUTE_MS);
    struct scan_answer clean = {.outcome = SCAN_CLEAN};
    assert_clean(scan_answering(clean, sizeof clean));
    assert_crashed(scan_answering(clean, sizeof clean - 1));
    assert_crashed(scan_answering(clean, sizeof clean + 1));
    assert_crashed(rig_scan(rig_text("exit 0")));
    assert_crashed(rig_scan(rig_text("flood")));

    struct scan_answer answers[] = {
        {.outcome = SCAN_INFECTED, .text = ""},
        {.outcome = 0, .text = ""},
        {.outcome = 99, .text = ""},
        {.outcome = SCAN_CLEAN, .text = "but"},
        {.outcome = SCAN_INFECTED, .text = ""},
        {.outcome = SCAN_INFECTED, .text = "a\nb"},
        {.outcome = SCAN_UNSCANNABLE, .text = "\xff"},
    };
    memset(answers[0].text, 'x', sizeof answers[0].text);
    for (size_t i = 0; i < COUNT(answers); i++) {
        assert_crashed(scan_answering(answers[i], sizeof clean));
    }
    assert_still_works();
}

static void test_a_scan_can_be_cancelled_at_any_stage(void **state) {
    (void)state;
    start_puppet(MINUTE_MS);
    for (int steps = 0; steps < 8; steps++) {
        struct rig_scan *begun = rig_begin_scan(rig_text("hang"));
        for (int i = 0; i < steps; i++) rig_step(uv_hrtime(), "a step");
        scanner_cancel(rig.scanner, &begun->scan);
        assert_int_equal(begun->place, 0);
        assert_excused(begun);
        assert_int_equal(rig_child(), 0);
    }
    rig_shell("test -z \"$(ls -A tmp)\"");
}

static void test_closing_ends_every_scan_and_process(void **state) {
    (void)state;
    start_puppet(MINUTE_MS);
    pid_t parent = rig_parent();
    pid_t child;
    struct rig_scan *running = begin_hanging(&child);
    struct rig_scan *fresh = rig_begin_scan(rig_text("hang"));
    scanner_close(rig.scanner);
    rig.scanner = NULL;
    assert_excused(running);
    assert_excused(fresh);
    AWAIT(!rig_is_running(parent) && !rig_is_running(child));
    assert_int_equal(rig.changes, 1);
}

static void test_workers_can_be_closed_before_they_are_ready(void **state) {
    (void)state;
    for (int steps = 0; steps < 4; steps++) {
        rig.scanner = scanner_open(&rig.loop, &rig.scanner_config);
        rig.renderer = renderer_open(&rig.loop, &rig.renderer_config);
        struct rig_scan *scan = rig_begin_scan(rig_text("early"));
        struct rig_render *render = rig_begin_render(rig_text("early"));
        for (int i = 0; i < steps; i++) rig_step(uv_hrtime(), "a step");
        scanner_close(rig.scanner);
        renderer_close(rig.renderer);
        rig.scanner = NULL;
        rig.renderer = NULL;
        assert_excused(scan);
        assert_failure(&rig_await_render(render)->failure, FAILURE_ENVIRONMENT, REASON_NONE);
        AWAIT(rig_parent() == 0);
    }
}

static void test_more_jobs_than_the_socket_holds_all_end(void **state) {
    (void)state;
    struct rig_render *renders[400];
    rig.renderer_config.program = rig_program("programs/puppet");
    rig.renderer_config.memory_bytes = 1024 * GIB;
    rig_open_renderer();
    const char *order = rig_text("nothing");
    rig_signal(rig_parent(), SIGSTOP);
    for (size_t i = 0; i < COUNT(renders); i++) renders[i] = rig_begin_render(order);
    rig_step(uv_hrtime(), "the socket fills");
    rig_signal(rig_parent(), SIGCONT);
    for (size_t i = 0; i < COUNT(renders); i++) {
        assert_string_equal(rig_await_render(renders[i])->failure.detail, "done");
    }
}

static void test_a_program_that_is_missing_or_no_worker_is_named(void **state) {
    (void)state;
    rig.renderer_config.program = rig_path("worker");
    const struct worker_health *health = rig_open_renderer();
    assert_int_equal(health->state, WORKER_DOWN);
    assert_contains(health->problem, rig_path("worker"));

    rig_shell("printf '#!/bin/sh\\nexit 7\\n' >new; chmod +x new; mv new worker");
    AWAIT(strstr(health->problem, "status 7"));
    rig_shell(
        "printf '#!/bin/sh\\necho hello >&3; read line <&3\\n' >new; chmod +x new; mv new worker");
    AWAIT(strstr(health->problem, "another version"));
    assert_failure(&rig_render(rig_text("x"))->failure, FAILURE_ENVIRONMENT, REASON_NONE);
}

static void test_a_parent_stands_apart_from_the_server(void **state) {
    (void)state;
    rig_open_renderer();
    pid_t parent = rig_parent();
    assert_int_equal(getpgid(parent), parent);
    assert_int_equal(getsid(parent), getsid(0)); /* or its niceness would not count */
    assert_int_equal(getpriority(PRIO_PROCESS, (id_t)parent),
                     SMALLER(getpriority(PRIO_PROCESS, 0) + 10, 19));
    rig_shell("cd /proc/%d; grep -q '^Seccomp:.2' status; grep -q '^NoNewPrivs:.1' status;"
              "grep -q '^Max core file size  *[01]  *[01] ' limits",
              parent);
}

static void test_the_real_workers_misbehave_on_request_in_test_builds_only(void **state) {
    (void)state;
    rig.scanner_config.timeout_ms = rig.renderer_config.timeout_ms = 2 * SECOND_MS;
    rig_open_scanner();
    rig_open_renderer();
    const struct {
        const char *how;
        enum failure_class class;
        enum reason reason;
    } faults[] = {
        {"crash", FAILURE_TRANSIENT, REASON_WORKER_CRASHED},
        {"hang", FAILURE_TRANSIENT, REASON_TIMEOUT},
        {"garbage", FAILURE_TRANSIENT, REASON_WORKER_CRASHED},
        {"violate", FAILURE_SECURITY_SUSPICIOUS, REASON_WORKER_CRASHED},
    };
    for (size_t i = 0; i < COUNT(faults); i++) {
        const char *scan_file = rig_text(arena_printf(&rig.arena, "FAULT:scan:%s", faults[i].how));
        const char *render_file =
            rig_text(arena_printf(&rig.arena, "FAULT:render:%s", faults[i].how));
        assert_clean(rig_scan(render_file));
        struct rig_scan *begun = rig_begin_scan(scan_file);
        const struct render *render = rig_render(render_file);
#ifdef WITH_FAILPOINTS
        assert_failure(&rig_await_scan(begun)->failure, faults[i].class, faults[i].reason);
        assert_failure(&render->failure, faults[i].class, faults[i].reason);
#else
        assert_clean(rig_await_scan(begun));
        assert_failure(&render->failure, FAILURE_PERMANENT, REASON_UNSUPPORTED_FORMAT);
#endif
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_a_killed_parent_takes_its_children_and_is_restarted),
        RIG_TEST(test_a_parent_that_hangs_is_replaced),
        RIG_TEST(test_a_child_that_hangs_times_out),
        RIG_TEST(test_a_child_that_dies_costs_only_its_own_file),
        RIG_TEST(test_no_garbage_passes_for_a_verdict),
        RIG_TEST(test_a_scan_can_be_cancelled_at_any_stage),
        RIG_TEST(test_closing_ends_every_scan_and_process),
        RIG_TEST(test_workers_can_be_closed_before_they_are_ready),
        RIG_TEST(test_more_jobs_than_the_socket_holds_all_end),
        RIG_TEST(test_a_program_that_is_missing_or_no_worker_is_named),
        RIG_TEST(test_a_parent_stands_apart_from_the_server),
        RIG_TEST(test_the_real_workers_misbehave_on_request_in_test_builds_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
