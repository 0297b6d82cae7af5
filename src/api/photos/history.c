/* The routes that list a photo's versions, and show its history. */
#include "store/photos/history.h"

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/views.h"
#include "app/photos/next_step.h"
#include "store/maintenance/names.h"
#include "store/photos/photos.h"
#include "store/photos/versions.h"

bool handle_version_list(struct request *r, struct err *e) {
    struct photo_view view;
    struct version_list all;
    if (!find_own_photo(r, &view, e) ||
        !versions_list_of_photo(r->db, view.current.photo.key, &all, e)) {
        return false;
    }
    json_t *items = json_array();
    for (size_t i = all.count; i-- > 0;)
        json_array_append_new(items, version_json(r->arena, &all.items[i]));
    return reply_list(r, items, NULL);
}

static bool add_versions(struct request *r, const struct photo *photo, json_t *list,
                         struct err *e) {
    struct version_list all;
    if (!versions_list_of_photo(r->db, photo->key, &all, e)) return false;
    for (const struct version *v = all.items; v < all.items + all.count; v++) {
        struct next_step next;
        if (!next_step_find(r->db, r->settings, v, &next, e)) return false;
        json_t *next_json = next.actor ? json_pack("{ss ss so}", "actor", next.actor, "action",
                                                   next.action, "at", time_json(next.at_ms))
                                       : json_null();
        /* clang-format off */
        json_array_append_new(list, json_pack("{sI ss ss ss ss? ss? so}",
            "version", (json_int_t)v->number,
            "uploadId", v->upload_id,
            "filename", v->filename,
            "status", status_names[v->status],
            "reason", reason_names[v->reason],
            "storageKey", v->storage_key,
            "next", next_json));
        /* clang-format on */
    }
    return true;
}

static bool reply_history(struct request *r, const struct version *current, struct err *e) {
    const struct photo *photo = &current->photo;
    json_t *lines = NULL;
    if (!history_to_json(r->db, photo->key, &lines, e)) return false;
    json_t *versions = json_array();
    /* clang-format off */
    json_t *story = json_pack("{ss sb ss ss sI so so so}",
        "photoId", photo->id,
        "hold", photo->is_held,
        "owner", photo->owner_name,
        "status", status_names[current->status],
        "version", (json_int_t)current->number,
        "deletedAt", time_json(photo->deleted_ms),
        "history", lines,
        "versions", versions);
    /* clang-format on */
    return reply_data(r, 200, story) && names_add(r->db, story, photo->id, e) &&
           add_versions(r, photo, versions, e);
}

bool handle_history_for_owner(struct request *r, struct err *e) {
    struct photo_view view;
    return find_own_photo(r, &view, e) && reply_history(r, &view.current, e);
}

/* An admin may give the id of the photo, of any of its uploads, or of one of its dead letters. */
bool handle_history_for_admin(struct request *r, struct err *e) {
    json_t *about = NULL;
    if (!names_to_json(r->db, r->params[0], &about, e)) return false;
    const char *id = arena_text(r->arena, json_string_value(json_object_get(about, "id")));
    json_decref(about);

    struct photo_view view;
    if (photos_find(r->db, id ? id : "", ANY_OWNER, &view, e))
        return reply_history(r, &view.current, e);
    return e->code == ERR_NOT_FOUND &&
           fail(e, ERR_NOT_FOUND,
                "There is no photo or upload with that id, and no dead letter about a photo.");
}

bool handle_photo_find_by_name(struct request *r, struct err *e) {
    const char *filename = query_text(r, "filename");
    json_t *photos = NULL;
    if (!filename) return fail(e, ERR_INVALID, "Give the file's name as ?filename=.");
    return names_find_files(r->db, filename, &photos, e) && reply_list(r, photos, NULL);
}
