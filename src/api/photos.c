/* Looking at photos, trying them again, and deleting them. */
#include <stdlib.h>
#include <string.h>

#include "api/auth.h"
#include "api/handlers.h"
#include "api/params.h"
#include "api/reply.h"
#include "api/views.h"
#include "app/dead_letters.h"
#include "app/trash.h"
#include "base/buffer.h"
#include "base/id.h"
#include "http/fields.h"
#include "store/photos.h"
#include "store/versions.h"

#define ALL_STATUSES (STATUS_BIT(STATUS_COUNT) - 1)
#define NEVER_A_PHOTO \
    (STATUS_BIT(STATUS_EXPIRED) | STATUS_BIT(STATUS_CANCELLED) | STATUS_BIT(STATUS_DUPLICATE))

static bool parse_statuses(struct request *r, struct photo_filter *filter, struct err *e) {
    char *rest = arena_text(r->arena, query_text(r, "status"));
    if (!rest) filter->statuses = filter->ids ? ALL_STATUSES : ALL_STATUSES & ~NEVER_A_PHOTO;
    for (char *name; (name = strsep(&rest, ","));) {
        int status = 0;
        if (!choose(r, "status", text_trim(name), status_names, STATUS_COUNT, &status, e))
            return false;
        filter->statuses |= STATUS_BIT(status);
    }
    return true;
}

/* An id that no photo can have is left out, like one that no photo has. */
static bool parse_ids(struct request *r, struct photo_filter *filter, struct err *e) {
    char *rest = http_query_value(r->arena, r->http->query, "ids");
    if (!rest) return auth_require(r, MAY_READ, e);

    struct buffer ids = {0};
    size_t count = 0;
    buffer_add_text(&ids, "[null");
    for (char *id; (id = strsep(&rest, ",")); count++) {
        id = text_trim(id);
        if (id_is_valid(id)) buffer_printf(&ids, ",\"%s\"", id);
    }
    filter->ids = arena_printf(r->arena, "%s]", ids.bytes);
    buffer_release(&ids);
    if (!query_text(r, "limit")) filter->limit = SMALLER(count, PAGE_MAX);
    return true;
}

static bool parse_cursor(struct request *r, struct photo_filter *filter, struct err *e) {
    const char *cursor = query_text(r, "cursor");
    if (!cursor) return true;
    char *rest = NULL;
    filter->after_sort_ms = strtoll(cursor, &rest, 10);
    return (rest != cursor && text_to_count(text_after(rest, "_"), &filter->after_key)) ||
           fail(e, ERR_INVALID, "?cursor= must be the `next` of an earlier answer.");
}

static bool parse_filter(struct request *r, struct photo_filter *filter, struct err *e) {
    int64_t limit = 0;
    if (query_text(r, "q") || query_text(r, "album")) {
        return fail(e, ERR_NOT_IMPLEMENTED, "This version has no search and no albums.");
    }
    if (!query_limit(r, &limit, e)) return false;
    *filter = (struct photo_filter){
        .owner_key = r->caller.user.key, .after_sort_ms = INT64_MAX, .limit = (size_t)limit};
    return parse_ids(r, filter, e) && parse_statuses(r, filter, e) && parse_cursor(r, filter, e) &&
           query_switch(r, "trash", &filter->in_trash, e);
}

bool photo_list(struct request *r, struct err *e) {
    struct photo_filter filter;
    if (!parse_filter(r, &filter, e)) return false;
    size_t limit = filter.limit++; /* one more tells whether there is a next page */
    struct photo_view *views = ARENA_ARRAY(r->arena, struct photo_view, filter.limit);
    size_t count = 0;
    if (!photos_list(r->db, &filter, views, &count, e)) return false;

    json_t *items = json_array();
    for (size_t i = 0; i < SMALLER(count, limit); i++) {
        json_array_append_new(items, photo_json(r->arena, &views[i]));
    }
    const struct photo *last = &views[limit - 1].current.photo;
    return reply_list(r, items,
                      count > limit ? arena_printf(r->arena, "%lld_%lld", (long long)last->sort_ms,
                                                   (long long)last->key)
                                    : NULL);
}

static bool find(struct request *r, struct photo_view *view, struct err *e) {
    return photos_find(r->db, r->params[0], r->caller.user.key, view, e);
}

bool photo_show(struct request *r, struct err *e) {
    struct photo_view view;
    if (!query_wait(r, e) || !find(r, &view, e)) return false;

    if (r->wait_ms > 0 && r->may_wait &&
        !inbox_has_work_for_photo(r->db, view.current.photo.key, &r->is_waiting, e)) {
        return false;
    }
    return r->is_waiting || reply_data(r, 200, photo_json(r->arena, &view));
}

/* A second click finds the photo on its way already, which is what it asked for. */
static bool can_be_retried(enum status status) {
    return status == STATUS_FAILED || status == STATUS_SCANNING || status == STATUS_SCANNED;
}

static bool retry_if_failed(struct db *db, const char *upload_id, struct err *e) {
    struct version v;
    return versions_find_upload(db, upload_id, ANY_OWNER, &v, e) &&
           (v.status != STATUS_FAILED || version_retry(db, &v, e));
}

bool photo_retry(struct request *r, struct err *e) {
    struct photo_view view;
    if (!find(r, &view, e)) return false;
    const char *pending_id = view.pending.upload_id;
    enum status latest = pending_id ? view.pending.status : view.current.status;
    if (!can_be_retried(latest) && !can_be_retried(view.current.status)) {
        return fail(e, ERR_CONFLICT, "This %s is %s; only a failed one can be tried again.",
                    pending_id ? "photo's replacement" : "photo", status_names[latest]);
    }
    return retry_if_failed(r->db, view.current.upload_id, e) &&
           (!pending_id || retry_if_failed(r->db, pending_id, e)) &&
           reply_photo(r, 202, r->params[0], e);
}

bool photo_delete(struct request *r, struct err *e) {
    struct photo_view view;
    bool is_permanent = false;
    return query_switch(r, "permanent", &is_permanent, e) && find(r, &view, e) &&
           (is_permanent ? trash_purge : trash_put)(r->db, &view.current, e) && reply_empty(r, 204);
}

bool photo_restore(struct request *r, struct err *e) {
    struct photo_view view;
    return find(r, &view, e) && trash_restore(r->db, &view.current, e) &&
           reply_photo(r, 200, r->params[0], e);
}
