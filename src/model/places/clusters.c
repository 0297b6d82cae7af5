#include "model/places/clusters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SQUARES_AT_ZOOM_0 4                            /* along each side of the world */
#define FINEST_SQUARES (SQUARES_AT_ZOOM_0 << ZOOM_MAX) /* likewise */
#define MAP_EDGE_DEGREES 85.0511                       /* the latitude at which the map is square */
#define SLOT_BITS 13

/* A square of the grid, counted from the south-west. */
struct square {
    uint32_t column;
    uint32_t row;
};

struct cluster_grid {
    int shift; /* from a square at ZOOM_MAX to one of this grid */
    size_t count;
    struct cluster clusters[CLUSTERS_MAX + 1];
    struct square squares[CLUSTERS_MAX + 1];
    uint16_t slots[1 << SLOT_BITS]; /* a hash table of squares: an index plus one, or 0 */

    /* The row at ZOOM_MAX of each whole degree from 90° south. Rows in between are interpolated,
     * since the projection itself would take most of the time for a large library. */
    double rows[180 + 2];
};

struct cluster_grid *cluster_grid_new(struct arena *a, int zoom) {
    struct cluster_grid *grid = ARENA_NEW(a, struct cluster_grid);
    grid->shift = ZOOM_MAX - zoom;
    for (size_t i = 0; i < COUNT(grid->rows); i++) {
        double degrees = fmin(fmax((double)i - 90, -MAP_EDGE_DEGREES), MAP_EDGE_DEGREES);
        grid->rows[i] = (0.5 + atanh(sin(degrees * M_PI / 180)) / (2 * M_PI)) * FINEST_SQUARES;
    }
    return grid;
}

static struct square square_of(const struct cluster_grid *grid, struct place place) {
    double from_pole = place.latitude + 90;
    int degree = (int)from_pole;
    const double *rows = grid->rows + degree;
    uint32_t row = (uint32_t)(rows[0] + (rows[1] - rows[0]) * (from_pole - degree));
    uint32_t column = (uint32_t)((place.longitude + 180) * (FINEST_SQUARES / 360.0));
    return (struct square){SMALLER(column, FINEST_SQUARES - 1U) >> grid->shift, row >> grid->shift};
}

static inline void merge(struct cluster *into, const struct cluster *part) {
    into->count += part->count;
    into->sum.latitude += part->sum.latitude;
    into->sum.longitude += part->sum.longitude;
    into->south_west.latitude = SMALLER(into->south_west.latitude, part->south_west.latitude);
    into->south_west.longitude = SMALLER(into->south_west.longitude, part->south_west.longitude);
    into->north_east.latitude = LARGER(into->north_east.latitude, part->north_east.latitude);
    into->north_east.longitude = LARGER(into->north_east.longitude, part->north_east.longitude);
    if (part->newest_ms > into->newest_ms ||
        (part->newest_ms == into->newest_ms && part->newest_key > into->newest_key)) {
        into->newest_ms = part->newest_ms;
        into->newest_key = part->newest_key;
    }
}

static inline void put(struct cluster_grid *grid, struct square square,
                       const struct cluster *part) {
    uint32_t slot = (square.column * 0x9E3779B1U + square.row * 0x85EBCA6BU) >> (32 - SLOT_BITS);
    for (; grid->slots[slot]; slot = (slot + 1) % COUNT(grid->slots)) {
        size_t index = grid->slots[slot] - 1U;
        if (grid->squares[index].column != square.column || grid->squares[index].row != square.row)
            continue;
        merge(&grid->clusters[index], part);
        return;
    }
    grid->squares[grid->count] = square;
    grid->clusters[grid->count] = *part;
    grid->slots[slot] = (uint16_t)++grid->count;
}

/* Joins each four squares into one. A cluster only ever moves towards the start of the array. */
static void zoom_out(struct cluster_grid *grid) {
    size_t count = grid->count;
    grid->shift++;
    grid->count = 0;
    memset(grid->slots, 0, sizeof grid->slots);
    for (size_t i = 0; i < count; i++) {
        struct cluster part = grid->clusters[i];
        put(grid, (struct square){grid->squares[i].column / 2, grid->squares[i].row / 2}, &part);
    }
}

void cluster_grid_add(struct cluster_grid *grid, int64_t key, int64_t sort_ms, struct place place) {
    if (!(fabs(place.latitude) <= 90 && fabs(place.longitude) <= 180)) return; /* a damaged row */
    put(grid, square_of(grid, place), &(struct cluster){1, place, place, place, key, sort_ms});
    while (grid->count > CLUSTERS_MAX) zoom_out(grid);
}

static int largest_first(const void *one, const void *other) {
    const struct cluster *a = one;
    const struct cluster *b = other;
    if (a->count != b->count) return a->count < b->count ? 1 : -1;
    return (a->newest_key < b->newest_key) - (a->newest_key > b->newest_key);
}

const struct cluster *cluster_grid_finish(struct cluster_grid *grid, size_t *count) {
    qsort(grid->clusters, grid->count, sizeof *grid->clusters, largest_first);
    *count = grid->count;
    return grid->clusters;
}

/* Rounding could take the mean of equal places just outside them. */
struct place cluster_centre(const struct cluster *c) {
    double latitude = c->sum.latitude / (double)c->count;
    double longitude = c->sum.longitude / (double)c->count;
    return (struct place){fmin(fmax(latitude, c->south_west.latitude), c->north_east.latitude),
                          fmin(fmax(longitude, c->south_west.longitude), c->north_east.longitude)};
}
