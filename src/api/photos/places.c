/* What a map needs: the clusters of a list's photos, the world's towns, and its source of tiles. */
#include <math.h>
#include <stdlib.h>

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/annotations.h"
#include "api/photos/list_filter.h"
#include "api/photos/views.h"
#include "app/sharing/access.h"
#include "model/places/clusters.h"
#include "store/search/search.h"

#define TOWNS_MAX 100
#define TOWN_STEPS_PER_DEGREE 1e5 /* as in GeoNames; the table's floats have noise beyond that */

static void add_to_grid(void *grid, int64_t key, int64_t sort_ms, struct place place) {
    cluster_grid_add(grid, key, sort_ms, place);
}

static bool add_cluster(struct request *r, const struct cluster *c, json_t *items, struct err *e) {
    struct photo_view newest;
    if (!access_find_key(r->db, &r->caller.viewer, c->newest_key, &newest, e)) return false;
    struct place centre = cluster_centre(c);
    /* clang-format off */
    json_array_append_new(items, json_pack("{sf sf sI ss so s[ffff]}",
        "latitude", centre.latitude,
        "longitude", centre.longitude,
        "count", (json_int_t)c->count,
        "photoId", newest.current.photo.id,
        "thumbs", thumbs_json(r, &newest.current),
        "bbox", c->south_west.longitude, c->south_west.latitude,
                c->north_east.longitude, c->north_east.latitude));
    /* clang-format on */
    return true;
}

bool handle_place_list(struct request *r, struct err *e) {
    int64_t zoom = 0;
    struct photo_filter filter;
    if (!query_count(r, "zoom", &zoom, e) || zoom > ZOOM_MAX)
        return fail(e, ERR_INVALID, "?zoom= must be a whole number from 0 to %d.", ZOOM_MAX);
    struct cluster_grid *grid = cluster_grid_new(r->arena, (int)zoom);
    if (!photo_filter_parse(r, &filter, e) ||
        !search_each_place(r->db, &filter, add_to_grid, grid, e)) {
        return false;
    }

    size_t count = 0;
    const struct cluster *clusters = cluster_grid_finish(grid, &count);
    json_t *items = json_array();
    for (size_t i = 0; i < count; i++) {
        if (add_cluster(r, &clusters[i], items, e)) continue;
        json_decref(items);
        return false;
    }
    return reply_list(r, items, NULL);
}

static bool parse_position(const char *text, struct place *place) {
    char *comma = NULL;
    char *end = NULL;
    place->latitude = strtod(text, &comma);
    if (comma == text || *comma != ',') return false;
    place->longitude = strtod(comma + 1, &end);
    return end > comma + 1 && !*end && place_is_valid(*place);
}

static bool reply_position(struct request *r, const char *text, struct err *e) {
    struct place place;
    struct named_place named;
    if (!parse_position(text, &place)) {
        return fail(e, ERR_INVALID,
                    "?at= must be latitude,longitude, from -90 to 90 and from -180 to 180.");
    }
    json_t *items = json_array();
    if (gazetteer_at(place, &named)) json_array_append_new(items, named_place_json(place, &named));
    return reply_list(r, items, NULL);
}

static double round_degrees(double degrees) {
    return round(degrees * TOWN_STEPS_PER_DEGREE) / TOWN_STEPS_PER_DEGREE;
}

bool handle_gazetteer_search(struct request *r, struct err *e) {
    const char *position = query_text(r, "at");
    struct photo_filter asked; /* ?q= and ?bbox= are written as they are for photos */
    int64_t limit = 0;
    if (!photo_filter_parse(r, &asked, e) || !query_limit(r, &limit, e)) return false;
    if ((asked.search != NULL) + (asked.area != NULL) + (position != NULL) != 1)
        return fail(e, ERR_INVALID, "Give exactly one of ?q=, ?bbox= and ?at=.");
    if (position) return reply_position(r, position, e);

    struct named_place towns[TOWNS_MAX];
    size_t most = SMALLER((size_t)limit, COUNT(towns));
    const struct area *area = asked.area;
    size_t count = area ? gazetteer_list((struct place){area->south, area->west},
                                         (struct place){area->north, area->east}, towns, most)
                        : gazetteer_search(asked.search, towns, most);
    json_t *items = json_array();
    for (const struct named_place *town = towns; town < towns + count; town++) {
        struct place centre = {round_degrees(town->centre.latitude),
                               round_degrees(town->centre.longitude)};
        json_array_append_new(items, named_place_json(centre, town));
    }
    return reply_list(r, items, NULL);
}

bool handle_map_show(struct request *r, UNUSED struct err *e) {
    const char *tiles = r->settings->map_tiles.url;
    const char *credit = tiles ? r->settings->map_credit : NULL;
    return reply_data(r, 200, json_pack("{ss? ss?}", "tiles", tiles, "credit", credit));
}
