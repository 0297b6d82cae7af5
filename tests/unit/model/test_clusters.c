/* Runs on: sanitizers. */
#include <math.h>

#include "../testing.h"
#include "model/places/clusters.h"

#define PHOTOS 3000

static bool holds(const struct cluster *c, struct place place) {
    return place.latitude >= c->south_west.latitude && place.latitude <= c->north_east.latitude &&
           place.longitude >= c->south_west.longitude && place.longitude <= c->north_east.longitude;
}

/* A photo's key is its index, and its time is the key's last digit. */
static const struct cluster *group(struct arena *a, const struct place *places, size_t count,
                                   int zoom, size_t *cluster_count) {
    struct cluster_grid *grid = cluster_grid_new(a, zoom);
    for (size_t i = 0; i < count; i++)
        cluster_grid_add(grid, (int64_t)i, (int64_t)i % 10, places[i]);
    return cluster_grid_finish(grid, cluster_count);
}

static void check_cluster(const struct cluster *c, const struct place *places) {
    int64_t within = 0;
    int64_t newest = 0;
    for (int64_t key = 0; key < PHOTOS; key++) {
        if (!holds(c, places[key])) continue;
        if (within++ == 0 || key % 10 >= newest % 10) newest = key;
    }
    assert_int_equal(c->count, within);
    assert_int_equal(c->newest_key, newest);
    assert_true(holds(c, cluster_centre(c)));
}

/* The places are on a coarse lattice, so that some are equal, and some on a pole or the date line.
 */
static void each_photo_lies_in_the_area_of_its_own_cluster_alone(UNUSED void **state) {
    uint64_t seed = 1;
    for (int zoom = 0; zoom <= ZOOM_MAX; zoom += 3) {
        struct arena a = {0};
        struct place *places = ARENA_ARRAY(&a, struct place, PHOTOS);
        for (size_t i = 0; i < PHOTOS; i++) {
            double scale = i % 2 ? 1 : 1e-3;
            places[i] = (struct place){((double)random_below(&seed, 61) * 3 - 90) * scale,
                                       ((double)random_below(&seed, 61) * 6 - 180) * scale};
        }
        size_t count = 0;
        int64_t total = 0;
        const struct cluster *clusters = group(&a, places, PHOTOS, zoom, &count);
        assert_in_range(count, zoom < 6 ? 16 : CLUSTERS_MAX / 4, CLUSTERS_MAX);
        for (size_t i = 0; i < count; i++) {
            check_cluster(&clusters[i], places);
            assert_true(i == 0 || clusters[i].count <= clusters[i - 1].count);
            total += clusters[i].count;
        }
        assert_int_equal(total, PHOTOS);
        arena_release(&a);
    }
}

/* At 60° north a degree of latitude is twice as long on the map as at the equator. */
static void a_square_is_square_on_the_map(UNUSED void **state) {
    static const struct {
        double latitude;
        size_t squares;
    } cases[] = {{0, 46}, {60, 93}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct arena a = {0};
        struct place line[1000];
        size_t count = 0;
        for (size_t n = 0; n < COUNT(line); n++)
            line[n] = (struct place){cases[i].latitude + (double)n / 1000, 10};
        group(&a, line, COUNT(line), 12, &count);
        assert_in_range(count, cases[i].squares - 1, cases[i].squares + 1);
        arena_release(&a);
    }
}

static void a_place_that_is_not_on_earth_is_left_out(UNUSED void **state) {
    const struct place places[] = {{214, 0}, {0, -214}, {NAN, 1}, {1, 1}};
    struct arena a = {0};
    size_t count = 0;
    assert_int_equal(group(&a, places, COUNT(places), 0, &count)->count, 1);
    assert_int_equal(count, 1);
    arena_release(&a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_photo_lies_in_the_area_of_its_own_cluster_alone),
        cmocka_unit_test(a_square_is_square_on_the_map),
        cmocka_unit_test(a_place_that_is_not_on_earth_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
