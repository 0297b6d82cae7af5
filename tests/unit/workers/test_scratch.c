/* The scanner's temp folder: cleaned after each scan, and no file's fault when it fails. */
/* Runs on: release, sanitizers, disk. */
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <unistd.h>

#include "sandbox/scan_wire.h"
#include "verdicts.h"

static bool can_mount;

static bool put(const char *path, const char *prefix, unsigned id) {
    FILE *file = fopen(path, "we");
    if (!file) return false;
    fprintf(file, "%s %u 1", prefix, id);
    return fclose(file) == 0;
}

/* Mounts that no other process sees. It must come before any thread. */
static bool enter_own_namespace(void) {
    unsigned user = getuid();
    unsigned group = getgid();
    if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) return false;
    FILE *groups = fopen("/proc/self/setgroups", "we");
    if (!groups) return false;
    fputs("deny", groups);
    return fclose(groups) == 0 && put("/proc/self/uid_map", "0", user) &&
           put("/proc/self/gid_map", "0", group);
}

static void start_on_a_disk_of(const char *size) {
    if (!can_mount || mount("tmpfs", rig_path("tmp"), "tmpfs", 0, size) != 0)
        SKIP_BECAUSE("no tmpfs can be mounted here");
    write_samples();
    rig_open_scanner();
}

static int unmount(void **state) {
    if (can_mount) umount2(rig_path("tmp"), MNT_DETACH);
    return rig_teardown(state);
}

static void assert_excused(const struct scan *scan, const char *cause) {
    assert_failure(&scan->failure, FAILURE_ENVIRONMENT, REASON_NONE);
    assert_contains(scan->failure.detail, cause);
}

static void test_leftovers_go_at_the_start_and_links_are_not_followed(void **state) {
    (void)state;
    rig_shell("s=tmp/" SCRATCH_PREFIX "; mkdir -p kept ${s}1/a/b ${s}2;"
              "touch kept/file ${s}file ${s}1/a/b/c ${s}1/d;"
              "ln -s ../../kept ${s}1/link; ln -s ../kept ${s}3; chmod 0 ${s}1/a");
    assert_int_equal(rig_open_scanner()->worker.state, WORKER_READY);
    rig_shell("test -z \"$(ls -A tmp)\"; test -f kept/file");
}

static void test_other_files_stay_in_a_temp_folder_that_is_shared(void **state) {
    (void)state;
    rig_shell("rmdir tmp; mkdir -p disk/1 disk/2019; touch disk/notes disk/1/a.jpg disk/2019/b.jpg;"
              "ln -s disk tmp; find disk | sort >before");
    rig_open_scanner();
    assert_clean(rig_scan(rig_text("harmless")));
    rig_shell("find disk | sort | cmp - before");
}

static void test_what_a_child_leaves_is_removed(void **state) {
    (void)state;
    rig.scanner_config.program = rig_program("programs/puppet");
    rig_open_scanner();
    assert_unscannable(rig_scan(rig_text("nest 60")), "done");
    assert_unscannable(rig_scan(rig_text("write file")), "done");
    rig_shell("test -z \"$(ls -A tmp)\"");
}

static void test_a_missing_folder_stops_the_scanner_until_it_is_back(void **state) {
    (void)state;
    write_samples();
    const struct worker_health *health = &rig_open_scanner()->worker;
    rig_shell("rmdir tmp");
    assert_excused(rig_scan("eicar"), "temp folder");
    AWAIT(health->state == WORKER_DOWN);
    assert_contains(health->problem, "temp folder");

    rig_shell("mkdir tmp");
    AWAIT(health->state == WORKER_READY);
    assert_infected(rig_scan("eicar"), EICAR_NAME);
}

static void test_a_folder_that_the_child_cannot_write_passes_nothing(void **state) {
    (void)state;
    write_samples();
    const struct worker_health *health = &rig_open_scanner()->worker;
    if (!health->has_landlock) SKIP_BECAUSE("this kernel has no Landlock");
    rig_shell("mv tmp old; mkdir tmp"); /* the new one is outside the sandbox */
    assert_excused(rig_scan("eicar"), "temp folder");
    AWAIT(rig.changes == 3);
    assert_infected(rig_scan("eicar"), EICAR_NAME);
}

static void test_a_disk_that_fills_while_unpacking_passes_nothing(void **state) {
    (void)state;
    start_on_a_disk_of("size=2m");
    assert_clean(rig_scan("photo.jpg"));
    rig_shell("yes | head -c 3000000 | cat - marker >a; zip -q a.zip a; gzip -k a;"
              "cat photo.jpg a.zip >a.jpg; tar cf a.tar a;"
              "{ printf 'From: a\\nContent-Type: application/octet-stream\\n';"
              "  printf 'Content-Transfer-Encoding: base64\\n\\n'; base64 a; } >a.eml");
    const char *files[] = {"a.zip", "a.gz", "a.tar", "a.jpg", "a.eml"};
    for (size_t i = 0; i < COUNT(files); i++) assert_excused(rig_scan(files[i]), "full");
    assert_clean(rig_scan("photo.jpg"));
}

static void test_a_disk_without_free_inodes_passes_nothing(void **state) {
    (void)state;
    start_on_a_disk_of("size=8m,nr_inodes=16");
    rig_shell("gzip eicar");
    for (int taken = 0;; taken++) {
        const struct scan *scan = rig_scan("eicar.gz");
        if (!scan->infected) {
            assert_excused(scan, "temp folder");
            return;
        }
        rig_shell("touch tmp/taken-%d 2>/dev/null || true", taken);
    }
}

static const struct scan *scan_with_spare_descriptors(const char *name, rlim_t spare) {
    int fd = open(rig_path(name), O_RDONLY | O_CLOEXEC);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
    struct rlimit few = {0, usual.rlim_max};
    while (spare > 0) spare -= fcntl((int)few.rlim_cur++, F_GETFD) < 0;
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &few), 0);
    const struct scan *scan = rig_await_scan(rig_begin_scan_of_fd(fd));
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &usual), 0);
    return scan;
}

static void test_a_lack_of_descriptors_leaves_no_folder_and_causes_no_reload(void **state) {
    (void)state;
    write_samples();
    rig_open_scanner();
    assert_excused(scan_with_spare_descriptors("marker", 0), "too many open files");
    assert_excused(scan_with_spare_descriptors("marker", 1), "too many open files");
    assert_infected(scan_with_spare_descriptors("marker", 4), MARKER_NAME);
    rig_shell("test -z \"$(ls -A tmp)\"");
    assert_int_equal(rig.changes, 1);
}

int main(void) {
    can_mount = enter_own_namespace();
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_leftovers_go_at_the_start_and_links_are_not_followed),
        RIG_TEST(test_other_files_stay_in_a_temp_folder_that_is_shared),
        RIG_TEST(test_what_a_child_leaves_is_removed),
        RIG_TEST(test_a_missing_folder_stops_the_scanner_until_it_is_back),
        RIG_TEST(test_a_folder_that_the_child_cannot_write_passes_nothing),
        RIG_TEST(test_a_lack_of_descriptors_leaves_no_folder_and_causes_no_reload),
        cmocka_unit_test_setup_teardown(test_a_disk_that_fills_while_unpacking_passes_nothing,
                                        rig_setup, unmount),
        cmocka_unit_test_setup_teardown(test_a_disk_without_free_inodes_passes_nothing, rig_setup,
                                        unmount),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
