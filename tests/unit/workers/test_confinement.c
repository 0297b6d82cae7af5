/* What code that has taken over a child can do, tried from inside each worker's confinement. */
/* Runs on: release, sanitizers, disk. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "verdicts.h"

enum worker { SCANNER, RENDERER, FFMPEG };

static void install_puppets(void) {
#ifdef WITH_SANITIZERS
    SKIP_BECAUSE("needs the release build, since sanitizers get a wider filter");
#endif
    rig_shell("echo secret >sleetgarden.db; chmod 600 sleetgarden.db");
    rig.scanner_config.program = rig.renderer_config.program = rig_program("programs/puppet");
    char *puppet = realpath(rig.renderer_config.program, NULL);
    rig_shell("mkdir bin; ln -s '%s' bin/ffmpeg", puppet);
    free(puppet);
    setenv("PATH", arena_printf(&rig.arena, "%s:%s", rig_path("bin"), getenv("PATH")), true);
}

static const struct worker_health *start_puppets(void) {
    install_puppets();
    rig_open_scanner();
    return rig_open_renderer();
}

/* "done", "refused" or "killed". */
static const char *attempt(enum worker worker, const char *verb, const char *argument) {
    const char *prefix = worker == FFMPEG ? "video " : "";
    const char *order = rig_text(arena_printf(&rig.arena, "%s%s %s", prefix, verb, argument));
    const struct failure *failure =
        worker == SCANNER ? &rig_scan(order)->failure : &rig_render(order)->failure;
    if (text_ends_with(failure->detail, "done")) return "done";
    if (text_ends_with(failure->detail, "refused")) return "refused";
    assert_failure(failure, FAILURE_SECURITY_SUSPICIOUS, REASON_WORKER_CRASHED);
    return "killed";
}

static void assert_data_untouched(void) {
    rig_shell("test $(cat sleetgarden.db) = secret; test $(stat -c %%a sleetgarden.db) = 600;"
              "test $(stat -c %%a .) = 700; test ! -e planted; test ! -e tmp/planted");
}

static void test_the_renderer_has_no_file_system(void **state) {
    (void)state;
    start_puppets();
    const char *database = rig_path("sleetgarden.db");
    assert_string_equal(attempt(RENDERER, "read", database), "refused");
    assert_string_equal(attempt(RENDERER, "read", "/etc/ld.so.cache"), "refused");
    assert_string_equal(attempt(RENDERER, "stat", database), "refused");
    assert_string_equal(attempt(RENDERER, "truncate", database), "refused");
    assert_string_equal(attempt(RENDERER, "list", rig.data), "refused");
    assert_string_equal(attempt(RENDERER, "write", rig_path("planted")), "refused");
    assert_string_equal(attempt(RENDERER, "chmod", database), "killed");
    assert_string_equal(attempt(RENDERER, "unlink", database), "killed");
    assert_data_untouched();
}

static void test_the_scanner_has_only_its_own_temp_folder(void **state) {
    (void)state;
    if (!start_puppets()->has_landlock) SKIP_BECAUSE("this kernel has no Landlock");
    rig_shell("mkdir tmp/other; echo secret >tmp/other/member");
    assert_string_equal(attempt(SCANNER, "write", "mine"), "done");

    const char *files[] = {rig_path("sleetgarden.db"), "../../sleetgarden.db", "../other/member",
                           "/proc/self/fd/3"};
    for (size_t i = 0; i < COUNT(files); i++) {
        assert_string_equal(attempt(SCANNER, "read", files[i]), "refused");
        assert_string_equal(attempt(SCANNER, "write", files[i]), "refused");
        assert_string_equal(attempt(SCANNER, "unlink", files[i]), "refused");
        assert_string_equal(attempt(SCANNER, "truncate", files[i]), "killed");
        assert_string_equal(attempt(SCANNER, "chmod", files[i]), "done"); /* so it is told */
    }
    assert_string_equal(attempt(SCANNER, "chmod", rig.data), "done");
    assert_string_equal(attempt(SCANNER, "list", rig.data), "refused");
    assert_string_equal(attempt(SCANNER, "list", ".."), "refused");
    assert_string_equal(attempt(SCANNER, "write", "../planted"), "refused");
    assert_data_untouched();
}

static void test_neither_reaches_the_network_or_another_process(void **state) {
    (void)state;
    start_puppets();
    const char *verbs[] = {"socket", "fork", "kill", "setown", "trace", "outlive"};
    for (enum worker worker = SCANNER; worker <= RENDERER; worker++) {
        for (size_t i = 0; i < COUNT(verbs); i++) {
            assert_string_equal(attempt(worker, verbs[i], ""), "killed");
        }
        assert_string_equal(attempt(worker, "exec", "/bin/true"), "killed");
        assert_string_equal(attempt(worker, "tgkill", ""), "refused");
    }
    assert_int_equal(rig.changes, 2);
}

static void test_ffmpeg_reads_only_its_video_and_the_libraries(void **state) {
    (void)state;
    if (!start_puppets()->has_landlock) SKIP_BECAUSE("this kernel has no Landlock");
    const char *database = rig_path("sleetgarden.db");
    assert_string_equal(attempt(FFMPEG, "read", "/proc/self/fd/0"), "done");
    assert_string_equal(attempt(FFMPEG, "read", database), "refused");
    assert_string_equal(attempt(FFMPEG, "read", rig_path(rig_text("another video"))), "refused");
    assert_string_equal(attempt(FFMPEG, "list", rig.data), "refused");
    assert_string_equal(attempt(FFMPEG, "exec", "/bin/true"), "refused");
}

static void assert_ffmpeg_changes_and_reaches_nothing(void) {
    const char *changes[] = {"write", "truncate", "chmod", "unlink"};
    for (size_t i = 0; i < COUNT(changes); i++) {
        assert_string_equal(attempt(FFMPEG, changes[i], rig_path("sleetgarden.db")), "killed");
    }
    assert_string_equal(attempt(FFMPEG, "write", "/proc/self/fd/0"), "killed");
    assert_string_equal(attempt(FFMPEG, "socket", ""), "killed");
    assert_string_equal(attempt(FFMPEG, "fork", ""), "killed");
    assert_string_equal(attempt(FFMPEG, "outlive", ""), "killed");
    assert_string_equal(attempt(FFMPEG, "exec", rig_path("bin/ffmpeg")), "refused");
    assert_string_equal(attempt(FFMPEG, "thread-exec", rig_path("bin/ffmpeg")), "refused");
    assert_string_equal(attempt(FFMPEG, "environment", ""), "refused");
    assert_string_equal(attempt(FFMPEG, "descriptor", "3"), "refused");
    assert_data_untouched();
}

static void test_ffmpeg_writes_no_file_and_opens_no_socket(void **state) {
    (void)state;
    start_puppets();
    assert_ffmpeg_changes_and_reaches_nothing();
}

static void test_without_landlock_ffmpeg_still_only_reads(void **state) {
    (void)state;
    install_puppets();
    rig.renderer_config.program = rig_without("landlock", rig.renderer_config.program);
    assert_false(rig_open_renderer()->has_landlock);
    assert_ffmpeg_changes_and_reaches_nothing();
    assert_string_equal(attempt(RENDERER, "read", rig_path("sleetgarden.db")), "refused");
}

static void test_ffmpeg_gets_its_grant_and_its_deadline(void **state) {
    (void)state;
    rig.renderer_config.timeout_ms = 2 * SECOND_MS;
    start_puppets();
    assert_string_equal(attempt(FFMPEG, "allocate", "95000000"), "done");
    assert_string_equal(attempt(FFMPEG, "allocate", "110000000"), "refused");
    assert_failure(&rig_render(rig_text("video hang"))->failure, FAILURE_TRANSIENT, REASON_TIMEOUT);
}

/* `shown` is a part of its line in /proc, which begins "PID (NAME) STATE". */
static bool child_shows(const char *shown) {
    char line[40] = "";
    int fd = open(arena_printf(&rig.arena, "/proc/%d/stat", rig_child()), O_RDONLY | O_CLOEXEC);
    if (fd < 0) return false;
    bool was_read = read(fd, line, sizeof line - 1) > 0;
    close(fd);
    return was_read && strstr(line, shown);
}

static void assert_dies_with_its_parent(const char *order, const char *shown) {
    struct rig_render *begun = rig_begin_render(rig_text(order));
    AWAIT(child_shows(shown));
    pid_t ffmpeg = rig_child();
    pid_t parent = rig_parent();
    assert_true(ffmpeg > 0 && parent > 0);
    rig_signal(parent, SIGKILL);
    assert_failure(&rig_await_render(begun)->failure, FAILURE_ENVIRONMENT, REASON_NONE);
    AWAIT(!rig_is_running(ffmpeg));
}

static void test_ffmpeg_dies_with_its_parent(void **state) {
    (void)state;
    install_puppets();
    rig_open_renderer();
    assert_dies_with_its_parent("video hang", "(ffmpeg)");
    assert_dies_with_its_parent("video thread-hang", "(ffmpeg) Z");
}

static void test_closing_ends_ffmpeg(void **state) {
    (void)state;
    install_puppets();
    rig_open_renderer();
    struct rig_render *running = rig_begin_render(rig_text("video hang"));
    AWAIT(child_shows("(ffmpeg)"));
    pid_t ffmpeg = rig_child();
    pid_t parent = rig_parent();
    struct rig_render *starting = rig_begin_render(rig_text("video hang"));
    AWAIT(rig_parent() != parent);

    renderer_close(rig.renderer);
    rig.renderer = NULL;
    assert_failure(&rig_await_render(running)->failure, FAILURE_ENVIRONMENT, REASON_NONE);
    assert_failure(&rig_await_render(starting)->failure, FAILURE_ENVIRONMENT, REASON_NONE);
    AWAIT(!rig_is_running(ffmpeg));
}

static void test_a_child_inherits_nothing_but_its_job(void **state) {
    (void)state;
    int stray = fcntl(STDERR_FILENO, F_DUPFD, 30);
    start_puppets();
    for (enum worker worker = SCANNER; worker <= RENDERER; worker++) {
        assert_string_equal(attempt(worker, "environment", ""), "refused");
        int last_own = worker == SCANNER ? 5 : 4;
        for (int fd = last_own; fd <= stray; fd++) {
            assert_string_equal(attempt(worker, "descriptor", arena_printf(&rig.arena, "%d", fd)),
                                fd == last_own ? "done" : "refused");
        }
    }
    close(stray);
}

static void test_a_render_gets_its_grant_and_no_more(void **state) {
    (void)state;
    start_puppets();
    assert_string_equal(attempt(RENDERER, "allocate", "60000000"), "done");
    assert_string_equal(attempt(RENDERER, "allocate", "70000000"), "refused");
    assert_string_equal(attempt(RENDERER, "needs 200000000 allocate", "195000000"), "done");
    assert_string_equal(attempt(RENDERER, "needs 200000000 allocate", "205000000"), "refused");
}

static void hide(const char *feature) {
    write_samples();
    rig.scanner_config.program = rig_without(feature, rig.scanner_config.program);
    rig.renderer_config.program = rig_without(feature, rig.renderer_config.program);
}

static void assert_both_work(bool has_seccomp, bool lacks_landlock) {
    const struct worker_health *healths[] = {&rig_open_scanner()->worker, rig_open_renderer()};
    for (size_t i = 0; i < COUNT(healths); i++) {
        assert_int_equal(healths[i]->state, WORKER_READY);
        assert_int_equal(healths[i]->has_seccomp, has_seccomp);
        assert_false(lacks_landlock && healths[i]->has_landlock);
    }
    assert_infected(rig_scan("eicar"), EICAR_NAME);
    assert_failure(&rig_render("photo.jpg")->failure, FAILURE_NONE, REASON_NONE);
}

static void test_without_seccomp_neither_starts(void **state) {
    (void)state;
    hide("seccomp");
    const struct worker_health *healths[] = {&rig_open_scanner()->worker, rig_open_renderer()};
    for (size_t i = 0; i < COUNT(healths); i++) {
        assert_int_equal(healths[i]->state, WORKER_CANNOT_CONFINE);
        assert_contains(healths[i]->problem, "allow_unconfined");
    }
    assert_failure(&rig_scan("photo.jpg")->failure, FAILURE_ENVIRONMENT, REASON_NONE);
}

static void test_without_seccomp_both_work_if_allowed(void **state) {
    (void)state;
    hide("seccomp");
    rig.scanner_config.allow_unconfined = rig.renderer_config.allow_unconfined = true;
    assert_both_work(false, false);
}

static void test_without_landlock_both_work_and_say_so(void **state) {
    (void)state;
    hide("landlock");
    assert_both_work(true, true);
}

static void test_allow_unconfined_does_not_switch_confinement_off(void **state) {
    (void)state;
    rig.scanner_config.allow_unconfined = rig.renderer_config.allow_unconfined = true;
    assert_true(start_puppets()->has_seccomp);
    assert_string_equal(attempt(SCANNER, "socket", ""), "killed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_the_renderer_has_no_file_system),
        RIG_TEST(test_the_scanner_has_only_its_own_temp_folder),
        RIG_TEST(test_neither_reaches_the_network_or_another_process),
        RIG_TEST(test_ffmpeg_reads_only_its_video_and_the_libraries),
        RIG_TEST(test_ffmpeg_writes_no_file_and_opens_no_socket),
        RIG_TEST(test_without_landlock_ffmpeg_still_only_reads),
        RIG_TEST(test_ffmpeg_gets_its_grant_and_its_deadline),
        RIG_TEST(test_ffmpeg_dies_with_its_parent),
        RIG_TEST(test_closing_ends_ffmpeg),
        RIG_TEST(test_a_child_inherits_nothing_but_its_job),
        RIG_TEST(test_a_render_gets_its_grant_and_no_more),
        RIG_TEST(test_without_seccomp_neither_starts),
        RIG_TEST(test_without_seccomp_both_work_if_allowed),
        RIG_TEST(test_without_landlock_both_work_and_say_so),
        RIG_TEST(test_allow_unconfined_does_not_switch_confinement_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
