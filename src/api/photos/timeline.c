/* The routes that list photos, or count them by month, for an account, album, link or guest. */
#include "store/photos/timeline.h"

#include <stdlib.h>
#include <string.h>

#include "api/core/auth.h"
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/views.h"
#include "app/photos/filters.h"
#include "app/sharing/access.h"
#include "base/id.h"
#include "http/fields.h"
#include "model/date.h"
#include "store/photos/photos.h"
#include "store/sharing/albums.h"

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

static bool parse_period(struct request *r, const char *name, int64_t *start_ms, int64_t *end_ms,
                         struct err *e) {
    const char *text = query_text(r, name);
    return !text || date_parse_period(text, start_ms, end_ms) ||
           fail(e, ERR_INVALID, "?%s= must be a date like 2024, 2024-07 or 2024-07-01.", name);
}

static bool parse_range(struct request *r, struct photo_filter *filter, struct err *e) {
    int64_t unused_ms = 0;
    return parse_period(r, "from", &filter->from_ms, &unused_ms, e) &&
           parse_period(r, "to", &unused_ms, &filter->before.sort_ms, e);
}

static bool parse_search(struct request *r, struct photo_filter *filter, struct err *e) {
    char *text = arena_text(r->arena, query_text(r, "q"));
    if (text && *(text = text_trim(text))) filter->search = text;
    return clean_line(r, "search", SEARCH_MAX_BYTES, &filter->search, e);
}

static bool parse_annotations(struct request *r, struct photo_filter *filter, struct err *e) {
    bool is_archived = false;
    int64_t rating = -1;
    if (!query_switch(r, "archived", &is_archived, e)) return false;
    if (!query_count(r, "rating", &rating, e) || rating > RATING_MAX)
        return fail(e, ERR_INVALID, "?rating= must be a whole number from 0 to %d.", RATING_MAX);
    if (query_text(r, "archived")) filter->archived = is_archived ? ARCHIVED_ONLY : ARCHIVED_NONE;
    if (rating >= 0) filter->least_rating = (struct optional_int){true, (int32_t)rating};
    filter->tag = query_text(r, "tag");
    filter->person = query_text(r, "person");
    return true;
}

static bool parse_album(struct request *r, struct photo_filter *filter, struct err *e) {
    const struct viewer *viewer = &r->caller.viewer;
    const char *id = query_text(r, "album");
    struct album album;
    if (!id) return true;
    if (!albums_find(r->db, id, viewer->user_key, &album, e)) return false;
    access_limit_list(viewer, album.key, filter);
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

static bool parse_filter(struct request *r, struct photo_filter *filter, struct err *e) {
    const struct viewer *viewer = &r->caller.viewer;
    *filter = photo_filter_for(viewer);
    if (!parse_range(r, filter, e)) return false;
    if (viewer->link) return true; /* a link's visitor can filter only by date */
    return auth_require(r, MAY_READ, e) && parse_album(r, filter, e) &&
           parse_search(r, filter, e) && parse_annotations(r, filter, e) &&
           parse_set(r, "status", status_names, STATUS_COUNT, &filter->statuses, e) &&
           parse_set(r, "kind", kind_names, KIND_COUNT, &filter->kinds, e) &&
           query_switch(r, "favourite", &filter->only_favourites, e) &&
           query_switch(r, "trash", &filter->in_trash, e) && parse_owner(r, filter, e);
}

static bool parse_cursor(struct request *r, struct photo_filter *filter, struct err *e) {
    const char *cursor = query_text(r, "cursor");
    if (!cursor) return true;
    char *rest = NULL;
    struct place_in_time last = {.sort_ms = strtoll(cursor, &rest, 10)};
    if (rest == cursor || !text_to_count(text_after(rest, "_"), &last.key)) {
        return fail(e, ERR_INVALID, "?cursor= must be the `next` of an earlier answer.");
    }
    if (last.sort_ms < filter->before.sort_ms) filter->before = last;
    return true;
}

/* The list's query has already chosen what the viewer may see. Each photo is checked again, by the
 * rule for a single photo, so that a mistake in that query cannot show another account's photos. */
static bool add_photo(struct request *r, int64_t key, struct photo_view *view, json_t *items,
                      struct err *e) {
    const struct viewer *viewer = &r->caller.viewer;
    bool may = false;
    if (!photos_find_key(r->db, key, view, e) ||
        !access_check(r->db, viewer, &view->current, &may, e))
        return false;
    if (may) json_array_append_new(items, photo_json(r, view));
    return true;
}

static bool reply_photos(struct request *r, struct photo_filter *filter, int64_t limit,
                         struct err *e) {
    int64_t skipped = 0;
    size_t most = (size_t)limit + 1; /* one more tells whether there is a next page */
    size_t count = 0;
    int64_t *keys = ARENA_ARRAY(r->arena, int64_t, most);
    if (!query_count(r, "skip", &skipped, e) || !parse_cursor(r, filter, e) ||
        !timeline_list(r->db, filter, query_text(r, "cursor") ? 0 : skipped, keys, most, &count,
                       e)) {
        return false;
    }

    json_t *items = json_array();
    struct photo_view view = {0};
    for (size_t i = 0; i < SMALLER(count, most - 1); i++) {
        if (add_photo(r, keys[i], &view, items, e)) continue;
        json_decref(items);
        return false;
    }
    const struct photo *last = &view.current.photo;
    const char *next =
        arena_printf(r->arena, "%lld_%lld", (long long)last->sort_ms, (long long)last->key);
    return reply_list(r, items, count == most ? next : NULL);
}

/* Answers ?ids=, a list of ids with commas. Malformed ids are left out, like unknown ones. */
static bool reply_chosen(struct request *r, char *list, int64_t limit, struct err *e) {
    struct photo_filter filter = photo_filter_default();
    if (!parse_range(r, &filter, e)) return false;
    struct buffer ids = {0};
    int64_t count = 0;
    buffer_add_text(&ids, "[null");
    for (char *id; (id = strsep(&list, ",")); count++) {
        id = text_trim(id);
        if (id_is_valid(id)) buffer_printf(&ids, ",\"%s\"", id);
    }
    filter.ids = arena_printf(r->arena, "%s]", ids.bytes);
    buffer_release(&ids);
    filter.viewer_key = r->caller.user.key;
    filter.guest_key = r->caller.viewer.guest.key;
    filter.statuses = ALL_STATUSES;
    return parse_set(r, "status", status_names, STATUS_COUNT, &filter.statuses, e) &&
           reply_photos(r, &filter, query_text(r, "limit") ? limit : SMALLER(count, PAGE_MAX), e);
}

bool handle_photo_list(struct request *r, struct err *e) {
    char *ids = r->link_token ? NULL : http_query_value(r->arena, r->http->query, "ids");
    struct photo_filter filter;
    int64_t limit = 0;
    if (!query_limit(r, &limit, e)) return false;
    if (ids) return reply_chosen(r, ids, limit, e);
    return parse_filter(r, &filter, e) && reply_photos(r, &filter, limit, e);
}

bool handle_guest_upload_list(struct request *r, struct err *e) {
    char *ids = http_query_value(r->arena, r->http->query, "ids");
    struct photo_filter filter = photo_filter_default();
    int64_t limit = 0;
    if (!query_limit(r, &limit, e) || !parse_range(r, &filter, e)) return false;
    filter.guest_key = r->caller.viewer.guest.key;
    return ids ? reply_chosen(r, ids, limit, e) : reply_photos(r, &filter, limit, e);
}

bool handle_month_list(struct request *r, struct err *e) {
    struct photo_filter filter;
    json_t *months = NULL;
    return parse_filter(r, &filter, e) && timeline_months(r->db, &filter, &months, e) &&
           reply_list(r, months, NULL);
}
