#include "app/accounts/notifications.h"

#include "app/photos/no_thumbnail.h"
#include "store/photos/photos.h"
#include "store/photos/versions.h"

/* An owner is not told that a file has no thumbnails if it simply has no picture, or if it is a
 * companion. A RAW file or a sidecar may become one between its failure and the notification. */
static bool needs_no_thumbnails(struct db *db, const char *photo_id, bool *is, struct err *e) {
    struct photo_view view;
    struct version_list versions = {0};
    if (!photos_find(db, photo_id, ANY_OWNER, &view, e)) return allow_missing(false, e);
    const struct version *v = &view.current;
    *is = !view.pending.upload_id && version_is_pictureless(db_arena(db), v, v->reason);
    if (view.current.photo.role != ROLE_COMPANION) return true;
    if (!versions_list_of_photo(db, view.current.photo.key, &versions, e)) return false;
    for (size_t i = 0; i < versions.count; i++) {
        *is |= reason_is_unrenderable(versions.items[i].reason);
    }
    return true;
}

/* A retry or a release may succeed before the failure's own notification is written. */
static bool has_recovered(struct db *db, const char *upload_id, bool *has, struct err *e) {
    struct version v = {0};
    if (!allow_missing(versions_find_upload(db, upload_id, ANY_OWNER, &v, e), e)) return false;
    *has |= v.status == STATUS_READY;
    return true;
}

bool notification_deliver(struct db *db, const struct notification *n, bool *is_repeat,
                          struct err *e) {
    bool is_obsolete = false;
    bool is_new = true;
    bool is_failure = text_equal(n->kind, "upload_failed");
    if (is_failure && !needs_no_thumbnails(db, n->photo_id, &is_obsolete, e)) return false;
    bool is_about_upload = is_failure || text_equal(n->kind, "upload_blocked");
    if (is_about_upload && !has_recovered(db, n->topic, &is_obsolete, e)) return false;
    if (!is_obsolete && !notifications_insert(db, n, &is_new, e)) return false;
    *is_repeat = !is_new;
    return true;
}
