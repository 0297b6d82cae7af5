/* Groups photos by the squares of a grid on a Web Mercator map. A square is 64 pixels wide at the
 * given zoom, where zoom 0 shows the world 256 pixels wide. The memory is fixed: whenever more than
 * CLUSTERS_MAX squares have photos, the grid becomes that of the next lower zoom. */
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "model/picture.h"

#define CLUSTERS_MAX 1000
#define ZOOM_MAX 24

/* The area between the two corners holds all of a cluster's photos, and none of another's. */
struct cluster {
    int64_t count;
    struct place sum; /* of its photos' places; see cluster_centre */
    struct place south_west;
    struct place north_east;
    int64_t newest_key;
    int64_t newest_ms;
};

/* The grid lives in the arena. `zoom` is from 0 to ZOOM_MAX. */
struct cluster_grid *cluster_grid_new(struct arena *a, int zoom);
void cluster_grid_add(struct cluster_grid *grid, int64_t key, int64_t sort_ms, struct place place);

/* Gives the clusters, the largest first. No photo may be added afterwards. */
const struct cluster *cluster_grid_finish(struct cluster_grid *grid, size_t *count);

struct place cluster_centre(const struct cluster *cluster);
