/* Resized and rotated images keep their colours and detail. */
/* Runs on: release, sanitizers, disk. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render/image/canvas.h"
#include "render/image/convolve.h"
#include "samples.h"

typedef uint8_t painter(uint32_t x, uint32_t y);

static struct image resized(painter *paint, struct dimensions from, struct dimensions to) {
    struct image image = image_plan(CHANNELS_RGB, from, UPRIGHT);
    image.plane_count = 1;
    assert_true(image_allocate(&image));
    for (uint32_t y = 0; y < from.height; y++) {
        for (uint32_t x = 0; x < from.width; x++) {
            image.planes[0].samples[y * from.width + x] = paint(x, y);
        }
    }

    struct image result = image_plan(CHANNELS_RGB, to, UPRIGHT);
    assert_true(image_allocate(&result));
    struct resizer *r = resizer_open(image.planes[0].grid, &result.planes[0]);
    for (size_t y = 0; y < from.height; y++) {
        resizer_add_row(r, image.planes[0].samples + y * from.width);
    }
    resizer_close(r);
    image_release(&image);
    return result;
}

static uint8_t paint_flat(uint32_t x, uint32_t y) {
    (void)x;
    (void)y;
    return 201;
}

static uint8_t paint_checks(uint32_t x, uint32_t y) {
    return (x + y) % 2 ? 255 : 0;
}

static double wave(double x, double y) {
    return 128 + 60 * sin(x / 7) + 60 * cos(y / 9);
}

static uint8_t paint_wave(uint32_t x, uint32_t y) {
    return (uint8_t)lround(wave(x + 0.5, y + 0.5));
}

static void a_flat_colour_stays_exact_at_any_ratio(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        struct dimensions from = {1 + next_random(&seed) % 300, 1 + next_random(&seed) % 90};
        struct dimensions to = {1 + next_random(&seed) % 70, 1 + next_random(&seed) % 70};
        if (round == 0) from.width = 65535;
        struct image image = resized(paint_flat, from, to);
        for (size_t i = 0; i < plane_bytes(image.planes); i++) {
            assert_int_equal(image.planes[0].samples[i], 201);
        }
        image_release(&image);
    }
}

static void the_same_size_changes_nothing(void **state) {
    (void)state;
    struct dimensions size = {37, 21};
    struct image image = resized(paint_checks, size, size);
    for (uint32_t i = 0; i < 37 * 21; i++) {
        assert_int_equal(image.planes[0].samples[i], paint_checks(i % 37, i / 37));
    }
    image_release(&image);
}

static void detail_too_fine_to_keep_becomes_grey_not_moire(void **state) {
    (void)state;
    struct image image =
        resized(paint_checks, (struct dimensions){331, 257}, (struct dimensions){100, 78});
    for (size_t i = 0; i < plane_bytes(image.planes); i++) {
        assert_in_range(image.planes[0].samples[i], 125, 130);
    }
    image_release(&image);
}

static void coarse_detail_keeps_its_place_and_contrast(void **state) {
    (void)state;
    struct image image =
        resized(paint_wave, (struct dimensions){330, 250}, (struct dimensions){100, 100});
    for (int y = 3; y < 97; y++) {
        for (int x = 3; x < 97; x++) {
            double expected = wave((x + 0.5) * 3.3, (y + 0.5) * 2.5);
            assert_true(fabs(image.planes[0].samples[y * 100 + x] - expected) < 1.5);
        }
    }
    image_release(&image);
}

static void the_vector_code_agrees_with_the_portable_code(void **state) {
    (void)state;
    enum { WIDTH = 3 * CONVOLVE_BLOCK, TAPS_MAX = 3 * ACROSS_TAP_BLOCK };
    const struct convolver *convolvers[] = {&convolver_portable, convolver_fastest()};
    uint64_t seed = 2;
    for (size_t round = 0; round < 200; round++) {
        uint8_t samples[TAPS_MAX][WIDTH];
        const uint8_t *rows[TAPS_MAX];
        int16_t weights[WIDTH * TAPS_MAX];
        uint32_t firsts[WIDTH];
        for (size_t i = 0; i < COUNT(weights); i++) {
            samples[i / WIDTH][i % WIDTH] = (uint8_t)next_random(&seed);
            rows[i / WIDTH] = samples[i / WIDTH];
            weights[i] = (int16_t)((int)(next_random(&seed) % 2400) - (round % 2 ? 700 : 1200));
            firsts[i % WIDTH] = next_random(&seed) % (WIDTH - TAPS_MAX);
        }

        int16_t combined[2][WIDTH];
        uint8_t finished[2][WIDTH];
        for (size_t i = 0; i < 2; i++) {
            convolvers[i]->down(combined[i], WIDTH, rows, weights, 2 + round % 12 * 2);
            convolvers[i]->across(finished[i], WIDTH, combined[i], firsts, weights,
                                  (1 + round % 3) * ACROSS_TAP_BLOCK);
        }
        assert_memory_equal(combined[0], combined[1], sizeof combined[0]);
        assert_memory_equal(finished[0], finished[1], sizeof finished[0]);
    }
}

static void assert_nothing_bleeds(bool is_premultiplied) {
    uint8_t row[64][4];
    for (size_t x = 0; x < 64; x++) memcpy(row[x], x % 8 < 4 ? "\xff\0\0\xff" : "\0\xff\0\0", 4);
    struct raster raster = raster_of(LAYOUT_RGBA, (struct dimensions){64, 1});
    raster.is_premultiplied = is_premultiplied;
    struct canvas *canvas = canvas_open(&raster, (struct dimensions){10, 1}, UPRIGHT);
    canvas_add_pixels(canvas, (const uint8_t *)row);

    struct image image;
    assert_true(canvas_finish(canvas, &image));
    assert_memory_equal(image.planes[0].samples, image.planes[3].samples, 10);
    assert_memory_equal(image.planes[1].samples, (uint8_t[10]){0}, 10);
    image_release(&image);
    canvas_close(canvas);
}

static void an_invisible_colour_does_not_bleed(void **state) {
    (void)state;
    assert_nothing_bleeds(false);
    assert_nothing_bleeds(true);
}

/* Odd sides, where a mirrored chroma plane can end up a pixel away from its luma. */
static struct image oriented_wave(unsigned exif_value) {
    enum { WIDTH = 75, HEIGHT = 45 };
    struct orientation o = orientation_from_exif(exif_value);
    struct dimensions stored = orientation_apply(o, (struct dimensions){WIDTH, HEIGHT});
    struct raster raster = raster_of(LAYOUT_YCBCR, stored);
    struct canvas *canvas =
        canvas_open(&raster, (struct dimensions){stored.width / 3, stored.height / 3}, o);

    for (uint32_t y = 0; y < stored.height; y++) {
        uint8_t row[WIDTH];
        for (uint32_t x = 0; x < stored.width; x++) {
            /* Where each stored pixel is shown, from the EXIF standard. */
            uint32_t far_x = stored.width - 1 - x;
            uint32_t far_y = stored.height - 1 - y;
            const uint32_t shown[][2] = {{x, y}, {far_x, y}, {far_x, far_y}, {x, far_y},
                                         {y, x}, {far_y, x}, {far_y, far_x}, {y, far_x}};
            row[x] = paint_wave(shown[exif_value - 1][0], shown[exif_value - 1][1]);
        }
        for (size_t plane = 0; plane < 3; plane++) canvas_add_samples(canvas, plane, row);
    }
    struct image image;
    assert_true(canvas_finish(canvas, &image));
    canvas_close(canvas);
    return image;
}

static void every_orientation_gives_the_same_upright_planes(void **state) {
    (void)state;
    struct image expected = oriented_wave(1);
    for (unsigned value = 2; value <= 8; value++) {
        struct image image = oriented_wave(value);
        assert_memory_equal(&image.size, &expected.size, sizeof image.size);
        for (size_t p = 0; p < 3; p++) {
            for (size_t i = 0; i < plane_bytes(&image.planes[p]); i++) {
                assert_true(abs(image.planes[p].samples[i] - expected.planes[p].samples[i]) <= 1);
            }
        }
        image_release(&image);
    }
    image_release(&expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flat_colour_stays_exact_at_any_ratio),
        cmocka_unit_test(the_same_size_changes_nothing),
        cmocka_unit_test(detail_too_fine_to_keep_becomes_grey_not_moire),
        cmocka_unit_test(coarse_detail_keeps_its_place_and_contrast),
        cmocka_unit_test(the_vector_code_agrees_with_the_portable_code),
        cmocka_unit_test(an_invisible_colour_does_not_bleed),
        cmocka_unit_test(every_orientation_gives_the_same_upright_planes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
