/* What the real scanner says of files: above all, never "clean" of one that it did not read. */
/* Runs on: release, sanitizers, disk. */
#include <fcntl.h>
#include <glob.h>
#include <unistd.h>

#include "verdicts.h"

static void start(const char *program) {
    write_samples();
    rig.scanner_config.program = rig_program(program);
    assert_string_equal(rig_open_scanner()->worker.problem, "");
}

static void start_real(void) {
    start("sleetgarden-scan");
}

static void start_with_limit_of_1_mib(void) {
    start("programs/small-scan");
}

static void test_a_photo_is_clean_and_the_verdict_names_its_signatures(void **state) {
    (void)state;
    start_real();
    const struct scan *scan = rig_scan("photo.jpg");
    assert_clean(scan);
    assert_string_equal(scan->signatures, "baseline 1, custom (3 signatures)");
    assert_true(scan->cpu_us > 0);
    rig_shell("test -z \"$(ls -A tmp)\"");
}

static void test_eicar_is_found_in_each_form_that_its_standard_allows(void **state) {
    (void)state;
    start_real();
    rig_shell("{ cat eicar; printf '\\r\\n'; } >line; { cat eicar; printf '%%60s' ''; } >longest;"
              "{ cat longest; echo; } >longer; cat marker eicar | tail -c 69 >inside;"
              "zip -q once.zip eicar; zip -q twice.zip once.zip; cat photo.jpg once.zip >both.jpg");
    const char *forms[] = {"eicar", "line", "longest", "once.zip", "twice.zip", "both.jpg"};
    for (size_t i = 0; i < COUNT(forms); i++) assert_infected(rig_scan(forms[i]), EICAR_NAME);
    assert_clean(rig_scan("longer"));
    assert_clean(rig_scan("inside"));
}

static void test_a_marker_is_found_behind_any_kind_of_file(void **state) {
    (void)state;
    start_real();
    rig_shell("cat photo.jpg marker >marked.jpg");
    assert_infected(rig_scan("marked.jpg"), MARKER_NAME);

    /* libclamav takes the first three for sound and video, which it does not scan. */
    const char *starts[] = {"ID3\\3", "OggS", "\\0\\0\\1\\263", "<html><body>", "%%PDF-1.4\\n"};
    for (size_t i = 0; i < COUNT(starts); i++) {
        rig_shell("{ printf '%s'; seq 9000; } >plain; cat plain marker >marked", starts[i]);
        assert_clean(rig_scan("plain"));
        assert_infected(rig_scan("marked"), MARKER_NAME);
    }
}

static void test_the_smallest_files_are_really_scanned(void **state) {
    (void)state;
    rig_shell("echo Test.Tiny:0:*:5a515851 >signatures/tiny.ndb");
    start_real();
    for (size_t size = 0; size <= 7; size++) {
        assert_clean(rig_scan(rig_write("tiny", "harmless", size)));
    }
    assert_infected(rig_scan(rig_text("ZQXQ")), "Test.Tiny");
}

static void test_every_unpacker_works_in_the_sandbox(void **state) {
    (void)state;
    rig_shell("f=/usr/share/clamav-testfiles/clam.exe;"
              "echo $(md5sum <$f | cut -c-32):$(wc -c <$f):Test.Clam >signatures/clam.hdb");
    start_real();
    glob_t files;
    assert_int_equal(glob("/usr/share/clamav-testfiles/*", 0, NULL, &files), 0);
    assert_true(files.gl_pathc >= 40);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const struct scan *scan = rig_scan(files.gl_pathv[i]);
        if (!scan->infected) fail_msg("missed %s: %s\n", files.gl_pathv[i], scan->failure.detail);
        assert_infected(scan, "Test.Clam");
    }
    globfree(&files);
}

static void test_what_unpacks_past_the_limit_is_never_clean(void **state) {
    (void)state;
    start_with_limit_of_1_mib();
    const char *sizes[] = {"1280K", "2M", "5M"}; /* around the size at which members are cut */
    const char *archives[] = {"a.zip", "a.gz", "a.tgz", "a.jpg"};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        rig_shell("rm -f a a.*; truncate -s %s a; cat marker >>a; zip -q a.zip a; gzip -k a;"
                  "tar czf a.tgz a; cat photo.jpg a.zip >a.jpg",
                  sizes[i]);
        for (size_t j = 0; j < COUNT(archives); j++) {
            assert_unscannable(rig_scan(archives[j]), "Limits.Exceeded");
        }
    }
}

static void test_too_deep_and_too_many_are_unscannable(void **state) {
    (void)state;
    start_real();
    rig_shell("cp eicar deep; for i in $(seq 20); do gzip -n deep; mv deep.gz deep; done");
    assert_unscannable(rig_scan("deep"), "MaxRecursion");
    rig_shell(
        "echo harmless >one; yes one | head -n 10050 | tar czf many.tgz --hard-dereference -T -");
    assert_unscannable(rig_scan("many.tgz"), "MaxFiles");
}

static void test_an_encrypted_zip_is_unscannable_even_behind_a_photo(void **state) {
    (void)state;
    start_real();
    rig_shell("zip -q -P secret locked.zip eicar; cat photo.jpg locked.zip >locked.jpg;"
              "cp locked.jpg buried.jpg; truncate -s +100K buried.jpg");
    assert_unscannable(rig_scan("locked.zip"), "Encrypted");
    assert_unscannable(rig_scan("locked.jpg"), "ncrypted");
    assert_unscannable(rig_scan("buried.jpg"), "ncrypted");
}

static void test_bytes_that_merely_look_like_an_encrypted_member_are_clean(void **state) {
    (void)state;
    start_real();
    rig_shell("zip -q -P secret locked.zip eicar;"
              "{ cat photo.jpg; head -c 30 locked.zip; cat photo.jpg; } >chance.jpg");
    assert_clean(rig_scan("chance.jpg"));
}

static void test_malware_outranks_what_could_not_be_scanned(void **state) {
    (void)state;
    start_with_limit_of_1_mib();
    rig_shell("truncate -s 1280K large; zip -q -P secret a.zip photo.jpg; zip -q a.zip eicar;"
              "cp photo.jpg deep; for i in $(seq 20); do gzip -n deep; mv deep.gz deep; done;"
              "zip -q b.zip deep eicar; zip -q c.zip eicar large");
    assert_infected(rig_scan("a.zip"), EICAR_NAME);
    assert_infected(rig_scan("b.zip"), EICAR_NAME);
    assert_infected(rig_scan("c.zip"), EICAR_NAME);
}

static void test_a_guess_is_doubt_and_hides_no_malware(void **state) {
    (void)state;
    const char *names[] = {"Heuristics.Test", "BC.Heuristics.Test", "PUA.Win.Test", "PUAnother"};
    for (size_t i = 0; i < COUNT(names); i++) {
        rig_shell("printf 'pattern number %zu' >pattern-%zu; echo hashed file %zu >hashed-%zu", i,
                  i, i, i);
        rig_shell("echo %s:0:*:$(od -An -tx1 pattern-%zu | tr -d ' \\n') >>signatures/a.ndb",
                  names[i], i);
        rig_shell("echo $(md5sum <hashed-%zu | cut -c-32):14:%s >>signatures/a.hdb", i, names[i]);
    }
    start_real();
    for (size_t i = 0; i < COUNT(names); i++) {
        rig_shell("cat photo.jpg pattern-%zu >a.jpg; cp hashed-%zu b; cat a.jpg marker >c.jpg;"
                  "rm -f d.zip; zip -q d.zip b marker",
                  i, i);
        if (i == COUNT(names) - 1) {
            assert_infected(rig_scan("a.jpg"), names[i]);
            continue;
        }
        assert_unscannable(rig_scan("a.jpg"), names[i]);
        assert_unscannable(rig_scan("b"), names[i]);
        assert_infected(rig_scan("c.jpg"), MARKER_NAME);
        assert_infected(rig_scan("d.zip"), MARKER_NAME);
    }
}

static void test_a_descriptor_that_cannot_be_scanned_is_never_clean(void **state) {
    (void)state;
    start_real();
    int pipe_ends[2];
    assert_int_equal(pipe2(pipe_ends, O_CLOEXEC), 0);
    int fds[] = {pipe_ends[0], open(rig_path("eicar"), O_WRONLY | O_CLOEXEC),
                 open(rig_path("signatures"), O_RDONLY | O_CLOEXEC)};
    for (size_t i = 0; i < COUNT(fds); i++) {
        assert_unscannable(rig_await_scan(rig_begin_scan_of_fd(fds[i])), "can be read");
    }
    close(pipe_ends[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_a_photo_is_clean_and_the_verdict_names_its_signatures),
        RIG_TEST(test_eicar_is_found_in_each_form_that_its_standard_allows),
        RIG_TEST(test_a_marker_is_found_behind_any_kind_of_file),
        RIG_TEST(test_the_smallest_files_are_really_scanned),
        RIG_TEST(test_every_unpacker_works_in_the_sandbox),
        RIG_TEST(test_what_unpacks_past_the_limit_is_never_clean),
        RIG_TEST(test_too_deep_and_too_many_are_unscannable),
        RIG_TEST(test_an_encrypted_zip_is_unscannable_even_behind_a_photo),
        RIG_TEST(test_bytes_that_merely_look_like_an_encrypted_member_are_clean),
        RIG_TEST(test_malware_outranks_what_could_not_be_scanned),
        RIG_TEST(test_a_guess_is_doubt_and_hides_no_malware),
        RIG_TEST(test_a_descriptor_that_cannot_be_scanned_is_never_clean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
