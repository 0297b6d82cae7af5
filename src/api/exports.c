/* The routes under `export`: one account's photos, each as its sidecar will tell of it. */
#include "store/exports.h"
#include "api/description_view.h"
#include "api/handlers.h"
#include "api/params.h"
#include "api/reply.h"
#include "api/views.h"
#include "base/clock.h"
#include "store/companions.h"
#include "store/photos.h"
#include "store/users.h"

static const char *hindrance(const struct version *v) {
    if (version_may_be_read(v)) return NULL;
    if (v->status == STATUS_SCANNING) return "it still waits for its scan";
    if (v->status == STATUS_BLOCKED) return "it is blocked as malware";
    return v->reason == REASON_PAYLOAD_MISSING ? "its stored file is missing"
                                               : "it could not be scanned, and stays in quarantine";
}

static json_t *file_json(const struct version *v) {
    return json_pack("{ss ss sI ss? ss*}", "id", v->photo.id, "filename", v->filename, "size",
                     (json_int_t)v->size_bytes, "sha256", v->sha256, "why", hindrance(v));
}

static bool add_photo(struct request *r, const struct version *v, json_t *items, struct err *e) {
    struct version_list list;
    json_t *albums = NULL;
    if (!companions_list(r->db, v->photo.key, &list, e) ||
        !exports_albums_of(r->db, v->photo.key, &albums, e)) {
        return false;
    }
    json_t *companions = json_array();
    for (size_t i = 0; i < list.count; i++) {
        const struct version *companion = &list.items[i];
        if (companion->storage_key) json_array_append_new(companions, file_json(companion));
    }

    const char *taken = taken_text(r->arena, version_taken(v));
    struct time_text sorted = clock_rfc3339(v->photo.sort_ms);
    json_t *json = file_json(v);
    json_object_update_new(json, description_json(v));
    json_object_del(json, "thumbHash");
    if (v->photo.caption) json_object_set_new(json, "caption", json_string(v->photo.caption));
    /* clang-format off */
    json_object_update_new(json, json_pack("{ss? ss so sb so so}",
        "takenAt", taken,
        "sortAt", taken ? taken : sorted.text,
        "createdAt", time_json(v->photo.created_ms),
        "favourite", v->photo.is_favourite,
        "albums", albums,
        "companions", companions));
    /* clang-format on */
    json_array_append_new(items, json);
    return true;
}

bool export_list(struct request *r, struct err *e) {
    struct user owner;
    struct page page;
    if (!query_paging(r, &page, e) || !users_find_named(r->db, r->params[0], &owner, e))
        return false;
    struct version_list list = {.most = (size_t)page.limit};
    if (!exports_list_after(r->db, owner.key, page.cursor, &list, e)) return false;

    page.items = json_array();
    page.next = list.count == list.most ? list.items[list.count - 1].photo.key : 0;
    bool ok = true;
    for (size_t i = 0; ok && i < list.count; i++) ok = add_photo(r, &list.items[i], page.items, e);
    if (!ok) json_decref(page.items);
    return ok && reply_page(r, &page);
}

bool export_count(struct request *r, struct err *e) {
    struct user owner;
    return users_find_named(r->db, r->params[0], &owner, e) &&
           reply_data(r, 200, json_pack("{sI}", "usedBytes", (json_int_t)owner.used_bytes));
}

bool export_send(struct request *r, struct err *e) {
    struct user owner;
    struct photo_view view;
    const struct version *v = &view.current;
    if (!users_find_named(r->db, r->params[0], &owner, e) ||
        !photos_find(r->db, r->params[1], owner.key, &view, e)) {
        return false;
    }
    if (hindrance(v)) return fail(e, ERR_NOT_FOUND, "%s", hindrance(v));
    struct http_entity entity = {.etag = v->sha256, .size = v->size_bytes};
    return blob_open(r->library->blobs, blob_of_version(v), &entity.fd, e) &&
           reply_entity(r, "application/octet-stream", entity);
}
