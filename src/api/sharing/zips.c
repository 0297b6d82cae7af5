/* Choosing the photos of a zip. A reader finds and measures them, and the writer adds them. */
#include "api/sharing/zips.h"

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/core/router.h"
#include "api/handlers.h"
#include "app/sharing/access.h"
#include "base/id.h"
#include "store/photos/companions.h"
#include "store/photos/timeline.h"
#include "store/sharing/albums.h"

#define IDS_PER_CALL 5000
#define ZIP_PHOTOS_MAX 100000

struct choice {
    struct zip zip; /* only its title and its photos */
    int64_t *sizes_bytes;
};

static const char *holder_of(struct request *r) {
    const struct share *link = r->caller.viewer.link;
    return link ? link->id : r->caller.user.id;
}

bool zip_of_request(struct request *r, struct zip *zip, struct err *e) {
    *zip = (struct zip){.id = r->params[0], .holder = holder_of(r)};
    return zips_find(r->db, zip, e);
}

static bool check_count(size_t count, struct err *e) {
    return count <= ZIP_PHOTOS_MAX ||
           fail(e, ERR_TOO_LARGE, "A zip holds at most %d photos. Select fewer at a time.",
                ZIP_PHOTOS_MAX);
}

/* Ids that the caller may not see are passed over. */
static bool choose_listed(struct request *r, const json_t *ids, struct zip *zip, struct err *e) {
    if (!json_is_array(ids) || json_array_size(ids) > IDS_PER_CALL) {
        return fail(e, ERR_INVALID,
                    "\"photoIds\" must be an array of at most %d ids. Add more to the zip later.",
                    IDS_PER_CALL);
    }
    zip->photo_keys = ARENA_ARRAY(r->arena, int64_t, json_array_size(ids));
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const char *id = json_string_value(json_array_get(ids, i));
        struct photo_view view;
        if (!id) return fail(e, ERR_INVALID, "Each of \"photoIds\" must be a string.");
        if (access_find(r->db, &r->caller.viewer, id, &view, e))
            zip->photo_keys[zip->count++] = view.current.photo.key;
        else if (e->code != ERR_NOT_FOUND)
            return false;
    }
    return true;
}

static bool choose_filtered(struct request *r, struct photo_filter filter, struct zip *zip,
                            struct err *e) {
    filter.statuses = STATUS_BIT(STATUS_SCANNING) | STATUS_BIT(STATUS_SCANNED) |
                      STATUS_BIT(STATUS_READY) | STATUS_BIT(STATUS_FAILED);
    filter.from_ms = INT64_MIN;
    filter.before = (struct place_in_time){INT64_MAX, INT64_MAX};
    zip->photo_keys = ARENA_ARRAY(r->arena, int64_t, ZIP_PHOTOS_MAX + 1);
    return timeline_list(r->db, &filter, 0, zip->photo_keys, ZIP_PHOTOS_MAX + 1, &zip->count, e) &&
           check_count(zip->count, e);
}

static bool choose_album(struct request *r, const char *id, struct zip *zip, struct err *e) {
    struct album album;
    struct photo_filter filter = {.viewer_key = r->caller.viewer.user_key};
    if (!albums_find(r->db, id, filter.viewer_key, &album, e)) return false;
    zip->title = album.title;
    filter.album_key = album.key;
    return choose_filtered(r, filter, zip, e);
}

static bool choose_all_of_link(struct request *r, struct zip *zip, struct err *e) {
    const struct share *link = r->caller.viewer.link;
    struct photo_filter filter = {.album_key = link->album_key, .photo_key = link->photo_key};
    return choose_filtered(r, filter, zip, e);
}

static bool choose_photos(struct request *r, struct zip *zip, struct err *e) {
    const struct share *link = r->caller.viewer.link;
    const json_t *ids = json_object_get(r->body, "photoIds");
    const char *album_id = NULL;
    if (!body_text(r, "albumId", &album_id, e)) return false;
    if (link && !link->allows_download)
        return fail(e, ERR_DENIED, "This link allows no downloads.");

    zip->title = link && link->title ? link->title : "Photos";
    if (ids && !album_id) return choose_listed(r, ids, zip, e);
    if (!ids && link && (!album_id || text_equal(album_id, link->album_id)))
        return choose_all_of_link(r, zip, e);
    if (!ids && album_id) return choose_album(r, album_id, zip, e);
    return fail(e, ERR_INVALID, "Give either \"photoIds\" or \"albumId\".");
}

bool handle_zip_choose(struct request *r, struct err *e) {
    struct choice *choice = REQUEST_STATE(r, struct choice);
    struct zip *zip = &choice->zip;
    if (!choose_photos(r, zip, e)) return false;
    zip_sort(zip);
    choice->sizes_bytes = ARENA_ARRAY(r->arena, int64_t, zip->count);
    for (size_t i = 0; i < zip->count; i++) {
        if (!companions_measure_stack(r->db, zip->photo_keys[i], r->caller.viewer.user_key,
                                      &choice->sizes_bytes[i], e))
            return false;
    }
    return true;
}

static bool add_and_reply(struct request *r, const struct zip *before, int status, struct err *e) {
    const struct choice *choice = r->state;
    struct zip zip = *before;
    zip.photo_keys = ARENA_ARRAY(r->arena, int64_t, before->count + choice->zip.count);
    for (size_t i = 0; i < before->count; i++) zip.photo_keys[i] = before->photo_keys[i];
    for (size_t i = 0; i < choice->zip.count; i++) {
        if (zip_has(before, choice->zip.photo_keys[i])) continue;
        zip.photo_keys[zip.count++] = choice->zip.photo_keys[i];
        zip.size_bytes += choice->sizes_bytes[i];
    }
    zip_sort(&zip);
    if (!check_count(zip.count, e) || !zips_save(r->db, &zip, e)) return false;

    const char *url = arena_printf(r->arena, "%s/zips/%s", router_prefix(r), zip.id);
    if (status == 201) reply_header(r, "Location", url);
    return reply_data(r, status,
                      json_pack("{ss ss sI sI}", "id", zip.id, "url", url, "count",
                                (json_int_t)zip.count, "size", (json_int_t)zip.size_bytes));
}

bool handle_zip_create(struct request *r, struct err *e) {
    const struct choice *choice = r->state;
    struct zip empty = {.id = id_new(r->arena), .holder = holder_of(r), .title = choice->zip.title};
    if (choice->zip.count == 0)
        return fail(e, ERR_NOT_FOUND, "There is no photo in this selection that you can download.");
    return add_and_reply(r, &empty, 201, e);
}

bool handle_zip_extend(struct request *r, struct err *e) {
    struct zip zip;
    return zip_of_request(r, &zip, e) && add_and_reply(r, &zip, 200, e);
}
