/* The scanner is ready only with signatures that load and are shown to work. */
/* Runs on: release, sanitizers, disk. */
#include <string.h>

#include "verdicts.h"

static void assert_down(const struct scanner_health *health, const char *cause) {
    assert_int_equal(health->worker.state, WORKER_DOWN);
    assert_contains(health->worker.problem, cause);
    assert_failure(&rig_scan(rig_text("harmless"))->failure, FAILURE_ENVIRONMENT, REASON_NONE);
}

static void test_missing_and_empty_folders_leave_the_baseline(void **state) {
    (void)state;
    rig_shell("echo notes >signatures/README; echo '# none yet' >signatures/local.ndb");
    const struct scanner_health *health = rig_open_scanner();
    assert_int_equal(health->worker.state, WORKER_READY);
    assert_int_equal(rig.changes, 1);
    assert_true(health->worker.has_seccomp);
    assert_false(health->has_official_signatures);
    assert_string_equal(health->signatures, "baseline 1 (2 signatures)");
    assert_int_equal(health->signatures_built_ms, 0);
}

/* A .cud is ClamAV's container without the digital signature. */
static void write_dated_database(const char *name, int64_t built_s) {
    rig_shell("n=%s; head='ClamAV-VDB:01 Jan 2020 00-00 +0000:1:1:1:X:X:test:%lld';"
              "echo \"Test.$n:0:*:6e6f742d696e2d616e792d66696c65\" >$n.ndb;"
              "{ echo \"$head\"; echo $n.ndb:$(wc -c <$n.ndb):$(sha256sum <$n.ndb | cut -c-64); }"
              " >$n.info;"
              "{ printf '%%-512s' \"$head\"; tar cz $n.info $n.ndb; } >signatures/$n.cud",
              name, (long long)built_s);
}

static void test_the_newest_database_dates_the_signatures(void **state) {
    (void)state;
    write_dated_database("early", 1600000000);
    write_dated_database("late", 1700000000);
    write_dated_database("middle", 1650000000);
    const struct scanner_health *health = rig_open_scanner();
    assert_string_equal(health->signatures, "baseline 1, custom (5 signatures)");
    assert_int_equal(health->signatures_built_ms, 1700000000 * SECOND_MS);
    assert_false(health->has_official_signatures);
}

static void test_a_broken_file_keeps_the_scanner_down_until_it_is_gone(void **state) {
    (void)state;
    rig_shell("echo junk >signatures/junk.ndb");
    const struct scanner_health *health = rig_open_scanner();
    assert_down(health, "junk.ndb");

    rig_shell(": >signatures/empty.hdb; rm signatures/junk.ndb");
    AWAIT(strstr(health->worker.problem, "empty.hdb"));
    assert_down(health, "empty.hdb");

    rig_shell("rm signatures/empty.hdb");
    AWAIT(health->worker.state == WORKER_READY);
    assert_string_equal(health->worker.problem, "");
    assert_clean(rig_scan(rig_text("harmless")));
}

static void test_a_file_in_place_of_a_folder_is_named(void **state) {
    (void)state;
    rig_shell("rmdir signatures; echo junk >signatures");
    assert_down(rig_open_scanner(), "signature_dirs");
}

static void test_required_signatures_are_awaited_and_a_forgery_does_not_count(void **state) {
    (void)state;
    write_samples();
    rig.scanner_config.require_official_signatures = true;
    const struct scanner_health *health = rig_open_scanner();
    assert_down(health, "clamav-freshclam");

    rig_shell(
        "cd signatures; cp marker.ndb daily.ndb;"
        "printf '%%-512s' 'ClamAV-VDB:01 Jan 2026 00-00 +0000:9:1:90:X:X:me:1767225600' >head;"
        "{ cat head; echo 'daily.ndb:1:0' >daily.info; tar c daily.info daily.ndb; } >forged;"
        "cp forged main.cld; cp forged daily.cld");
    AWAIT(!strstr(health->worker.problem, "clamav-freshclam"));
    assert_down(health, ".cld");
    assert_false(health->has_official_signatures);
}

static void test_an_engine_that_misses_the_canary_stays_down(void **state) {
    (void)state;
    rig_shell("echo '0:0:1f8b:Not to be scanned:CL_TYPE_ANY:CL_TYPE_IGNORED' >signatures/a.ftm");
    assert_down(rig_open_scanner(), "Sleetgarden.Test.Canary");
}

static void test_the_baseline_cannot_be_switched_off(void **state) {
    (void)state;
    write_samples();
    rig_shell("echo " EICAR_NAME " >signatures/local.ign2");
    rig_open_scanner();
    assert_infected(rig_scan("eicar"), EICAR_NAME);
}

static void test_libclamav_1_5_scans_where_no_certificates_are_installed(void **state) {
    (void)state;
    write_samples();
    rig.scanner_config.program = rig_program("programs/certs-scan");
    assert_string_equal(rig_open_scanner()->worker.problem, "");
    assert_infected(rig_scan("marker"), MARKER_NAME);
}

static void test_libclamav_1_5_gets_the_certificates_folder_that_is_named(void **state) {
    (void)state;
    write_samples();
    rig_shell("touch signatures/daily.cvd.sign");
    rig.scanner_config.program = rig_program("programs/certs-scan");
    rig.scanner_config.certs_dir = rig_path("certs");
    const struct scanner_health *health = rig_open_scanner();
    assert_down(health, "certs, of CVD_CERTS_DIR");

    rig_shell("mkdir certs");
    AWAIT(strstr(health->worker.problem, "verify"));
    rig_shell("touch certs/clamav.crt");
    AWAIT(health->worker.state == WORKER_READY);
    assert_infected(rig_scan("marker"), MARKER_NAME);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_missing_and_empty_folders_leave_the_baseline),
        RIG_TEST(test_the_newest_database_dates_the_signatures),
        RIG_TEST(test_a_broken_file_keeps_the_scanner_down_until_it_is_gone),
        RIG_TEST(test_a_file_in_place_of_a_folder_is_named),
        RIG_TEST(test_required_signatures_are_awaited_and_a_forgery_does_not_count),
        RIG_TEST(test_an_engine_that_misses_the_canary_stays_down),
        RIG_TEST(test_the_baseline_cannot_be_switched_off),
        RIG_TEST(test_libclamav_1_5_scans_where_no_certificates_are_installed),
        RIG_TEST(test_libclamav_1_5_gets_the_certificates_folder_that_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
