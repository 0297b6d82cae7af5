/* The routes of a single photo: show, edit, retry, detach, and the legal hold. */
#include "store/photos/photos.h"
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/annotations.h"
#include "api/photos/views.h"
#include "app/photos/actions.h"
#include "app/photos/companions.h"
#include "app/photos/edits.h"
#include "app/sharing/access.h"
#include "model/date.h"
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

/* Each update_ function leaves a field alone if the body omits it. A null removes the edit. */
static bool update_annotations(struct request *r, struct version *v, struct err *e) {
    struct annotations edited = v->photo.edited;
    return annotations_parse(r, r->body, EXCESS_REFUSE, &edited, e) &&
           edit_annotations(r->db, v, &edited, e);
}

static bool update_time(struct request *r, struct version *v, struct err *e) {
    const char *text = NULL;
    struct taken_time time = {0};
    if (!json_object_get(r->body, "takenAt")) return true;
    if (!body_text(r, "takenAt", &text, e)) return false;
    if (text && !date_parse(text, &time)) {
        return fail(e, ERR_INVALID,
                    "\"takenAt\" must be a time like 2024-07-01T10:15:00, perhaps with an offset, "
                    "or a day, month or year like 2024-07-01, 2024-07 or 2024.");
    }
    return edit_time(r->db, v, time, e);
}

static bool update_favourite(struct request *r, struct err *e) {
    const json_t *given = json_object_get(r->body, "favourite");
    bool is_favourite = false;
    if (!given || json_is_null(given)) return true;
    return body_switch(r, "favourite", &is_favourite, e) &&
           photo_set_favourite(r->db, &r->caller.viewer, r->params[0], is_favourite, e);
}

/* Anyone who sees a photo may make it their favourite. All else is for its owner. */
bool handle_photo_update(struct request *r, struct err *e) {
    struct photo_view view;
    struct version *v = &view.current;
    bool is_only_favourite =
        json_object_size(r->body) == 1 && json_object_get(r->body, "favourite");
    if (!is_only_favourite &&
        !(find_own_photo(r, &view, e) && update_annotations(r, v, e) && update_time(r, v, e))) {
        return false;
    }
    return update_favourite(r, e) && reply_photo(r, 200, r->params[0], e);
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
