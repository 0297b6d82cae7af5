/* The routes for albums, their photos and their members. */
#include "app/sharing/albums.h"

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/views.h"
#include "api/sharing/album_details.h"
#include "app/ingest/upload_pairing.h"
#include "app/sharing/access.h"
#include "store/photos/photos.h"

static bool find(struct request *r, struct album *album, struct err *e) {
    return albums_find(r->db, r->params[0], r->caller.user.key, album, e);
}

/* For a route with a body: a caller who lacks the role is told so before any fault in the body. */
static bool find_as(struct request *r, enum album_role least, struct album *album, struct err *e) {
    return find(r, album, e) && album_require(album, least, e);
}

/* The store gives the album's "cover" as a photo's key. This replaces it with that photo's JSON. */
static bool expand_cover(struct request *r, json_t *album, struct err *e) {
    int64_t key = json_integer_value(json_object_get(album, "cover"));
    struct photo_view view;
    if (key && !photos_find_key(r->db, key, &view, e)) return false;
    json_object_update_new(album,
                           json_pack("{ss? so}", "coverPhotoId", key ? view.current.photo.id : NULL,
                                     "cover", key ? photo_json(r, &view) : json_null()));
    return true;
}

static bool reply_album(struct request *r, int status, const struct album *album, struct err *e) {
    json_t *json = NULL;
    return albums_to_json(r->db, album->key, r->caller.user.key, &json, e) &&
           reply_data(r, status, json) && expand_cover(r, json, e);
}

bool handle_album_list(struct request *r, struct err *e) {
    const char *photo_id = query_text(r, "photo");
    struct photo_view view = {0};
    struct page page;
    if (!query_paging(r, &page, e)) return false;
    if (photo_id && !access_find(r->db, &r->caller.viewer, photo_id, &view, e)) return false;
    bool ok = albums_list(r->db, r->caller.user.key, view.current.photo.key, &page, e) &&
              reply_page(r, &page);
    for (size_t i = 0; ok && i < json_array_size(page.items); i++) {
        ok = expand_cover(r, json_array_get(page.items, i), e);
    }
    return ok;
}

bool handle_album_show(struct request *r, struct err *e) {
    struct album album;
    return find(r, &album, e) && reply_album(r, 200, &album, e);
}

static bool parse_title(struct request *r, struct album *album, struct err *e) {
    return body_title(r, "title", ALBUM_TITLE_MAX_BYTES, &album->title, e) &&
           (*album->title || fail(e, ERR_INVALID, "An album needs a \"title\"."));
}

typedef bool change_fn(struct db *, const struct album *, int64_t, const char *, struct err *);

static bool change_each(struct request *r, const struct album *album, change_fn *change,
                        struct err *e) {
    json_t *ids = NULL;
    bool ok = body_needs_ids(r, "photoIds", &ids, e);
    for (size_t i = 0; ok && i < json_array_size(ids); i++) {
        ok = change(r->db, album, r->caller.user.key, json_string_value(json_array_get(ids, i)), e);
    }
    return ok;
}

bool handle_album_create(struct request *r, struct err *e) {
    struct album album = {.owner_key = r->caller.user.key, .title = ""};
    if (!parse_title(r, &album, e) || !album_details_parse(r, r->body, &album.details, e) ||
        !album_create(r->db, &album, e))
        return false;
    reply_header(r, "Location", arena_printf(r->arena, "/albums/%s", album.id));
    if (json_object_get(r->body, "photoIds") && !change_each(r, &album, album_add, e)) return false;
    return reply_album(r, 201, &album, e);
}

bool handle_album_update(struct request *r, struct err *e) {
    struct album album;
    const char *cover_id = NULL;
    if (!find_as(r, ALBUM_OWNER, &album, e)) return false;
    if (json_is_null(json_object_get(r->body, "coverPhotoId"))) album.cover_key = 0;
    return parse_title(r, &album, e) && album_details_parse(r, r->body, &album.details, e) &&
           body_text(r, "coverPhotoId", &cover_id, e) &&
           album_update(r->db, &album, &r->caller.viewer, cover_id, e) &&
           reply_album(r, 200, &album, e);
}

bool handle_album_delete(struct request *r, struct err *e) {
    struct album album;
    return find(r, &album, e) && album_delete(r->db, &album, e) && reply_empty(r, 204);
}

bool handle_album_add_photos(struct request *r, struct err *e) {
    struct album album;
    bool is_upload = false;
    return find_as(r, ALBUM_ADD, &album, e) && body_switch(r, "withUpload", &is_upload, e) &&
           change_each(r, &album, is_upload ? upload_add_to_album : album_add, e) &&
           reply_album(r, 200, &album, e);
}

bool handle_album_remove_photos(struct request *r, struct err *e) {
    struct album album;
    return find(r, &album, e) && change_each(r, &album, album_remove, e) &&
           reply_album(r, 200, &album, e);
}

bool handle_album_set_member(struct request *r, struct err *e) {
    struct album album;
    const char *name = album_role_names[ALBUM_VIEW];
    int role = 0;
    return find_as(r, ALBUM_OWNER, &album, e) && body_text(r, "role", &name, e) &&
           choose(r, "\"role\"", name, album_role_names, ALBUM_OWNER, &role, e) &&
           album_set_member(r->db, &album, r->params[1], (enum album_role)role, e) &&
           reply_album(r, 200, &album, e);
}

bool handle_album_remove_member(struct request *r, struct err *e) {
    struct album album;
    return find(r, &album, e) &&
           album_remove_member(r->db, &album, r->caller.user.name, r->params[1], e) &&
           reply_empty(r, 204);
}
