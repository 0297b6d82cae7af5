/* Videos of any size pass, and meet every kind of signature; an archive that cannot be read in full
 * does not pass. Most tests use the scanner whose limits are scaled down: it unpacks 1024 KiB, and
 * scans a file of more than 1920 KiB in windows of that size. */
/* Runs on: release, sanitizers, disk. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "verdicts.h"

#define KIB_BYTES(count) ((size_t)(count)*1024)
#define WINDOW_BYTES KIB_BYTES(1920)
#define TOO_LARGE "archive, document or program, and is larger than"

#define MP4 "\\0\\0\\0\\20ftypisom"
#define OGG "OggS" /* a type that libclamav skips */

/* Below and above half of what may be unpacked, around that limit and the window, and far above. */
static const size_t sizes[] = {KIB_BYTES(300),     KIB_BYTES(900), KIB_BYTES(1024),
                               KIB_BYTES(1500),    WINDOW_BYTES,   WINDOW_BYTES + 1,
                               KIB_BYTES(6000) + 7};

static void start(const char *program) {
    write_samples();
    rig.scanner_config.program = rig_program(program);
    assert_string_equal(rig_open_scanner()->worker.problem, "");
}

static void start_small(void) {
    start("programs/small-scan");
}

static void make_video(const char *start, size_t size) {
    rig_shell("printf '%s' >video; truncate -s %zu video", start, size);
}

static void put(size_t offset, const void *bytes, size_t size) {
    int fd = open(rig_path("video"), O_WRONLY | O_CLOEXEC);
    assert_int_equal(pwrite(fd, bytes, size, (off_t)offset), size);
    close(fd);
}

static void put_text(size_t offset, const char *text) {
    put(offset, text, strlen(text));
}

static void put_file(size_t offset, const char *name) {
    rig_shell("dd if=%s of=video bs=64K oflag=seek_bytes seek=%zu conv=notrunc status=none", name,
              offset);
}

static uint8_t next_byte(unsigned *seed) {
    return (uint8_t)(rand_r(seed) >> 7);
}

/* Noise, as compressed video is, with forty of the marks that make libclamav look for an archive.
 */
static void make_video_with_marks(size_t size, unsigned seed) {
    uint8_t *bytes = ARENA_ARRAY(&rig.arena, uint8_t, size);
    for (size_t i = 0; i < size; i++) bytes[i] = next_byte(&seed);
    static const uint8_t header[] = "\0\0\0\20ftypisom";
    static const uint8_t zip_marks[][4] = {{'P', 'K', 3, 4}, {'P', 'K', 5, 6}};
    memcpy(bytes, header, sizeof header);
    bytes[510] = 0x55, bytes[511] = 0xaa; /* as in a disk image */
    for (size_t i = 0; i < 40; i++) {
        uint8_t *mark = bytes + 2000 + i * (size / 41);
        if (i % 2 == 0) {
            memcpy(mark, zip_marks[i % 8 == 6], 4);
        } else {
            mark[0] = 0x60, mark[1] = 0xea, mark[9] = (uint8_t)(i % 3), mark[10] = 2;
            mark[3] &= 7; /* a header length that ARJ allows */
        }
    }
    rig_write("video", bytes, size);
}

static void test_a_video_with_chance_marks_passes_at_any_size(void **state) {
    (void)state;
    start_small();
    for (size_t i = 0; i < 3 * COUNT(sizes); i++) {
        size_t size = sizes[i % COUNT(sizes)];
        make_video_with_marks(size, (unsigned)i);
        const struct scan *scan = rig_scan("video");
        assert_clean(scan);
        assert_int_equal(strstr(scan->signatures, "scanned in overlapping windows") != NULL,
                         size > WINDOW_BYTES);
        put_file(size - 39, "marker");
        assert_infected(rig_scan("video"), MARKER_NAME);
    }
}

static void test_hashes_match_a_video_of_any_size_and_type(void **state) {
    (void)state;
    const char *kinds[] = {"md5", "sha1", "sha256"};
    for (size_t i = 0; i < 12; i++) {
        make_video(i % 4 == 3 ? OGG : MP4, (i < 3 ? KIB_BYTES(1500) : KIB_BYTES(2500)) + i);
        rig_shell("mv video video-%zu; f=video-%zu; echo $(%ssum <$f | cut -d' ' -f1 | tr a-c A-C):"
                  "%s:Test.Hash%zu:73 >>signatures/large.%s",
                  i, i, kinds[i % 3], i % 2 ? "$(wc -c <$f)" : "'*'", i, i % 3 ? "hsb" : "hdb");
    }
    make_video(OGG, KIB_BYTES(200));
    rig_shell("mv video small.ogg; echo $(md5sum <small.ogg | cut -c-32):204800:Test.Ogg "
              ">>signatures/large.hdb; echo Test.Hash11 >signatures/local.ign2");
    make_video(MP4, KIB_BYTES(2600));
    rig_shell("echo $(md5sum <video | cut -c-32):2662401:Test.OtherSize >>signatures/large.hdb");
    start_small();

    for (size_t i = 0; i < 11; i++) {
        assert_infected(rig_scan(arena_printf(&rig.arena, "video-%zu", i)),
                        arena_printf(&rig.arena, "Test.Hash%zu", i));
    }
    assert_infected(rig_scan("small.ogg"), "Test.Ogg");
    assert_clean(rig_scan("video-11"));
    assert_clean(rig_scan("video"));
    assert_contains(rig_scan("video")->signatures, "(16 signatures)");
}

/* "needle" triggers the expression. */
static void write_regex_signature(void) {
    rig_shell("echo 'Test.Regex;Engine:81-255,Target:0;1;6e6565646c65;0/needle-[0-9]{3}x/' "
              ">signatures/regex.ldb");
}

static void test_regular_expressions_match_in_a_video_of_any_size(void **state) {
    (void)state;
    write_regex_signature();
    start_small();
    for (size_t i = 0; i < COUNT(sizes); i++) {
        make_video(i % 2 ? OGG : MP4, sizes[i]);
        put_text(sizes[i] / 2, "needle-12x");
        assert_clean(rig_scan("video"));
        put_text(sizes[i] / 2, "needle-123x");
        assert_infected(rig_scan("video"), "Test.Regex");
    }
}

/* libclamav's own limit on regular expressions is 100 MiB, whatever the others are. */
static void test_a_regular_expression_matches_above_100_mib(void **state) {
    (void)state;
    write_regex_signature();
    start("sleetgarden-scan");
    make_video(MP4, 101 * MIB);
    put_text(101 * MIB - 11, "needle-123x");
    assert_infected(rig_scan("video"), "Test.Regex");
}

static void test_regular_expressions_match_in_a_large_member(void **state) {
    (void)state;
    write_regex_signature();
    start_small();
    make_video(MP4, KIB_BYTES(300));
    rig_shell("cp video first; zip -q clean.zip first video");
    put_text(KIB_BYTES(200), "needle-123x");
    rig_shell("zip -q a.zip first video; gzip -k video; cat photo.jpg a.zip >a.jpg");
    assert_clean(rig_scan("clean.zip"));
    const char *archives[] = {"a.zip", "video.gz", "a.jpg"};
    for (size_t i = 0; i < COUNT(archives); i++)
        assert_infected(rig_scan(archives[i]), "Test.Regex");
}

/* The signatures look for "first", "second", "ftyp" at byte 4, and "closing" at the very end. */
static void test_logical_and_anchored_signatures_keep_their_meaning(void **state) {
    (void)state;
    rig_shell("cd signatures; t='Engine:51-255,Target:0';"
              "echo \"Test.Pair;$t;0&1;6669727374;7365636f6e64\" >a.ldb;"
              "echo \"Test.Three;$t;0&1&2;4:66747970;6669727374;EOF-7:636c6f73696e67\" >>a.ldb");
    start_small();
    make_video(MP4, WINDOW_BYTES);
    put_text(KIB_BYTES(100), "first");
    put_text(KIB_BYTES(1800), "second");
    assert_infected(rig_scan("video"), "Test.Pair");

    size_t size = KIB_BYTES(6000) + 7;
    for (size_t offset = KIB_BYTES(50); offset < size; offset += KIB_BYTES(900)) {
        make_video(MP4, size);
        put_text(offset, "first");
        assert_clean(rig_scan("video"));
        put_text(size - 7, "closing");
        assert_infected(rig_scan("video"), "Test.Three");
    }
}

/* The signature spans 100 KiB and moves on by less, so it lies across every edge of every window.
 */
static void test_a_pattern_is_found_across_the_edges_of_windows(void **state) {
    (void)state;
    rig_shell("echo 'Test.Long:0:*:6669727374{102395}7365636f6e64' >signatures/long.ndb");
    start_small();
    size_t size = KIB_BYTES(4000) + 7;
    size_t last = size - KIB_BYTES(100) - strlen("second");
    for (size_t offset = 100; offset < last + KIB_BYTES(90); offset += KIB_BYTES(90)) {
        make_video(MP4, size);
        put_text(SMALLER(offset, last), "first");
        put_text(SMALLER(offset, last) + KIB_BYTES(100), "second");
        assert_infected(rig_scan("video"), "Test.Long");
    }
}

static void test_a_zip_in_a_video_is_unpacked_in_full(void **state) {
    (void)state;
    write_regex_signature();
    start_small();
    rig_shell(
        "head -c 600K /dev/urandom >noise; { cat noise; yes | head -c 99K; cat marker; } >bad;"
        "zip -q good.zip noise; zip -q bad.zip bad; zip -q eicar.zip eicar");
    make_video(MP4, WINDOW_BYTES);
    put_file(KIB_BYTES(800), "good.zip");
    assert_clean(rig_scan("video"));
    put_file(KIB_BYTES(800), "bad.zip");
    assert_infected(rig_scan("video"), MARKER_NAME);
    make_video(MP4, WINDOW_BYTES);
    put_file(WINDOW_BYTES - 1000, "eicar.zip");
    assert_infected(rig_scan("video"), EICAR_NAME);
}

static void test_a_bomb_in_a_video_of_any_size_is_unscannable(void **state) {
    (void)state;
    start_small();
    const char *member_sizes[] = {"1930K", "2M", "9M"}; /* around the size at which zip is cut */
    for (size_t i = 0; i < COUNT(member_sizes); i++) {
        rig_shell("rm -f a a.zip; truncate -s %s a; cat marker >>a; zip -q a.zip a",
                  member_sizes[i]);
        for (size_t j = 0; j < COUNT(sizes); j++) {
            make_video(MP4, sizes[j]);
            put_file(sizes[j] / 2, "a.zip");
            assert_unscannable(rig_scan("video"),
                               sizes[j] > WINDOW_BYTES ? TOO_LARGE : "Limits.Exceeded");
        }
    }
}

static void test_an_archive_too_large_for_one_window_is_unscannable(void **state) {
    (void)state;
    start_small();
    rig_shell("head -c 1950K /dev/urandom >a; zip -q0 a.zip a; gzip -1k a; tar cf a.tar a;"
              "cat photo.jpg a.zip >a.jpg; cp a.jpg buried.jpg; truncate -s 5M buried.jpg");
    const char *archives[] = {"a.zip", "a.gz", "a.tar", "a.jpg", "buried.jpg"};
    for (size_t i = 0; i < COUNT(archives); i++)
        assert_unscannable(rig_scan(archives[i]), TOO_LARGE);

    const char *endings[] = {"zip", "arj", "7z", "cab"};
    for (size_t i = 0; i < COUNT(endings); i++) {
        make_video(MP4, KIB_BYTES(5000));
        put_file(KIB_BYTES(2500),
                 arena_printf(&rig.arena, "/usr/share/clamav-testfiles/clam.%s", endings[i]));
        assert_unscannable(rig_scan("video"), TOO_LARGE);
    }
}

static void test_doubt_in_one_window_holds_the_file_and_hides_no_malware(void **state) {
    (void)state;
    rig_shell("echo PUA.Test:0:*:756e77616e746564 >signatures/guess.ndb");
    start_small();
    make_video(MP4, KIB_BYTES(6000));
    put_text(KIB_BYTES(2500), "unwanted");
    assert_unscannable(rig_scan("video"), "PUA.Test");
    put_file(KIB_BYTES(5800), "marker");
    assert_infected(rig_scan("video"), MARKER_NAME);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_a_video_with_chance_marks_passes_at_any_size),
        RIG_TEST(test_hashes_match_a_video_of_any_size_and_type),
        RIG_TEST(test_regular_expressions_match_in_a_video_of_any_size),
        RIG_TEST(test_a_regular_expression_matches_above_100_mib),
        RIG_TEST(test_regular_expressions_match_in_a_large_member),
        RIG_TEST(test_logical_and_anchored_signatures_keep_their_meaning),
        RIG_TEST(test_a_pattern_is_found_across_the_edges_of_windows),
        RIG_TEST(test_a_zip_in_a_video_is_unpacked_in_full),
        RIG_TEST(test_a_bomb_in_a_video_of_any_size_is_unscannable),
        RIG_TEST(test_an_archive_too_large_for_one_window_is_unscannable),
        RIG_TEST(test_doubt_in_one_window_holds_the_file_and_hides_no_malware),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
