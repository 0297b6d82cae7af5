/* The routes that the `export` command calls. They list one account's photos, each with the fields
 * of its sidecar, and send their files. */
#include "store/photos/exports.h"
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/annotations.h"
#include "api/photos/original_reply.h"
#include "api/photos/views.h"
#include "app/photos/companions.h"
#include "base/clock.h"
#include "model/edits/rotation.h"
#include "store/accounts/users.h"
#include "store/photos/companions.h"
#include "store/photos/photos.h"
#include "store/photos/versions.h"

static const char *reason_to_leave_out(const struct version *v) {
    if (version_may_be_read(v)) return NULL;
    if (v->status == STATUS_SCANNING) return "it still waits for its scan";
    if (v->status == STATUS_BLOCKED) return "it is blocked as malware";
    return v->reason == REASON_PAYLOAD_MISSING ? "its stored file is missing or damaged"
                                               : "it could not be scanned, and stays in quarantine";
}

static json_t *file_json(const struct version *v) {
    return json_pack("{ss ss sI ss? ss*}", "id", v->photo.id, "filename", v->filename, "size",
                     (json_int_t)v->size_bytes, "sha256", v->sha256, "why", reason_to_leave_out(v));
}

static json_t *edited_fields_json(const struct photo *photo) {
    const struct annotations *edited = &photo->edited;
    const struct {
        const char *name;
        bool is_edited;
    } fields[] = {{"title", edited->title},
                  {"caption", edited->caption},
                  {"tags", edited->tags},
                  {"people", edited->people},
                  {"rating", edited->rating.is_set},
                  {"archived", edited->archived.is_set},
                  {"place", edited->has_place},
                  {"rotation", edited->rotation != 0},
                  {"takenAt", photo->edited_time.known}};
    json_t *names = json_array();
    for (size_t i = 0; i < COUNT(fields); i++) {
        if (fields[i].is_edited) json_array_append_new(names, json_string(fields[i].name));
    }
    return names;
}

/* `orientation` is EXIF's number for the file as it is shown, which its XMP gets. */
static void add_rotation(const struct version *v, json_t *json) {
    int rotation = version_rotation(v);
    int own = (int)v->description.orientation;
    if (rotation == 0) return;
    json_object_set_new(json, "rotation", json_integer(rotation));
    if (own)
        json_object_set_new(json, "orientation",
                            json_integer(rotation_of_orientation(rotation, own)));
}

/* Takes over `albums`. */
static json_t *sidecar_json(const struct version *v, json_t *albums) {
    json_t *json = file_json(v);
    json_object_update_new(json, description_json(v));
    json_object_del(json, "thumbHash");
    struct annotations annotations = version_annotations(v);
    json_object_update_new(json, annotations_json(&annotations));
    json_object_set_new(json, "archived", json_boolean(annotations.archived.value));
    if (annotations.caption) json_object_set_new(json, "caption", json_string(annotations.caption));
    json_object_update_new(json, date_json(&v->photo.date));
    add_rotation(v, json);
    json_object_set_new(json, "edited", edited_fields_json(&v->photo));
    /* clang-format off */
    json_object_update_new(json, json_pack("{so sb so s[]}",
        "createdAt", time_json(v->photo.created_ms),
        "favourite", v->photo.is_favourite,
        "albums", albums,
        "companions"));
    /* clang-format on */
    return json;
}

static bool has_hash(json_t *files, const char *sha256) {
    for (size_t i = 0; i < json_array_size(files); i++) {
        json_t *hash = json_object_get(json_array_get(files, i), "sha256");
        if (text_equal(json_string_value(hash), sha256)) return true;
    }
    return false;
}

/* Adds each other file that the photo keeps, such as the camera's original of an edited one. These
 * are in no album and are no favourites, or an import would show the photo twice there. */
static bool add_other_versions(struct request *r, const struct version *current, json_t *files,
                               struct err *e) {
    struct version_list all;
    if (!versions_list_of_photo(r->db, current->photo.key, &all, e)) return false;
    for (const struct version *v = all.items; v < all.items + all.count; v++) {
        bool is_kept = v->storage_key && !status_is_open(v->status);
        if (!is_kept || text_equal(v->sha256, current->sha256) || has_hash(files, v->sha256))
            continue;
        json_t *json = sidecar_json(v, json_array());
        json_object_update_new(json, json_pack("{sb sb sI}", "favourite", false, "keepsTile", true,
                                               "version", (json_int_t)v->number));
        json_array_append_new(files, json);
    }
    return true;
}

static bool add_album_details(struct request *r, const struct photo *photo, json_t *json,
                              struct err *e) {
    json_t *details = NULL;
    if (!exports_album_details_of(r->db, photo->key, &details, e)) return false;
    if (json_object_size(details) > 0) json_object_set(json, "albumDetails", details);
    json_decref(details);
    return true;
}

static bool add_photo(struct request *r, const struct version *v, json_t *items, struct err *e) {
    struct version_list list;
    json_t *albums = NULL;
    bool keeps_tile = false;
    if (!companions_list(r->db, v->photo.key, &list, e) ||
        !companion_keeps_tile(r->db, v, &keeps_tile, e) ||
        !exports_albums_of(r->db, v->photo.key, &albums, e)) {
        return false;
    }
    json_t *json = sidecar_json(v, albums);
    json_t *other_versions = json_array();
    json_object_set_new(json, "keepsTile", json_boolean(keeps_tile));
    json_object_set_new(json, "otherVersions", other_versions);
    json_array_append_new(items, json);

    if (!add_album_details(r, &v->photo, json, e) || !add_other_versions(r, v, other_versions, e))
        return false;
    for (const struct version *companion = list.items; companion < list.items + list.count;
         companion++) {
        if (companion->storage_key)
            json_array_append_new(json_object_get(json, "companions"), file_json(companion));
        if (!add_other_versions(r, companion, other_versions, e)) return false;
    }
    return true;
}

bool handle_export_list(struct request *r, struct err *e) {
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

bool handle_export_count(struct request *r, struct err *e) {
    struct user owner;
    int64_t in_trash = 0;
    return users_find_named(r->db, r->params[0], &owner, e) &&
           exports_count_in_trash(r->db, owner.key, &in_trash, e) &&
           reply_data(r, 200,
                      json_pack("{sI sI}", "usedBytes", (json_int_t)owner.used_bytes,
                                "filesInTrash", (json_int_t)in_trash));
}

bool handle_export_send(struct request *r, struct err *e) {
    struct user owner;
    struct photo_view view;
    struct version *v = &view.current;
    int64_t number = -1;
    if (!query_count(r, "version", &number, e) ||
        !users_find_named(r->db, r->params[0], &owner, e) ||
        !photos_find(r->db, r->params[1], owner.key, &view, e)) {
        return false;
    }
    if (number >= 0 && !versions_find_numbered(r->db, v->photo.key, number, v, e)) return false;
    if (reason_to_leave_out(v)) return fail(e, ERR_NOT_FOUND, "%s", reason_to_leave_out(v));
    return original_reply(r, v, "application/octet-stream", v->sha256, v->size_bytes, e);
}
