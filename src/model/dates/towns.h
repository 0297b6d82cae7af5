/* The world's towns of 15,000 people or more, from south to north. vendor/towns.sh compiles this
 * table from GeoNames data. It is part of the executable, so only the pages in use take memory. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct town {
    float latitude;
    float longitude;
    uint16_t zone; /* an index into town_zone_names */
};

extern const struct town towns[];
extern const size_t town_count;
extern const char *const town_zone_names[];
