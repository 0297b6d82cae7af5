/* The routes that list photos, or count them by month, for an account, album, link or guest. */
#include "store/photos/timeline.h"

#include <stdlib.h>
#include <string.h>

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/list_filter.h"
#include "api/photos/views.h"
#include "app/photos/filters.h"
#include "app/sharing/access.h"
#include "base/id.h"
#include "http/fields.h"
#include "store/photos/photos.h"

static bool parse_cursor(struct request *r, struct photo_filter *filter, struct err *e) {
    const char *cursor = query_text(r, "cursor");
    if (!cursor) return true;
    char *rest = NULL;
    struct place_in_time *last = ARENA_NEW(r->arena, struct place_in_time);
    last->sort_ms = strtoll(cursor, &rest, 10);
    if (rest == cursor || !text_to_count(text_after(rest, "_"), &last->key)) {
        return fail(e, ERR_INVALID, "?cursor= must be the `next` of an earlier answer.");
    }
    filter->cursor = last;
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
    if (!photo_filter_parse_range(r, &filter, e)) return false;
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
    return photo_filter_parse_statuses(r, &filter, e) &&
           reply_photos(r, &filter, query_text(r, "limit") ? limit : SMALLER(count, PAGE_MAX), e);
}

bool handle_photo_list(struct request *r, struct err *e) {
    char *ids = r->link_token ? NULL : http_query_value(r->arena, r->http->query, "ids");
    struct photo_filter filter;
    int64_t limit = 0;
    if (!query_limit(r, &limit, e)) return false;
    if (ids) return reply_chosen(r, ids, limit, e);
    return photo_filter_parse(r, &filter, e) && reply_photos(r, &filter, limit, e);
}

bool handle_guest_upload_list(struct request *r, struct err *e) {
    char *ids = http_query_value(r->arena, r->http->query, "ids");
    struct photo_filter filter = photo_filter_default();
    int64_t limit = 0;
    if (!query_limit(r, &limit, e) || !photo_filter_parse_range(r, &filter, e)) return false;
    filter.guest_key = r->caller.viewer.guest.key;
    return ids ? reply_chosen(r, ids, limit, e) : reply_photos(r, &filter, limit, e);
}

bool handle_month_list(struct request *r, struct err *e) {
    struct photo_filter filter;
    json_t *months = NULL;
    return photo_filter_parse(r, &filter, e) && timeline_months(r->db, &filter, &months, e) &&
           reply_list(r, months, NULL);
}
