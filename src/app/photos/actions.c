#include "app/photos/actions.h"

#include "app/photos/edits.h"
#include "app/photos/trash.h"
#include "app/pipeline/dead_letters.h"
#include "app/sharing/access.h"
#include "store/photos/photos.h"
#include "store/photos/versions.h"
#include "store/sharing/favourites.h"

static bool can_be_retried(enum status status) {
    return status == STATUS_FAILED || status_is_processing(status);
}

static bool retry_if_failed(struct db *db, const char *upload_id, struct err *e) {
    struct version v;
    if (!versions_find_upload(db, upload_id, ANY_OWNER, &v, e)) return false;
    return v.status != STATUS_FAILED || version_retry(db, &v, e);
}

bool photo_retry(struct db *db, const struct photo_view *view, struct err *e) {
    const char *pending_id = view->pending.upload_id;
    enum status latest = pending_id ? view->pending.status : view->current.status;
    if (!can_be_retried(latest) && !can_be_retried(view->current.status)) {
        return fail(e, ERR_CONFLICT, "This %s is %s; only a failed one can be tried again.",
                    pending_id ? "photo's replacement" : "photo", status_names[latest]);
    }
    if (!retry_if_failed(db, view->current.upload_id, e)) return false;
    return !pending_id || retry_if_failed(db, pending_id, e);
}

bool photo_set_favourite(struct db *db, const struct viewer *viewer, const char *photo_id,
                         bool is_favourite, struct err *e) {
    struct photo_view view;
    struct version *v = &view.current;
    if (!access_find(db, viewer, photo_id, &view, e)) return false;
    if (access_is_owner(viewer, v)) return edit_favourite(db, v, is_favourite, e);
    return favourites_set(db, viewer->user_key, v->photo.key, is_favourite, e);
}

bool photo_apply_action(struct db *db, const struct viewer *viewer, const char *photo_id,
                        enum photo_action action, struct err *e) {
    struct photo_view view;
    struct version *v = &view.current;
    if (action == ACTION_FAVOURITE || action == ACTION_UNFAVOURITE)
        return photo_set_favourite(db, viewer, photo_id, action == ACTION_FAVOURITE, e);
    if (!photos_find(db, photo_id, viewer->user_key, &view, e)) return false;
    if (action == ACTION_PURGE_IF_TRASHED && !v->photo.deleted_ms) return photos_fail_missing(e);
    if (action == ACTION_TRASH) return trash_put(db, v, e);
    if (action == ACTION_RESTORE) return trash_restore(db, v, e);
    return trash_purge(db, v, e);
}
