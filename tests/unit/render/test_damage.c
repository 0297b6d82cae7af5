/* Truncated and damaged files are rendered or refused with the right reason, and never crash. */
/* Runs on: sanitizers, disk. */
#include <libexif/exif-tag.h>
#include <webp/decode.h>

#include "samples.h"

static const struct jpeg_recipe recipes[] = {
    {.progressive = false},       {.progressive = true}, {.arithmetic = true},
    {.scan_per_component = true}, {.restart_rows = 1},   {.rgb = true},
};

static struct buffer first_bytes(const struct buffer *file, size_t size) {
    return (struct buffer){.bytes = file->bytes, .size = size};
}

static void assert_same_thumbnails(const struct buffer *file, const struct buffer *other) {
    struct render_result a = sample_render(file, default_limits);
    struct render_result b = sample_render(other, default_limits);
    assert_string_equal(a.failure.detail, "");
    assert_string_equal(b.failure.detail, "");
    for (size_t v = 0; v < VARIANT_COUNT; v++) {
        assert_int_equal(a.thumbnails[v].size, b.thumbnails[v].size);
        assert_memory_equal(a.thumbnails[v].bytes, b.thumbnails[v].bytes, a.thumbnails[v].size);
    }
    render_result_release(&a);
    render_result_release(&b);
}

/* Past the signature, and short of the trailers that hold no pixels. */
static void assert_cuts_are_truncated(const struct buffer *file, size_t limit) {
    for (size_t size = 20; size < limit; size += size < 200 ? 1 : 23) {
        struct buffer cut = first_bytes(file, size);
        enum reason reason = sample_outcome(&cut);
        if (reason != REASON_TRUNCATED) {
            fail_msg("%.4s: %zu of %zu bytes gave reason %d", file->bytes, size, file->size,
                     reason);
        }
    }
}

static void a_file_cut_anywhere_is_truncated(void **state) {
    (void)state;
    struct buffer file;
    for (size_t kind = 0; sample_of_kind(kind, &file); kind++) {
        assert_cuts_are_truncated(&file, file.size - 12);
        buffer_release(&file);
    }
    for (size_t i = 0; i < COUNT(recipes); i++) {
        file = sample_jpeg(recipes[i]);
        assert_cuts_are_truncated(&file, recipes[i].arithmetic ? file.size * 3 / 4 : file.size - 2);
        buffer_release(&file);
    }
}

static void a_jpeg_cut_at_any_marker_is_truncated(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(recipes); i++) {
        struct buffer file = sample_jpeg(recipes[i]);
        for (size_t size = 3; size < file.size - 2; size++) {
            if (file.bytes[size] != '\xff' || file.bytes[size + 1] == 0) continue;
            struct buffer cut = first_bytes(&file, size);
            assert_int_equal(sample_outcome(&cut), REASON_TRUNCATED);
        }
        buffer_release(&file);
    }
}

static void a_jpeg_needs_no_end_marker(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT(recipes); i++) {
        struct buffer file = sample_jpeg(recipes[i]);
        for (size_t missing = 1; missing <= 2; missing++) {
            struct buffer cut = first_bytes(&file, file.size - missing);
            assert_same_thumbnails(&file, &cut);
        }
        buffer_release(&file);
    }
}

static void a_jpeg_with_a_hole_is_corrupt(void **state) {
    (void)state;
    struct buffer file = sample_jpeg(recipes[0]);
    struct buffer holed = {0};
    buffer_add(&holed, file.bytes, file.size / 2);
    buffer_add(&holed, file.bytes + file.size - 100, 100);
    assert_int_equal(sample_outcome(&holed), REASON_CORRUPT);
    buffer_release(&holed);
    buffer_release(&file);
}

static void stray_bytes_between_jpeg_segments_do_no_harm(void **state) {
    (void)state;
    enum { JFIF_END = 20 };
    struct buffer file = sample_jpeg(recipes[0]);
    struct buffer padded = {0};
    buffer_add(&padded, file.bytes, JFIF_END);
    buffer_add_text(&padded, "stray");
    buffer_add(&padded, file.bytes + JFIF_END, file.size - JFIF_END);
    assert_same_thumbnails(&file, &padded);
    buffer_release(&padded);
    buffer_release(&file);
}

static void data_after_the_picture_changes_nothing(void **state) {
    (void)state;
    struct buffer file;
    for (size_t kind = 0; sample_of_kind(kind, &file); kind++) {
        struct buffer twice = {0};
        for (int i = 0; i < 2; i++) buffer_add(&twice, file.bytes, file.size);
        assert_same_thumbnails(&file, &twice);
        buffer_release(&twice);
        buffer_release(&file);
    }
}

static void a_failed_read_is_not_blamed_on_the_picture(void **state) {
    (void)state;
    struct render_result result;
    render_picture(-1, &default_limits, &result);
    assert_int_equal(result.failure.class, FAILURE_TRANSIENT);
    assert_int_equal(result.failure.reason, REASON_PAYLOAD_MISSING);
}

static void assert_consistent(const struct render_result *result) {
    if (result->failure.class != FAILURE_NONE) {
        assert_int_equal(result->failure.class, FAILURE_PERMANENT);
        assert_null(result->thumbnails[VARIANT_L].bytes);
        return;
    }
    for (enum variant v = 0; v < VARIANT_COUNT; v++) {
        struct dimensions expected = variant_dimensions(v, result->picture.upright);
        const struct render_thumbnail *t = &result->thumbnails[v];
        int width = 0;
        int height = 0;
        assert_true(WebPGetInfo(t->bytes, t->size, &width, &height));
        assert_true((uint32_t)width == expected.width && (uint32_t)height == expected.height);
    }
}

static void a_jpeg_of_any_shape_gives_thumbnails(void **state) {
    (void)state;
    const struct dimensions sizes[] = {{1, 1},    {17, 9},     {150, 9},   {9, 151},
                                       {600, 9},  {9, 601},    {2401, 15}, {4803, 1},
                                       {1, 9601}, {30000, 20}, {20, 36861}};
    for (size_t i = 0; i < 2 * COUNT(sizes); i++) {
        struct buffer file = sample_jpeg((struct jpeg_recipe){.size = sizes[i / 2], .rgb = i % 2});
        struct render_result result = sample_render(&file, default_limits);
        assert_string_equal(result.failure.detail, "");
        assert_consistent(&result);
        render_result_release(&result);
        buffer_release(&file);
    }
}

/* Half of the changes go to the headers, where one byte matters most. */
static void render_mutations(const struct buffer *file, uint64_t seed) {
    struct render_limits limits = default_limits;
    limits.max_pixels = 100000;
    for (int round = 0; round < 150; round++) {
        struct buffer mutant = {0};
        buffer_add(&mutant, file->bytes, file->size);
        for (uint32_t left = 1 + next_random(&seed) % 3; left > 0; left--) {
            size_t reach = next_random(&seed) % 2 ? SMALLER(file->size, 120) : file->size;
            size_t at = next_random(&seed) % reach;
            const uint32_t values[] = {0, 1, 0x80, 0xff, next_random(&seed), next_random(&seed)};
            mutant.bytes[at] = (char)values[next_random(&seed) % COUNT(values)];
        }
        struct render_result result = sample_render(&mutant, limits);
        assert_consistent(&result);
        render_result_release(&result);
        buffer_release(&mutant);
    }
}

static void a_mutated_file_gives_thumbnails_or_a_permanent_failure(void **state) {
    (void)state;
    struct buffer file;
    for (size_t kind = 0; sample_of_kind(kind, &file); kind++) {
        render_mutations(&file, kind);
        buffer_release(&file);
    }

    const struct sample_tag tags[] = {{EXIF_TAG_ORIENTATION, .number = 6},
                                      {EXIF_TAG_DATE_TIME_ORIGINAL, .text = "2023:12:30 23:04:21"}};
    struct buffer exif = sample_exif(tags, COUNT(tags));
    file = sample_jpeg((struct jpeg_recipe){.exif = exif, .restart_rows = 1});
    render_mutations(&file, 99);
    buffer_release(&file);
    buffer_release(&exif);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_cut_anywhere_is_truncated),
        cmocka_unit_test(a_jpeg_cut_at_any_marker_is_truncated),
        cmocka_unit_test(a_jpeg_needs_no_end_marker),
        cmocka_unit_test(a_jpeg_with_a_hole_is_corrupt),
        cmocka_unit_test(stray_bytes_between_jpeg_segments_do_no_harm),
        cmocka_unit_test(data_after_the_picture_changes_nothing),
        cmocka_unit_test(a_failed_read_is_not_blamed_on_the_picture),
        cmocka_unit_test(a_jpeg_of_any_shape_gives_thumbnails),
        cmocka_unit_test(a_mutated_file_gives_thumbnails_or_a_permanent_failure),
    };
    render_prepare();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
