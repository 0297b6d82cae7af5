/* Deleting and restoring, and changing many photos at once. */
#include "app/photos/trash.h"

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/views.h"
#include "app/photos/edits.h"
#include "store/photos/photos.h"
#include "store/photos/versions.h"

bool handle_photo_delete(struct request *r, struct err *e) {
    struct photo_view view;
    bool is_permanent = false;
    return query_switch(r, "permanent", &is_permanent, e) && find_own_photo(r, &view, e) &&
           (is_permanent ? trash_purge : trash_put)(r->db, &view.current, e) && reply_empty(r, 204);
}

bool handle_photo_restore(struct request *r, struct err *e) {
    struct photo_view view;
    return find_own_photo(r, &view, e) && trash_restore(r->db, &view.current, e) &&
           reply_photo(r, 200, r->params[0], e);
}

bool handle_version_delete(struct request *r, struct err *e) {
    struct photo_view view;
    struct version v;
    int64_t number = 0;
    if (!text_to_count(r->params[1], &number)) number = 0;
    return find_own_photo(r, &view, e) &&
           versions_find_numbered(r->db, view.current.photo.key, number, &v, e) &&
           trash_purge_version(r->db, &view.current, &v, e) && reply_empty(r, 204);
}

bool handle_trash_delete(struct request *r, struct err *e) {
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

struct batch {
    enum action action;
    bool only_trashed;
};

/* A photo that has left the trash since the caller saw it there counts as not found. */
static bool act(struct request *r, struct batch batch, const char *id, struct err *e) {
    struct photo_view view;
    struct version *v = &view.current;
    enum action action = batch.action;
    if (!photos_find(r->db, id, r->caller.user.key, &view, e)) return false;
    if (batch.only_trashed && !v->photo.deleted_ms) return photos_fail_missing(e);
    if (action == TRASH) return trash_put(r->db, v, e);
    if (action == RESTORE) return trash_restore(r->db, v, e);
    if (action == PURGE) return trash_purge(r->db, v, e);
    return edit_favourite(r->db, v, action == FAVOURITE, e);
}

static bool parse_batch(struct request *r, struct batch *batch, struct err *e) {
    const char *name = NULL;
    int action = 0;
    bool ok = body_needs_text(r, "action", &name, e) &&
              choose(r, "\"action\"", name, action_names, COUNT(action_names), &action, e) &&
              body_switch(r, "onlyTrashed", &batch->only_trashed, e);
    batch->action = (enum action)action;
    if (ok && batch->only_trashed && batch->action != PURGE)
        return fail(e, ERR_INVALID, "\"onlyTrashed\" goes only with the action purge.");
    return ok;
}

bool handle_photo_batch(struct request *r, struct err *e) {
    struct batch batch = {0};
    json_t *ids = NULL;
    if (!parse_batch(r, &batch, e) || !body_needs_ids(r, "photoIds", &ids, e)) return false;
    json_t *held = json_array();
    json_int_t count = 0;
    for (size_t i = 0; i < json_array_size(ids); i++) {
        json_t *id = json_array_get(ids, i);
        if (act(r, batch, json_string_value(id), e)) {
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
