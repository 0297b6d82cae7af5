#include "app/sharing/access.h"

#include "store/photos/photos.h"
#include "store/sharing/albums.h"

bool access_is_owner(const struct viewer *viewer, const struct version *v) {
    return viewer->user_key == v->photo.owner_key;
}

bool access_is_sender(const struct viewer *viewer, const struct version *v) {
    return version_is_guests(v) && viewer->guest.key == v->photo.guest.key;
}

bool access_may_download(const struct viewer *viewer) {
    return !viewer->link || viewer->link->allows_download;
}

bool access_may_locate(const struct viewer *viewer, const struct version *v) {
    const struct share *link = viewer->link;
    return !link || (link->allows_location && link->owner_key == v->photo.owner_key);
}

bool access_check(struct db *db, const struct viewer *viewer, const struct version *v, bool *may,
                  struct err *e) {
    const struct share *link = viewer->link;
    const struct photo *photo = &v->photo;
    *may = access_is_owner(viewer, v);
    if (*may || photo->deleted_ms) return true;
    if (!link)
        return !viewer->sees_albums || albums_show_to(db, viewer->user_key, photo->key, may, e);

    *may = access_is_sender(viewer, v) || link->photo_key == photo->key;
    return *may || !link->allows_view || albums_shows(db, link->album_key, photo->key, may, e);
}

bool access_find(struct db *db, const struct viewer *viewer, const char *photo_id,
                 struct photo_view *view, struct err *e) {
    bool may = false;
    return photos_find(db, photo_id, ANY_OWNER, view, e) &&
           access_check(db, viewer, &view->current, &may, e) && (may || photos_fail_missing(e));
}
