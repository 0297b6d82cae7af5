/* Which engines there are while the signatures change, and where memory is short. */
/* Runs on: release, sanitizers, disk. */
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "verdicts.h"

#define WRITE_RULE "echo Test.New:0:*:6c617465722d6d61726b6572 >"
#define MARKED "a later-marker in some text"

static int count_engines(void) {
    char line[200] = "";
    FILE *list = fopen(arena_printf(&rig.arena, "/proc/self/task/%d/children", getpid()), "re");
    if (!list) SKIP_BECAUSE("the kernel does not list a process's children");
    int count = 0;
    for (const char *at = fgets(line, sizeof line, list); at && *at; at++) count += *at == ' ';
    fclose(list);
    return count;
}

static int most_engines_during_a_reload(void) {
    rig_open_scanner();
    rig_shell(WRITE_RULE "signatures/new.ndb");
    struct rig_scan *begun = rig_begin_scan(rig_text(MARKED));
    int most = 0;
    AWAIT((most = LARGER(most, count_engines())) >= 0 && begun->place);
    assert_infected(&begun->scan, "Test.New");
    AWAIT(count_engines() == 1);
    return most;
}

static void test_the_old_engine_stays_until_the_new_one_is_proven(UNUSED void **state) {
    assert_int_equal(most_engines_during_a_reload(), 2);
}

static void test_a_scanner_that_may_idle_never_has_two_engines(UNUSED void **state) {
    rig.scanner_config.idle_ms = HOUR_MS;
    assert_int_equal(most_engines_during_a_reload(), 1);
}

static void test_a_machine_with_room_for_one_engine_never_has_two(UNUSED void **state) {
    rig_shell("yes '# a long comment that takes up room' | head -n 30000 >signatures/long.ndb");
    rig.scanner_config.memory_bytes = 260 * MIB;
    assert_int_equal(most_engines_during_a_reload(), 1);
}

static void test_an_idle_scanner_exits_and_a_scan_starts_it(UNUSED void **state) {
    rig.scanner_config.idle_ms = 1;
    const struct scanner_health *health = rig_open_scanner();
    AWAIT(health->activity == SCANNER_IDLE && count_engines() == 0);
    assert_int_equal(health->worker.state, WORKER_READY);
    assert_clean(rig_scan(rig_text("harmless")));
    AWAIT(count_engines() == 0);
}

static void test_a_scan_that_waits_for_a_reload_can_be_cancelled(UNUSED void **state) {
    const struct scanner_health *health = rig_open_scanner();
    rig_shell(WRITE_RULE "signatures/new.ndb");
    struct rig_scan *begun = rig_begin_scan(rig_text(MARKED));
    AWAIT(health->activity == SCANNER_LOADING);
    scanner_cancel(rig.scanner, &begun->scan);
    assert_failure(&rig_await_scan(begun)->failure, FAILURE_ENVIRONMENT, REASON_NONE);
    rig_shell("test -z \"$(ls -A tmp)\"");
}

/* The stand-in changes the files once, after the server has decided to load them. */
static void test_an_engine_whose_files_changed_under_it_never_serves(UNUSED void **state) {
    const char *script = rig_text(
        arena_printf(&rig.arena,
                     "#!/bin/sh\nd='%s'\nif test -f $d/once; then exec '%s' \"$@\"; fi\n"
                     ": >$d/once; " WRITE_RULE "$d/signatures/new.ndb; exec '%s' $1 $2 $3\n",
                     rig.data, rig.scanner_config.program, rig.scanner_config.program));
    rig_shell("chmod +x %s", script);
    rig.scanner_config.program = rig_path(script);
    assert_string_equal(rig_open_scanner()->signatures, "baseline 1, custom (3 signatures)");
}

static void test_official_signatures_that_cannot_fit_are_not_tried(UNUSED void **state) {
    rig_shell("touch signatures/main.cvd signatures/daily.cld");
    rig.scanner_config.memory_bytes = GIB;
    const struct scanner_health *health = rig_open_scanner();
    assert_int_equal(health->worker.state, WORKER_DOWN);
    assert_contains(health->worker.problem, "about 1.5 GiB of memory");
    assert_contains(health->worker.problem, "signature_dirs=none");
    assert_int_equal(count_engines(), 0);
}

static void test_an_update_that_cannot_fit_leaves_the_old_engine(UNUSED void **state) {
    rig.scanner_config.memory_bytes = GIB;
    rig.scanner_config.idle_ms = HOUR_MS;
    const struct scanner_health *health = rig_open_scanner();
    pid_t old = rig_parent();
    rig_shell("truncate -s 1G signatures/huge.hdb");
    assert_clean(rig_scan(rig_text("harmless")));
    assert_contains(health->update_problem, "do not fit");
    assert_int_equal(rig_parent(), old);
}

static void test_a_load_that_runs_out_of_memory_says_so(UNUSED void **state) {
#ifdef WITH_SANITIZERS
    SKIP_BECAUSE("needs the release build, since sanitizers cannot start under a memory limit");
#endif
    const char *script = rig_text(arena_printf(
        &rig.arena, "#!/bin/sh\nulimit -d 16000; exec '%s' \"$@\"\n", rig.scanner_config.program));
    rig_shell("chmod +x %s; seq 500000 | awk '{printf \"%%032d:%%d:Test.%%d\\n\", $1, $1, $1}'"
              " >signatures/many.hdb",
              script);
    rig.scanner_config.program = rig_path(script);
    assert_contains(rig_open_scanner()->worker.problem, "do not fit in its memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_the_old_engine_stays_until_the_new_one_is_proven),
        RIG_TEST(test_a_scanner_that_may_idle_never_has_two_engines),
        RIG_TEST(test_a_machine_with_room_for_one_engine_never_has_two),
        RIG_TEST(test_an_idle_scanner_exits_and_a_scan_starts_it),
        RIG_TEST(test_a_scan_that_waits_for_a_reload_can_be_cancelled),
        RIG_TEST(test_an_engine_whose_files_changed_under_it_never_serves),
        RIG_TEST(test_official_signatures_that_cannot_fit_are_not_tried),
        RIG_TEST(test_an_update_that_cannot_fit_leaves_the_old_engine),
        RIG_TEST(test_a_load_that_runs_out_of_memory_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
