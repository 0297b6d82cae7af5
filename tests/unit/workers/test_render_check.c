/* A render's answer is refused if anything in it is not what an honest child would send. */
/* Runs on: release, sanitizers, disk. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "rig.h"

#include "base/text.h"
#include "workers/render_check.h"
#include "workers/webp_check.h"

static const struct render_request request = {
    .max_pixels = 10000, .max_side = 120, .max_frames = 1, .memory_bytes = MIB};
static const struct dimensions sample_size = {40, 30};

static struct thumbnail read_webp(const char *name) {
    uint8_t *bytes = arena_new(&rig.arena, 20000);
    FILE *file = fopen(rig_path(name), "re");
    assert_non_null(file);
    size_t size = fread(bytes, 1, 20000, file);
    fclose(file);
    return (struct thumbnail){bytes, size};
}

static void write_webps(void) {
    rig_shell(
        "convert -size 40x30 gradient:red-none alpha.png; cwebp -quiet alpha.png -o alpha;"
        "cwebp -quiet -noalpha alpha.png -o lossy; cwebp -quiet -lossless alpha.png -o exact");
}

/* Checks a copy of just that length, so that ASan sees any read past it. */
static bool is_thumbnail(const uint8_t *bytes, size_t size, struct dimensions expected) {
    struct err e;
    uint8_t *copy = arena_new(&rig.arena, size);
    memcpy(copy, bytes, size);
    return webp_check(copy, size, expected, &e);
}

static void test_a_thumbnail_must_be_whole_and_of_the_right_size(void **state) {
    (void)state;
    write_webps();
    const char *names[] = {"lossy", "alpha", "exact"};
    for (size_t i = 0; i < COUNT(names); i++) {
        struct thumbnail webp = read_webp(names[i]);
        assert_true(is_thumbnail(webp.bytes, webp.size, sample_size));
        assert_false(is_thumbnail(webp.bytes, webp.size, (struct dimensions){41, 30}));
        assert_false(is_thumbnail(webp.bytes, webp.size, (struct dimensions){40, 29}));
        assert_false(is_thumbnail(webp.bytes, webp.size + 2, sample_size));

        uint8_t *cut = (uint8_t *)arena_copy(&rig.arena, webp.bytes, webp.size);
        for (uint32_t size = 0; size < webp.size; size++) {
            uint32_t riff_size = size - 8; /* the outer length agrees, the inner ones do not */
            memcpy(cut + 4, &riff_size, sizeof riff_size);
            assert_false(is_thumbnail(cut, size, sample_size));
        }
    }
}

static void test_a_thumbnail_holds_nothing_but_a_still_picture(void **state) {
    (void)state;
    write_webps();
    rig_shell("echo private >note; for kind in exif xmp icc; do"
              "  webpmux -set $kind note alpha -o $kind 2>/dev/null; done;"
              "webpmux -frame lossy +9 -frame alpha +9 -o moving 2>/dev/null");
    const char *names[] = {"exif", "xmp", "icc", "moving"};
    for (size_t i = 0; i < COUNT(names); i++) {
        struct thumbnail webp = read_webp(names[i]);
        assert_false(is_thumbnail(webp.bytes, webp.size, sample_size));

        uint8_t *disguised = (uint8_t *)arena_copy(&rig.arena, webp.bytes, webp.size);
        disguised[20] = 0x10; /* the flags admit only to alpha */
        assert_false(is_thumbnail(disguised, webp.size, sample_size));
    }
}

static struct thumbnail sample;

static struct render_answer honest_picture(void) {
    uint32_t size = (uint32_t)sample.size;
    return (struct render_answer){.width = 40,
                                  .height = 30,
                                  .taken = {"1970-01-01T00:00:00+00:00"},
                                  .content_type = "image/png",
                                  .kind = KIND_PHOTO,
                                  .frames = 1,
                                  .thumb_hash_bytes = THUMB_HASH_MIN_BYTES,
                                  .description.caption = "Caf\xc3\xa9",
                                  .thumbnail_bytes = {size, size, size}};
}

static struct render_answer honest_failure(void) {
    return (struct render_answer){.failure_class = FAILURE_PERMANENT, .reason = REASON_CORRUPT};
}

static bool is_accepted(struct render_answer answer) {
    size_t count = answer.thumbnail_bytes[0] ? VARIANT_COUNT : 0;
    size_t size = sizeof answer + count * sample.size + answer.redaction_bytes;
    uint8_t *bytes = arena_new(&rig.arena, size);
    memcpy(bytes, &answer, sizeof answer);
    for (size_t i = 0; i < count; i++) {
        memcpy(bytes + sizeof answer + i * sample.size, sample.bytes, sample.size);
    }
    struct render_report report;
    struct err e;
    return render_check(bytes, size, &request, &report, &e);
}

#define ASSERT_REFUSED(honest, change) \
    do { \
        struct render_answer a = honest(); \
        (void)(change); \
        assert_false(is_accepted(a)); \
    } while (0)

static void test_every_field_of_a_picture_is_checked(void **state) {
    (void)state;
    write_webps();
    sample = read_webp("lossy");
    assert_true(is_accepted(honest_picture()));
    ASSERT_REFUSED(honest_picture, a.width = 0);
    ASSERT_REFUSED(honest_picture, a.height = 31);
    ASSERT_REFUSED(honest_picture, (a.width = a.height = UINT32_MAX));
    ASSERT_REFUSED(honest_picture, a.thumbnail_bytes[2] = UINT32_MAX);
    ASSERT_REFUSED(honest_picture, (a.thumbnail_bytes[1] += 2, a.thumbnail_bytes[2] -= 2));
    ASSERT_REFUSED(honest_picture, a.redaction_bytes = REDACTION_PAIR_BYTES);
    ASSERT_REFUSED(honest_picture, a.taken = (struct time_text){"10000-01-01T00:00:00"});
    ASSERT_REFUSED(honest_picture, a.taken = (struct time_text){"0000-01-01"});
    ASSERT_REFUSED(honest_picture, a.taken = (struct time_text){"2024-01-01T00:00:00+24:00"});
    ASSERT_REFUSED(honest_picture, a.lesser_time = (struct time_text){"2024-02-30"});
    ASSERT_REFUSED(honest_picture, memset(&a.taken, '1', sizeof a.taken));
    ASSERT_REFUSED(honest_picture, a.needs_bytes = GIB);
    ASSERT_REFUSED(honest_picture,
                   (a.failure_class = FAILURE_PERMANENT, a.reason = REASON_CORRUPT));
    const char *types[] = {"", "text/html", "image/svg+xml", "video/mp4"};
    for (size_t i = 0; i < COUNT(types); i++) {
        ASSERT_REFUSED(honest_picture, TEXT_COPY(a.content_type, types[i]));
    }
}

static void test_every_field_of_a_description_is_checked(void **state) {
    (void)state;
    write_webps();
    sample = read_webp("lossy");
    assert_true(is_accepted(honest_picture()));
    ASSERT_REFUSED(honest_picture, a.kind = KIND_UNKNOWN);
    ASSERT_REFUSED(honest_picture, a.kind = KIND_COUNT);
    ASSERT_REFUSED(honest_picture, a.kind = KIND_DOCUMENT);
    ASSERT_REFUSED(honest_picture, a.text_hint = HINT_COUNT);
    ASSERT_REFUSED(honest_picture, (a.kind = KIND_VIDEO, a.frames = 0));
    ASSERT_REFUSED(honest_picture, a.kind = KIND_ANIMATION);
    ASSERT_REFUSED(honest_picture, (a.kind = KIND_ANIMATION, a.frames = INT64_MAX));
    ASSERT_REFUSED(honest_picture, a.frames = 2);
    ASSERT_REFUSED(honest_picture, a.duration_ms = 1);
    ASSERT_REFUSED(honest_picture, a.thumb_hash_bytes = 0);
    ASSERT_REFUSED(honest_picture, a.thumb_hash_bytes = THUMB_HASH_MAX_BYTES + 1);
    ASSERT_REFUSED(honest_picture, a.description.exposure.iso = 0.5);
    ASSERT_REFUSED(honest_picture, a.description.rating.value = 3);
    ASSERT_REFUSED(honest_picture, a.description.rating.is_set = 2);
    ASSERT_REFUSED(honest_picture, TEXT_COPY(a.description.tags, "no line break"));
    ASSERT_REFUSED(honest_picture, TEXT_COPY(a.description.people, "Ann\n\n"));
    ASSERT_REFUSED(honest_picture, TEXT_COPY(a.description.people, "\xff\n"));
    ASSERT_REFUSED(honest_picture,
                   memset(a.description.caption, 'x', sizeof a.description.caption));

    const double numbers[] = {NAN, INFINITY, -181, 1e300};
    for (size_t i = 0; i < COUNT(numbers); i++) {
        ASSERT_REFUSED(honest_picture, a.description.exposure.seconds = numbers[i]);
        ASSERT_REFUSED(honest_picture, a.description.exposure.f_number = numbers[i]);
        ASSERT_REFUSED(honest_picture, a.description.exposure.iso = numbers[i]);
        ASSERT_REFUSED(honest_picture, a.description.exposure.focal_length_mm = numbers[i]);
        ASSERT_REFUSED(honest_picture, a.description.place.latitude = numbers[i]);
        ASSERT_REFUSED(honest_picture, a.description.place.longitude = numbers[i]);
    }
    const char *texts[] = {"Caf\xe9", "\xed\xa0\x80", "\x1b[2J", "a\rb"};
    ASSERT_REFUSED(honest_picture, TEXT_COPY(a.description.camera, "a\nb"));
    for (size_t i = 0; i < COUNT(texts); i++) {
        ASSERT_REFUSED(honest_picture, TEXT_COPY(a.description.camera, texts[i]));
        ASSERT_REFUSED(honest_picture, TEXT_COPY(a.description.lens, texts[i]));
        ASSERT_REFUSED(honest_picture, TEXT_COPY(a.description.caption, texts[i]));
    }
}

static bool is_sheet_accepted(enum ocr_purpose purpose, struct dimensions size,
                              size_t sample_count) {
    struct render_answer answer = {.content_type = "image/png", .sheet_size = size};
    struct render_request asked = request;
    struct render_report report;
    struct err e;
    asked.ocr.purpose = purpose;
    uint8_t *bytes = arena_new(&rig.arena, sizeof answer + sample_count);
    memcpy(bytes, &answer, sizeof answer);
    return render_check(bytes, sizeof answer + sample_count, &asked, &report, &e);
}

static void test_a_sheet_must_be_wanted_and_whole(void **state) {
    (void)state;
    assert_true(is_sheet_accepted(OCR_PAGE, sample_size, 1200));
    assert_true(is_sheet_accepted(OCR_LINES, (struct dimensions){0, 0}, 0));
    assert_false(is_sheet_accepted(OCR_HINT_TOO, sample_size, 1200));
    assert_false(is_sheet_accepted(OCR_PAGE, sample_size, 1199));
    assert_false(is_sheet_accepted(OCR_PAGE, (struct dimensions){40, 0}, 0));
    assert_false(is_sheet_accepted(OCR_PAGE, (struct dimensions){65536, 65536}, 0));
}

static void test_every_field_of_a_failure_is_checked(void **state) {
    (void)state;
    assert_true(is_accepted(honest_failure()));
    ASSERT_REFUSED(honest_failure, a.failure_class = FAILURE_NONE);
    ASSERT_REFUSED(honest_failure, a.failure_class = FAILURE_ENVIRONMENT);
    ASSERT_REFUSED(honest_failure, a.failure_class = UINT32_MAX);
    ASSERT_REFUSED(honest_failure, a.reason = REASON_MALWARE);
    ASSERT_REFUSED(honest_failure, a.reason = REASON_COUNT);
    ASSERT_REFUSED(honest_failure, TEXT_COPY(a.detail, "\x1b[2J"));
    ASSERT_REFUSED(honest_failure, memset(a.detail, 'x', sizeof a.detail));
    const char *types[] = {"image", "image/", "/png", "image/png; a=b", "image/png\r\nA: b",
                           "a/b/c"};
    for (size_t i = 0; i < COUNT(types); i++) {
        ASSERT_REFUSED(honest_failure, TEXT_COPY(a.content_type, types[i]));
    }
    assert_true(is_accepted((struct render_answer){.needs_bytes = MIB + 1}));
    assert_false(is_accepted((struct render_answer){.needs_bytes = MIB}));
    assert_false(is_accepted((struct render_answer){.needs_bytes = -1}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(test_a_thumbnail_must_be_whole_and_of_the_right_size),
        RIG_TEST(test_a_thumbnail_holds_nothing_but_a_still_picture),
        RIG_TEST(test_every_field_of_a_picture_is_checked),
        RIG_TEST(test_every_field_of_a_description_is_checked),
        RIG_TEST(test_every_field_of_a_failure_is_checked),
        RIG_TEST(test_a_sheet_must_be_wanted_and_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
