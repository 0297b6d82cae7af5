#include "api/photos/list_filter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "api/core/auth.h"
#include "api/core/params.h"
#include "app/photos/filters.h"
#include "app/sharing/access.h"
#include "base/digest.h"
#include "http/fields.h"
#include "model/date.h"
#include "store/sharing/albums.h"

#define LEAP_YEAR_TEXT "2000"
#define SEARCH_MAX_BYTES 500

/* Reads a parameter that lists some of `names`, separated by commas, as a bit for each. */
static bool parse_set(struct request *r, const char *name, const char *const *names, size_t count,
                      unsigned *set, struct err *e) {
    char *rest = arena_text(r->arena, query_text(r, name));
    if (rest) *set = 0;
    for (char *item; (item = strsep(&rest, ","));) {
        int position = 0;
        if (!choose(r, name, text_trim(item), names, count, &position, e)) return false;
        *set |= 1U << position;
    }
    return true;
}

bool photo_filter_parse_statuses(struct request *r, struct photo_filter *filter, struct err *e) {
    return parse_set(r, "status", status_names, STATUS_COUNT, &filter->statuses, e);
}

static bool parse_choice(struct request *r, const char *name, enum choice *choice, struct err *e) {
    bool is_wanted = false;
    if (!query_switch(r, name, &is_wanted, e)) return false;
    if (query_text(r, name)) *choice = is_wanted ? CHOICE_ONLY : CHOICE_NONE;
    return true;
}

static bool parse_order(struct request *r, struct photo_filter *filter, struct err *e) {
    static const char *const orders[] = {"desc", "asc"};
    const char *order = query_text(r, "order");
    int position = filter->is_oldest_first;
    if (order && !choose(r, "order", order, orders, COUNT(orders), &position, e)) return false;
    filter->is_oldest_first = position == 1;
    return true;
}

static bool parse_period(struct request *r, const char *name, int64_t *start_ms, int64_t *end_ms,
                         struct err *e) {
    const char *text = query_text(r, name);
    return !text || date_parse_period(text, start_ms, end_ms) ||
           fail(e, ERR_INVALID, "?%s= must be a date like 2024, 2024-07 or 2024-07-01.", name);
}

bool photo_filter_parse_range(struct request *r, struct photo_filter *filter, struct err *e) {
    int64_t unused_ms = 0;
    return parse_period(r, "from", &filter->from_ms, &unused_ms, e) &&
           parse_period(r, "to", &unused_ms, &filter->before_ms, e);
}

static bool parse_search(struct request *r, struct photo_filter *filter, struct err *e) {
    char *text = arena_text(r->arena, query_text(r, "q"));
    if (text && *(text = text_trim(text))) filter->search = text;
    return clean_line(r, "search", SEARCH_MAX_BYTES, &filter->search, e);
}

static bool parse_archived(struct request *r, struct photo_filter *filter, struct err *e) {
    filter->finds_archived = text_equal(query_text(r, "archived"), "any");
    return filter->finds_archived || parse_choice(r, "archived", &filter->archived, e) ||
           fail(e, ERR_INVALID, "?archived= must be true, false or any.");
}

static bool parse_annotations(struct request *r, struct photo_filter *filter, struct err *e) {
    int64_t rating = -1;
    if (!parse_archived(r, filter, e)) return false;
    if (!query_count(r, "rating", &rating, e) || rating > RATING_MAX)
        return fail(e, ERR_INVALID, "?rating= must be a whole number from 0 to %d.", RATING_MAX);
    if (rating >= 0) filter->least_rating = (struct optional_int){true, (int32_t)rating};
    filter->tag = query_text(r, "tag");
    filter->person = query_text(r, "person");
    return true;
}

static bool parse_kinds(struct request *r, struct photo_filter *filter, struct err *e) {
    return parse_set(r, "kind", kind_names, KIND_COUNT, &filter->kinds, e) &&
           parse_choice(r, "screenshot", &filter->screenshots, e) &&
           parse_choice(r, "document", &filter->documents, e);
}

static bool parse_day_of_year(struct request *r, struct photo_filter *filter, struct err *e) {
    const char *text = query_text(r, "onThisDay");
    struct taken_time time;
    struct tm day;
    if (!text) return true;
    if (!date_parse(arena_printf(r->arena, LEAP_YEAR_TEXT "-%s", text), &time) ||
        time.precision != PRECISION_DAY || !gmtime_r(&(time_t){time.wall_s}, &day)) {
        return fail(e, ERR_INVALID, "?onThisDay= must be a month and a day, like 12-31.");
    }
    filter->on_this_day = (struct date_pattern){.month = day.tm_mon + 1, .day = day.tm_mday};
    return true;
}

/* The plus sign of an offset arrives as a space, unless the script has escaped it. */
static bool parse_changed_since(struct request *r, struct photo_filter *filter, struct err *e) {
    char *text = arena_text(r->arena, query_text(r, "changedSince"));
    struct taken_time time;
    if (!text) return true;
    char *sign = strrchr(text, ' ');
    if (sign && sign > text + strlen("2024-07-01")) *sign = '+';
    if (!date_parse(text, &time))
        return fail(e, ERR_INVALID, "?changedSince= must be a time like 2024-07-01T10:15:00Z.");
    filter->changed_since_ms = LARGER(date_instant_ms(&time), 1);
    return true;
}

/* An empty hash is refused, or a script with an unset variable would find its file stored. */
static bool parse_hash(struct request *r, struct photo_filter *filter, struct err *e) {
    char *text = arena_text(r->arena, http_query_value(r->arena, r->http->query, "sha256"));
    if (!text) return true;
    filter->sha256 = text_lower(text);
    return text_is_hex(text, SHA256_DIGITS) ||
           fail(e, ERR_INVALID, "?sha256= must be %d hexadecimal digits.", SHA256_DIGITS);
}

static bool take_degrees(char **list, double most, double *degrees) {
    char *text = strsep(list, ",");
    char *end = NULL;
    if (!text) return false;
    *degrees = strtod(text_trim(text), &end);
    return end > text && !*end && fabs(*degrees) <= most;
}

static bool parse_area(struct request *r, struct photo_filter *filter, struct err *e) {
    char *list = arena_text(r->arena, query_text(r, "bbox"));
    if (!list) return true;
    struct area *area = ARENA_NEW(r->arena, struct area);
    filter->area = area;
    if (!take_degrees(&list, 180, &area->west) || !take_degrees(&list, 90, &area->south) ||
        !take_degrees(&list, 180, &area->east) || !take_degrees(&list, 90, &area->north) || list) {
        return fail(e, ERR_INVALID,
                    "?bbox= must be west,south,east,north, with longitudes from -180 to 180 and "
                    "latitudes from -90 to 90.");
    }
    return area->south <= area->north ||
           fail(e, ERR_INVALID, "In ?bbox=west,south,east,north, south must not exceed north.");
}

static bool parse_town(struct request *r, struct photo_filter *filter, struct err *e) {
    if (!query_text(r, "town")) return true;
    return (query_count(r, "town", &filter->town_id, e) && filter->town_id > 0) ||
           fail(e, ERR_INVALID, "?town= must be an `id` from GET /towns.");
}

static bool parse_album(struct request *r, struct photo_filter *filter, struct err *e) {
    const struct viewer *viewer = &r->caller.viewer;
    const char *id = query_text(r, "album");
    struct album album;
    if (!id) return true;
    if (!albums_find(r->db, id, viewer->user_key, &album, e)) return false;
    access_limit_list(viewer, album.key, filter);
    filter->is_oldest_first = album.details.order == ALBUM_OLDEST_FIRST;
    return true;
}

static bool take_order_of_link(struct request *r, struct photo_filter *filter, struct err *e) {
    struct album_details album = {0};
    if (filter->album_key && !albums_find_details(r->db, filter->album_key, &album, e))
        return false;
    filter->is_oldest_first = album.order == ALBUM_OLDEST_FIRST;
    return true;
}

/* An account's own name leaves out what its partners share. */
static bool parse_owner(struct request *r, struct photo_filter *filter, struct err *e) {
    const char *name = query_text(r, "owner");
    if (name && filter->album_key)
        return fail(e, ERR_INVALID, "Give ?owner= or ?album=, not both.");
    filter->is_of_own_only = text_equal_any_case(name, r->caller.user.name);
    if (filter->album_key || filter->is_of_own_only || (filter->in_trash && !name)) return true;
    return access_add_partners(r->db, &r->caller.viewer, name, filter, e);
}

bool photo_filter_parse(struct request *r, struct photo_filter *filter, struct err *e) {
    const struct viewer *viewer = &r->caller.viewer;
    *filter = photo_filter_for(viewer);
    if (!photo_filter_parse_range(r, filter, e)) return false;

    /* A link's visitor can filter only by date. Any other filter would test a field that the link
     * may hide, such as the place. */
    if (viewer->link) return take_order_of_link(r, filter, e) && parse_order(r, filter, e);
    return auth_require(r, MAY_READ, e) && parse_album(r, filter, e) && parse_order(r, filter, e) &&
           parse_search(r, filter, e) && parse_annotations(r, filter, e) &&
           photo_filter_parse_statuses(r, filter, e) && parse_kinds(r, filter, e) &&
           parse_area(r, filter, e) && parse_town(r, filter, e) &&
           parse_choice(r, "undated", &filter->undated, e) && parse_day_of_year(r, filter, e) &&
           parse_hash(r, filter, e) && parse_changed_since(r, filter, e) &&
           query_switch(r, "favourite", &filter->only_favourites, e) &&
           query_switch(r, "trash", &filter->in_trash, e) && parse_owner(r, filter, e);
}
