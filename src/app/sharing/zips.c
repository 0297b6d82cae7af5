#include "app/sharing/zips.h"

#include <stdlib.h>

#include "app/sharing/access.h"
#include "base/id.h"
#include "blob/remote.h"
#include "store/photos/companions.h"
#include "store/replica/evictions.h"
#include "store/sharing/albums.h"

#define IDS_PER_CALL 5000
#define ZIP_PHOTOS_MAX 100000

static int compare_keys(const void *a, const void *b) {
    const int64_t *first = a;
    const int64_t *second = b;
    return (*first > *second) - (*first < *second);
}

static bool has_photo(const struct zip *zip, int64_t photo_key) {
    return zip->count > 0 &&
           bsearch(&photo_key, zip->photo_keys, zip->count, sizeof photo_key, compare_keys);
}

static void sort_and_drop_repeats(struct zip *zip) {
    int64_t *keys = zip->photo_keys;
    size_t kept = 0;
    qsort(keys, zip->count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < zip->count; i++) {
        if (kept == 0 || keys[i] != keys[kept - 1]) keys[kept++] = keys[i];
    }
    zip->count = kept;
}

static bool check_count(size_t count, struct err *e) {
    return count <= ZIP_PHOTOS_MAX ||
           fail(e, ERR_TOO_LARGE, "A zip holds at most %d photos. Select fewer at a time.",
                ZIP_PHOTOS_MAX);
}

static bool select_ids(struct db *db, const struct viewer *viewer, const json_t *ids,
                       struct zip *zip, struct err *e) {
    if (!json_is_array(ids) || json_array_size(ids) > IDS_PER_CALL) {
        return fail(e, ERR_INVALID,
                    "\"photoIds\" must be an array of at most %d ids. Add more to the zip later.",
                    IDS_PER_CALL);
    }
    zip->photo_keys = ARENA_ARRAY(db_arena(db), int64_t, json_array_size(ids));
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const char *id = json_string_value(json_array_get(ids, i));
        struct photo_view view;
        if (!id) return fail(e, ERR_INVALID, "Each of \"photoIds\" must be a string.");
        if (access_find(db, viewer, id, &view, e))
            zip->photo_keys[zip->count++] = view.current.photo.key;
        else if (e->code != ERR_NOT_FOUND)
            return false;
    }
    return true;
}

/* Selects all of an album, or all that a link shows if `album_id` is NULL. */
static bool select_all(struct db *db, const struct viewer *viewer, const char *album_id,
                       struct zip *zip, struct err *e) {
    struct album album = {.title = zip->title};
    if (album_id && !albums_find(db, album_id, viewer->user_key, &album, e)) return false;
    struct photo_filter filter = {
        .statuses = STATUS_BIT(STATUS_SCANNING) | STATUS_BIT(STATUS_SCANNED) |
                    STATUS_BIT(STATUS_READY) | STATUS_BIT(STATUS_FAILED),
        .from_ms = INT64_MIN,
        .before_ms = INT64_MAX,
    };
    access_limit_list(viewer, album.key, &filter);
    zip->title = album.title;
    zip->photo_keys = ARENA_ARRAY(db_arena(db), int64_t, ZIP_PHOTOS_MAX + 1);
    return timeline_list(db, &filter, 0, zip->photo_keys, ZIP_PHOTOS_MAX + 1, &zip->count, e) &&
           check_count(zip->count, e);
}

static bool select_photos(struct db *db, const struct viewer *viewer, const json_t *ids,
                          const char *album_id, struct zip *zip, struct err *e) {
    const struct share *link = viewer->link;
    if (!access_may_download(viewer)) return fail(e, ERR_DENIED, "This link allows no downloads.");
    *zip = (struct zip){.title = link && link->title ? link->title : "Photos"};
    if (ids && !album_id) return select_ids(db, viewer, ids, zip, e);
    if (!ids && link && (!album_id || text_equal(album_id, link->album_id)))
        return select_all(db, viewer, NULL, zip, e);
    if (!ids && album_id) return select_all(db, viewer, album_id, zip, e);
    return fail(e, ERR_INVALID, "Give either \"photoIds\" or \"albumId\".");
}

bool zip_select(struct db *db, const struct viewer *viewer, const json_t *ids, const char *album_id,
                struct zip_selection *selection, struct err *e) {
    struct zip *zip = &selection->zip;
    if (!select_photos(db, viewer, ids, album_id, zip, e)) return false;
    sort_and_drop_repeats(zip);
    selection->sizes_bytes = ARENA_ARRAY(db_arena(db), int64_t, zip->count);
    for (size_t i = 0; i < zip->count; i++) {
        if (!companions_measure_stack(db, zip->photo_keys[i], viewer->user_key,
                                      &selection->sizes_bytes[i], e))
            return false;
    }
    return true;
}

/* The file to try is chosen without regard to the cache, so that it is still the same one when the
 * step runs again after the fetch. */
bool zip_check_bucket(struct db *db, struct blobs *blobs, const struct zip *zip, struct err *e) {
    bool has_evictions = false;
    if (!evictions_exist(db, &has_evictions, e)) return false;
    if (!has_evictions) return true;
    struct blob smallest = {0};
    int64_t uncached = 0;
    return zips_find_evicted(db, zip, &smallest, &uncached, e) &&
           (uncached == 0 || blob_try_fetching(blobs, smallest, e));
}

bool zip_create(struct db *db, struct zip *zip, const struct zip_selection *selection,
                struct err *e) {
    if (selection->zip.count == 0)
        return fail(e, ERR_NOT_FOUND, "There is no photo in this selection that you can download.");
    zip->id = id_new(db_arena(db));
    zip->title = selection->zip.title;
    return zip_extend(db, zip, selection, e);
}

bool zip_extend(struct db *db, struct zip *zip, const struct zip_selection *selection,
                struct err *e) {
    const struct zip before = *zip;
    const struct zip *added = &selection->zip;
    zip->photo_keys = ARENA_ARRAY(db_arena(db), int64_t, before.count + added->count);
    for (size_t i = 0; i < before.count; i++) zip->photo_keys[i] = before.photo_keys[i];
    for (size_t i = 0; i < added->count; i++) {
        if (has_photo(&before, added->photo_keys[i])) continue;
        zip->photo_keys[zip->count++] = added->photo_keys[i];
        zip->size_bytes += selection->sizes_bytes[i];
    }
    sort_and_drop_repeats(zip);
    return check_count(zip->count, e) && zips_save(db, zip, e);
}

bool zip_has_more(const struct zip_cursor *cursor) {
    return cursor->parent_key || cursor->next < cursor->zip.count;
}

static bool next_companion(struct db *db, struct zip_cursor *cursor, struct version *v,
                           struct err *e) {
    struct version_list list; /* newest first */
    if (!companions_list(db, cursor->parent_key, &list, e)) return false;
    while (list.count > 0) {
        const struct version *companion = &list.items[--list.count];
        if (companion->photo.key <= cursor->last_companion_key) continue;
        cursor->last_companion_key = companion->photo.key;
        *v = *companion;
        return true;
    }
    cursor->parent_key = 0;
    return true;
}

bool zip_next_file(struct db *db, const struct viewer *viewer, struct zip_cursor *cursor,
                   struct version *v, struct err *e) {
    v->key = 0;
    if (cursor->parent_key) return next_companion(db, cursor, v, e);

    struct photo_view view;
    const struct photo *photo = &view.current.photo;
    if (!access_find_key(db, viewer, cursor->zip.photo_keys[cursor->next++], &view, e))
        return false;
    bool follows_its_parent =
        photo->role == ROLE_COMPANION && has_photo(&cursor->zip, photo->parent_key);
    if (follows_its_parent) return true;

    *v = view.current;
    cursor->parent_key = access_is_owner(viewer, v) ? photo->key : 0;
    cursor->last_companion_key = 0;
    return true;
}
