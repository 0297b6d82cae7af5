/* Finds towns by where they are. Over the distances in question the earth may be taken as flat. */
#include <math.h>

#include "model/places/table.h"

#define KM_PER_DEGREE 111.2

/* A town's name reaches this far beyond the radius that its people would fill. */
#define OUTSKIRTS_KM 5.0
#define PEOPLE_PER_KM2 4000.0
#define REACH_MAX_KM 30.0
#define POPULATION_MIN 500.0 /* also stands for an unknown one */
#define PULLING_POPULATION_MAX 1e6

#define REGION_MAX_KM 150.0
#define ZONE_MAX_KM 550.0

/* Walks the spots between two corners. */
struct walk {
    struct place south_west;
    struct place north_east;
    size_t band;
    bool has_wrapped; /* past the date line */
    size_t next;
    size_t end; /* of the band */
};

static size_t band_of(double latitude) {
    return (size_t)fmin(fmax((latitude + 90) * BANDS_PER_DEGREE, 0), 180 * BANDS_PER_DEGREE - 1);
}

static void enter_band(struct walk *walk, size_t band) {
    const uint32_t *firsts = section_start(SECTION_BANDS);
    size_t low = firsts[band];
    for (size_t high = firsts[band + 1]; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (spot_at(middle)->at.longitude < walk->south_west.longitude) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    walk->band = band;
    walk->has_wrapped = false;
    walk->next = low;
    walk->end = firsts[band + 1];
}

static struct walk walk_between(struct place south_west, struct place north_east) {
    struct walk walk = {.south_west = south_west, .north_east = north_east};
    enter_band(&walk, band_of(south_west.latitude));
    return walk;
}

static struct walk walk_around(struct place place, double km) {
    double north = km / KM_PER_DEGREE;
    double east = north / cos(place.latitude * M_PI / 180);
    double west_edge = east < 180 ? remainder(place.longitude - east, 360) : -180;
    double east_edge = east < 180 ? remainder(place.longitude + east, 360) : 180;
    return walk_between((struct place){place.latitude - north, west_edge},
                        (struct place){place.latitude + north, east_edge});
}

static const struct spot *walk_next(struct walk *walk) {
    const uint32_t *firsts = section_start(SECTION_BANDS);
    for (;;) {
        bool will_wrap =
            walk->south_west.longitude > walk->north_east.longitude && !walk->has_wrapped;
        double east_edge = will_wrap ? 180 : walk->north_east.longitude;
        while (walk->next < walk->end && spot_at(walk->next)->at.longitude <= east_edge) {
            const struct spot *spot = spot_at(walk->next++);
            if (spot->at.latitude >= walk->south_west.latitude &&
                spot->at.latitude <= walk->north_east.latitude) {
                return spot;
            }
        }
        if (will_wrap) {
            walk->has_wrapped = true;
            walk->next = firsts[walk->band];
        } else if (walk->band < band_of(walk->north_east.latitude)) {
            enter_band(walk, walk->band + 1);
        } else {
            return NULL;
        }
    }
}

/* The position that is being named. */
struct origin {
    struct place place;
    double narrowing; /* of a degree of longitude */
    const struct border *border;
};

static struct origin origin_at(struct place place) {
    return (struct origin){.place = place, .narrowing = cos(place.latitude * M_PI / 180)};
}

static double distance_km(const struct origin *from, const struct spot *to) {
    double north = to->at.latitude - from->place.latitude;
    double east = fabs(to->at.longitude - from->place.longitude);
    east = SMALLER(east, 360 - east) * from->narrowing;
    return sqrt(north * north + east * east) * KM_PER_DEGREE;
}

static bool is_same_point(const struct point *one, const struct point *other) {
    return one->latitude == other->latitude && one->longitude == other->longitude;
}

/* Counts the edges that lie due east of the place. */
static bool is_within(const struct border *border, struct place place) {
    if (place.latitude < border->south_west.latitude ||
        place.latitude > border->north_east.latitude ||
        place.longitude < border->south_west.longitude ||
        place.longitude > border->north_east.longitude) {
        return false;
    }
    const struct point *ring =
        (const struct point *)section_start(SECTION_CORNERS) + border->first_corner;
    const struct point *last = ring + border->corner_count - 1;
    bool is_inside = false;
    for (const struct point *a = ring; a < last; a++) {
        const struct point *b = a + 1;
        if ((a->latitude > place.latitude) != (b->latitude > place.latitude)) {
            double share = (place.latitude - a->latitude) / (b->latitude - a->latitude);
            is_inside ^= a->longitude + share * (b->longitude - a->longitude) > place.longitude;
        }
        if (is_same_point(b, ring)) ring = ++a + 1;
    }
    return is_inside;
}

static const struct border *find_border(struct place place) {
    const struct border *borders = section_start(SECTION_BORDERS);
    place.longitude = fmin(place.longitude, nextafter(180, 0));
    for (size_t i = 0; i < section_size(SECTION_BORDERS) / sizeof *borders; i++) {
        if (is_within(&borders[i], place)) return &borders[i];
    }
    return NULL;
}

static bool is_near_land(struct place place) {
    const size_t rows = (size_t)180 * LAND_CELLS_PER_DEGREE;
    size_t row = SMALLER((size_t)((place.latitude + 90) * LAND_CELLS_PER_DEGREE), rows - 1);
    size_t column = (size_t)((place.longitude + 180) * LAND_CELLS_PER_DEGREE) % (2 * rows);
    size_t cell = row * 2 * rows + column;
    return ((const uint8_t *)section_start(SECTION_LAND))[cell / 8] >> (cell % 8) & 1;
}

/* Of the towns whose names reach the origin, the one that pulls most. A larger town pulls from
 * further away, but only by the fourth root of its size, so that a suburb keeps its own streets. */
static const struct entry *find_town(const struct origin *origin, double most_km) {
    const struct entry *town = NULL;
    double least = INFINITY;
    struct walk walk = walk_around(origin->place, most_km);
    for (const struct spot *spot; (spot = walk_next(&walk));) {
        if (spot->country != origin->border->country) continue;
        double km = distance_km(origin, spot);
        double people = LARGER(spot->population, POPULATION_MIN);
        double beyond_km = LARGER(km - OUTSKIRTS_KM, 0);
        if (km > most_km || beyond_km * beyond_km * M_PI * PEOPLE_PER_KM2 > people) continue;
        double weighted = km / sqrt(sqrt(SMALLER(people, PULLING_POPULATION_MAX)));
        if (weighted >= least) continue;
        least = weighted;
        town = entry_at(spot->entry);
    }
    return town;
}

/* If the origin has a border, only the spots of its country count. */
static const struct spot *find_nearest(const struct origin *origin, double most_km) {
    const struct spot *nearest = NULL;
    for (int shift = 6; !nearest && shift >= 0; shift -= 2) {
        double least_km = most_km / (1 << shift);
        struct walk walk = walk_around(origin->place, least_km);
        for (const struct spot *spot; (spot = walk_next(&walk));) {
            if (origin->border && spot->country != origin->border->country) continue;
            double km = distance_km(origin, spot);
            if (km >= least_km) continue;
            least_km = km;
            nearest = spot;
        }
    }
    return nearest;
}

/* The table has no outlines of regions. So the nearest town's region is trusted only if no other
 * region has a town within half as far again. */
static const struct entry *find_region(const struct origin *origin) {
    const struct spot *nearest = find_nearest(origin, REGION_MAX_KM);
    if (!nearest) return NULL;
    uint32_t region = entry_at(nearest->entry)->parent;
    double doubt_km = 1.5 * distance_km(origin, nearest);
    struct walk walk = walk_around(origin->place, doubt_km);
    for (const struct spot *spot; (spot = walk_next(&walk));) {
        if (spot->country == nearest->country && entry_at(spot->entry)->parent != region &&
            distance_km(origin, spot) < doubt_km) {
            return NULL;
        }
    }
    return entry_at(region);
}

/* The borders run far out to sea, and the map of the land misses some small islands. */
static const struct entry *find_entry(struct place place) {
    struct origin origin = origin_at(place);
    origin.border = find_border(place);
    if (!origin.border) return NULL;
    if (!is_near_land(place)) return find_town(&origin, OUTSKIRTS_KM);

    const struct entry *entry = find_town(&origin, REACH_MAX_KM);
    if (!entry) entry = find_region(&origin);
    if (!entry && origin.border->entry != NO_ENTRY) entry = entry_at(origin.border->entry);
    return entry;
}

bool gazetteer_at(struct place place, struct named_place *found) {
    const struct entry *entry =
        place_is_known(place) && place_is_valid(place) ? find_entry(place) : NULL;
    *found = entry ? entry_to_named_place(entry) : (struct named_place){0};
    return entry != NULL;
}

size_t gazetteer_list(struct place south_west, struct place north_east, struct named_place *found,
                      size_t most) {
    struct ranking ranking = {.most = most};
    struct walk walk = walk_between(south_west, north_east);
    for (const struct spot *spot; (spot = walk_next(&walk));) {
        const struct entry *town = entry_at(spot->entry);
        if (spot_at(town->spot) == spot) ranking_add(&ranking, town, spot->population);
    }
    return ranking_to_named_places(&ranking, found);
}

const char *gazetteer_time_zone(struct place place) {
    if (!place_is_known(place) || !place_is_valid(place)) return NULL;
    struct origin origin = origin_at(place);
    origin.border = find_border(place);
    const struct spot *nearest = find_nearest(&origin, ZONE_MAX_KM);
    if (!nearest && origin.border) {
        origin.border = NULL;
        nearest = find_nearest(&origin, ZONE_MAX_KM);
    }
    const uint32_t *zones = section_start(SECTION_ZONES);
    return nearest ? text_at(zones[nearest->zone]) : NULL;
}
