/* The routes of a single photo: show, edit, retry, detach, and the legal hold. */
#include "store/photos/photos.h"
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/edits.h"
#include "api/photos/views.h"
#include "app/photos/actions.h"
#include "app/photos/companions.h"
#include "app/photos/edits.h"
#include "app/sharing/access.h"
#include "store/queue/inbox.h"

bool handle_photo_show(struct request *r, struct err *e) {
    struct photo_view view;
    if (!query_wait(r, e) || !access_find(r->db, &r->caller.viewer, r->params[0], &view, e))
        return false;

    if (request_may_wait(r) &&
        !inbox_has_work_for_photo(r->db, view.current.photo.key, consumers_that_gate_ready(),
                                  &r->is_waiting, e)) {
        return false;
    }
    return r->is_waiting || reply_data(r, 200, photo_json(r, &view));
}

bool handle_photo_retry(struct request *r, struct err *e) {
    struct photo_view view;
    return find_own_photo(r, &view, e) && photo_retry(r->db, &view, e) &&
           reply_photo(r, 202, r->params[0], e);
}

/* Anyone who sees a photo may make it their favourite. All else is for its owner. */
bool handle_photo_update(struct request *r, struct err *e) {
    const char *id = r->params[0];
    struct photo_view view;
    struct photo_edit edit;
    if (json_object_size(r->body) != 1 || !json_object_get(r->body, "favourite")) {
        return find_own_photo(r, &view, e) && photo_edit_parse(r, r->body, &edit, e) &&
               edit_apply(r->db, &view.current, &edit, e) && reply_photo(r, 200, id, e);
    }
    if (!photo_edit_parse(r, r->body, &edit, e)) return false;
    if (edit.replaces[EDIT_FAVOURITE] &&
        !photo_set_favourite(r->db, &r->caller.viewer, id, edit.values.is_favourite, e)) {
        return false;
    }
    return reply_photo(r, 200, id, e);
}

bool handle_photo_detach(struct request *r, struct err *e) {
    struct photo_view view;
    return find_own_photo(r, &view, e) && companion_detach(r->db, &view.current, e) &&
           reply_photo(r, 200, r->params[0], e);
}

static bool set_hold(struct request *r, bool is_held, struct err *e) {
    struct photo_view view;
    const char *reason = NULL;
    return body_reason(r, &reason, e) && photos_find(r->db, r->params[0], ANY_OWNER, &view, e) &&
           edit_hold(r->db, &view.current, is_held, reason, e) &&
           reply_data(r, 200, json_pack("{ss sb}", "photoId", r->params[0], "hold", is_held));
}

bool handle_photo_hold(struct request *r, struct err *e) {
    return set_hold(r, true, e);
}

bool handle_photo_unhold(struct request *r, struct err *e) {
    return set_hold(r, false, e);
}
