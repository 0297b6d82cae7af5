/* The routes that delete and restore photos, and the one that changes many photos at once. */
#include "app/photos/trash.h"

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/edits.h"
#include "api/photos/views.h"
#include "app/photos/actions.h"
#include "store/photos/photos.h"
#include "store/photos/versions.h"

bool handle_photo_delete(struct request *r, struct err *e) {
    struct photo_view view;
    bool is_permanent = false;
    if (!query_switch(r, "permanent", &is_permanent, e) || !find_own_photo(r, &view, e))
        return false;
    if (is_permanent) return trash_purge(r->db, &view.current, e) && reply_empty(r, 204);
    return trash_put(r->db, &view.current, e) && reply_empty(r, 204);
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

static bool parse_action(struct request *r, enum photo_action *action, struct err *e) {
    static const char *const names[] = {[ACTION_TRASH] = "trash",
                                        [ACTION_RESTORE] = "restore",
                                        [ACTION_PURGE] = "purge",
                                        [ACTION_FAVOURITE] = "favourite",
                                        [ACTION_UNFAVOURITE] = "unfavourite",
                                        [ACTION_EDIT] = "edit"};
    const char *name = NULL;
    int position = 0;
    bool only_trashed = false;
    if (!body_needs_text(r, "action", &name, e) ||
        !choose(r, "\"action\"", name, names, COUNT(names), &position, e) ||
        !body_switch(r, "onlyTrashed", &only_trashed, e)) {
        return false;
    }
    if (only_trashed && position != ACTION_PURGE)
        return fail(e, ERR_INVALID, "\"onlyTrashed\" goes only with the action purge.");
    if (position != ACTION_EDIT &&
        (json_object_get(r->body, "set") || json_object_get(r->body, "each"))) {
        return fail(e, ERR_INVALID, "\"set\" and \"each\" go only with the action edit.");
    }
    *action = only_trashed ? ACTION_PURGE_IF_TRASHED : (enum photo_action)position;
    return true;
}

bool handle_photo_batch(struct request *r, struct err *e) {
    enum photo_action action = ACTION_TRASH;
    json_t *ids = NULL;
    if (!parse_action(r, &action, e)) return false;
    if (action == ACTION_EDIT) return reply_batch_edit(r, e);
    if (!body_needs_ids(r, "photoIds", &ids, e)) return false;
    json_t *held = json_array();
    json_int_t count = 0;
    for (size_t i = 0; i < json_array_size(ids); i++) {
        json_t *id = json_array_get(ids, i);
        if (photo_apply_action(r->db, &r->caller.viewer, json_string_value(id), action, e)) {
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
