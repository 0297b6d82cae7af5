#include "app/sharing/access.h"

#include "store/photos/photos.h"
#include "store/sharing/grants.h"
#include "store/sharing/partners.h"

struct grants {
    int64_t keys[GRANT_COUNT]; /* 0 for a grant that is not held */
};

static struct grants grants_of(const struct viewer *viewer) {
    const struct share *link = viewer->link;
    if (!link) {
        return (struct grants){{
            [GRANT_OWNER] = viewer->user_key,
            [GRANT_MEMBER] = viewer->sees_albums ? viewer->user_key : 0,
            [GRANT_PARTNER] = viewer->sees_albums ? viewer->user_key : 0,
        }};
    }
    return (struct grants){{
        [GRANT_SENDER] = viewer->guest.key,
        [GRANT_PHOTO] = link->photo_key,
        [GRANT_SELECTION] = link->is_selection ? link->key : 0,
        [GRANT_ALBUM] = link->allows_view ? link->album_key : 0,
    }};
}

bool access_check(struct db *db, const struct viewer *viewer, const struct version *v, bool *may,
                  struct err *e) {
    struct grants grants = grants_of(viewer);
    *may = false;
    for (enum grant grant = 0; grant < GRANT_COUNT && !*may; grant++) {
        if (!grant_covers(db, grant, grants.keys[grant], v, may, e)) return false;
    }
    return true;
}

void access_limit_list(const struct viewer *viewer, int64_t album_key,
                       struct photo_filter *filter) {
    struct grants grants = grants_of(viewer);
    filter->viewer_key = grants.keys[GRANT_OWNER];
    filter->photo_key = grants.keys[GRANT_PHOTO];
    filter->selection_key = grants.keys[GRANT_SELECTION];
    filter->album_key = grants.keys[GRANT_MEMBER] ? album_key : grants.keys[GRANT_ALBUM];
    filter->guest_key = filter->album_key ? 0 : grants.keys[GRANT_SENDER];
}

bool access_add_partners(struct db *db, const struct viewer *viewer, const char *owner_name,
                         struct photo_filter *filter, struct err *e) {
    struct partner_libraries libraries;
    if (!partners_list_libraries(db, grants_of(viewer).keys[GRANT_PARTNER], &libraries, e))
        return false;
    int64_t *keys = ARENA_ARRAY(db_arena(db), int64_t, libraries.count);
    filter->partner_keys = keys;
    filter->is_of_partners_only = owner_name != NULL;
    for (size_t i = 0; i < libraries.count; i++) {
        const struct partner_library *library = &libraries.items[i];
        bool is_listed = owner_name ? text_equal_any_case(owner_name, library->owner_name)
                                    : library->in_timeline || filter->only_favourites;
        if (is_listed) keys[filter->partner_count++] = library->owner_key;
    }
    return !owner_name || filter->partner_count > 0 || fail(e, ERR_NOT_FOUND, NO_SUCH_LIBRARY);
}

static bool require_visible(struct db *db, const struct viewer *viewer, const struct version *v,
                            struct err *e) {
    bool may = false;
    return access_check(db, viewer, v, &may, e) && (may || photos_fail_missing(e));
}

bool access_find(struct db *db, const struct viewer *viewer, const char *photo_id,
                 struct photo_view *view, struct err *e) {
    return photos_find(db, photo_id, ANY_OWNER, view, e) &&
           require_visible(db, viewer, &view->current, e);
}

bool access_find_key(struct db *db, const struct viewer *viewer, int64_t photo_key,
                     struct photo_view *view, struct err *e) {
    return photos_find_key(db, photo_key, view, e) &&
           require_visible(db, viewer, &view->current, e);
}

bool access_is_owner(const struct viewer *viewer, const struct version *v) {
    return viewer->user_key == v->photo.owner_key;
}

bool access_is_sender(const struct viewer *viewer, const struct version *v) {
    return version_is_from_guest(v) && viewer->guest.key == v->photo.guest.key;
}

bool access_may_download(const struct viewer *viewer) {
    return !viewer->link || viewer->link->allows_download;
}

bool access_may_locate(const struct viewer *viewer, const struct version *v) {
    const struct share *link = viewer->link;
    return !link || (link->allows_location && link->owner_key == v->photo.owner_key);
}
