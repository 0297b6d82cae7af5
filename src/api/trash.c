/* Deleting and restoring, and changing many photos at once. */
#include "app/trash.h"

#include "api/handlers.h"
#include "api/params.h"
#include "api/reply.h"
#include "api/views.h"
#include "app/edits.h"
#include "store/photos.h"
#include "store/versions.h"

bool photo_delete(struct request *r, struct err *e) {
    struct photo_view view;
    bool is_permanent = false;
    return query_switch(r, "permanent", &is_permanent, e) && find_own_photo(r, &view, e) &&
           (is_permanent ? trash_purge : trash_put)(r->db, &view.current, e) && reply_empty(r, 204);
}

bool photo_restore(struct request *r, struct err *e) {
    struct photo_view view;
    return find_own_photo(r, &view, e) && trash_restore(r->db, &view.current, e) &&
           reply_photo(r, 200, r->params[0], e);
}

bool version_delete(struct request *r, struct err *e) {
    struct photo_view view;
    struct version v;
    int64_t number = 0;
    if (!text_to_count(r->params[1], &number)) number = 0;
    return find_own_photo(r, &view, e) &&
           versions_find_numbered(r->db, view.current.photo.key, number, &v, e) &&
           trash_purge_version(r->db, &view.current, &v, e) && reply_empty(r, 204);
}

bool trash_delete(struct request *r, struct err *e) {
    int64_t owner_key = r->caller.user.key;
    int64_t count = 0;
    int64_t remaining = 0;
    int64_t held = 0;
    return trash_empty(r->db, owner_key, PAGE_MAX, &count, e) &&
           photos_count_trash(r->db, owner_key, &remaining, &held, e) &&
           reply_data(r, 200,
                      json_pack("{sI sI sI}", "count", (json_int_t)count, "remaining",
                                (json_int_t)remaining, "held", (json_int_t)held));
}

enum action { TRASH, RESTORE, PURGE, FAVOURITE, UNFAVOURITE };
static const char *const action_names[] = {"trash", "restore", "purge", "favourite", "unfavourite"};

static bool act(struct request *r, enum action action, const char *id, struct err *e) {
    struct photo_view view;
    struct version *v = &view.current;
    if (!photos_find(r->db, id, r->caller.user.key, &view, e)) return false;
    if (action == TRASH) return trash_put(r->db, v, e);
    if (action == RESTORE) return trash_restore(r->db, v, e);
    if (action == PURGE) return trash_purge(r->db, v, e);
    return edit_favourite(r->db, v, action == FAVOURITE, e);
}

bool photo_batch(struct request *r, struct err *e) {
    const char *name = NULL;
    int action = 0;
    json_t *ids = NULL;
    if (!body_needs_text(r, "action", &name, e) ||
        !choose(r, "\"action\"", name, action_names, COUNT(action_names), &action, e) ||
        !body_needs_ids(r, "photoIds", &ids, e)) {
        return false;
    }
    json_t *held = json_array();
    json_int_t count = 0;
    for (size_t i = 0; i < json_array_size(ids); i++) {
        json_t *id = json_array_get(ids, i);
        if (act(r, (enum action)action, json_string_value(id), e)) {
            count++;
        } else if (e->code == ERR_HELD) {
            json_array_append(held, id);
        } else if (e->code != ERR_NOT_FOUND) {
            json_decref(held);
            return false;
        }
    }
    return reply_data(r, 200, json_pack("{sI so}", "count", count, "held", held));
}
