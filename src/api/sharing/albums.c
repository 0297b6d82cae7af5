/* Albums, their photos and their members. */
#include "app/sharing/albums.h"

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/views.h"
#include "app/sharing/access.h"
#include "store/accounts/users.h"
#include "store/photos/photos.h"

static bool find(struct request *r, enum album_role least, struct album *album, struct err *e) {
    return albums_find(r->db, r->params[0], r->caller.user.key, album, e) &&
           album_require(album, least, e);
}

/* Puts the photo in the place of its key. */
static bool show_cover(struct request *r, json_t *album, struct err *e) {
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
           reply_data(r, status, json) && show_cover(r, json, e);
}

bool handle_album_list(struct request *r, struct err *e) {
    const char *photo_id = query_text(r, "photo");
    struct photo_view view = {0};
    struct page page;
    bool ok = query_paging(r, &page, e) &&
              (!photo_id || access_find(r->db, &r->caller.viewer, photo_id, &view, e)) &&
              albums_list(r->db, r->caller.user.key, view.current.photo.key, &page, e) &&
              reply_page(r, &page);
    for (size_t i = 0; ok && i < json_array_size(page.items); i++) {
        ok = show_cover(r, json_array_get(page.items, i), e);
    }
    return ok;
}

bool handle_album_show(struct request *r, struct err *e) {
    struct album album;
    return find(r, ALBUM_VIEW, &album, e) && reply_album(r, 200, &album, e);
}

static bool take_title(struct request *r, struct album *album, struct err *e) {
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
    if (!take_title(r, &album, e) || !album_create(r->db, &album, e)) return false;
    reply_header(r, "Location", arena_printf(r->arena, "/albums/%s", album.id));
    return (!json_object_get(r->body, "photoIds") || change_each(r, &album, album_add, e)) &&
           reply_album(r, 201, &album, e);
}

static bool take_cover(struct request *r, struct album *album, struct err *e) {
    const char *id = NULL;
    struct photo_view view;
    if (json_is_null(json_object_get(r->body, "coverPhotoId"))) album->cover_key = 0;
    if (!body_text(r, "coverPhotoId", &id, e)) return false;
    if (!id) return true;
    if (!access_find(r->db, &r->caller.viewer, id, &view, e)) return false;
    return allow_missing(
               albums_find_shown(r->db, album->key, view.current.photo.key, &album->cover_key, e),
               e) &&
           (album->cover_key ||
            fail(e, ERR_CONFLICT, "The cover must be a ready photo of this album."));
}

bool handle_album_update(struct request *r, struct err *e) {
    struct album album;
    return find(r, ALBUM_OWNER, &album, e) && take_title(r, &album, e) &&
           take_cover(r, &album, e) && albums_save(r->db, &album, e) &&
           reply_album(r, 200, &album, e);
}

bool handle_album_delete(struct request *r, struct err *e) {
    struct album album;
    return find(r, ALBUM_OWNER, &album, e) && albums_delete(r->db, &album, e) &&
           reply_empty(r, 204);
}

bool handle_album_add_photos(struct request *r, struct err *e) {
    struct album album;
    return find(r, ALBUM_ADD, &album, e) && change_each(r, &album, album_add, e) &&
           reply_album(r, 200, &album, e);
}

bool handle_album_remove_photos(struct request *r, struct err *e) {
    struct album album;
    return find(r, ALBUM_VIEW, &album, e) && change_each(r, &album, album_remove, e) &&
           reply_album(r, 200, &album, e);
}

static bool find_member(struct request *r, const struct album *album, struct user *member,
                        struct err *e) {
    if (!users_find_named(r->db, r->params[1], member, e)) {
        return e->code == ERR_NOT_FOUND &&
               fail(e, ERR_NOT_FOUND, "There is no account of that name.");
    }
    return member->key != album->owner_key ||
           fail(e, ERR_CONFLICT, "That is the album's owner, who stays so until it is deleted.");
}

bool handle_album_set_member(struct request *r, struct err *e) {
    struct album album;
    struct user member;
    const char *name = album_role_names[ALBUM_VIEW];
    int role = 0;
    return find(r, ALBUM_OWNER, &album, e) && find_member(r, &album, &member, e) &&
           body_text(r, "role", &name, e) &&
           choose(r, "\"role\"", name, album_role_names, ALBUM_OWNER, &role, e) &&
           albums_set_member(r->db, &album, member.key, (enum album_role)role, e) &&
           reply_album(r, 200, &album, e);
}

bool handle_album_remove_member(struct request *r, struct err *e) {
    struct album album;
    struct user member;
    bool is_leaving = text_equal_any_case(r->params[1], r->caller.user.name);
    return find(r, is_leaving ? ALBUM_VIEW : ALBUM_OWNER, &album, e) &&
           find_member(r, &album, &member, e) &&
           albums_remove_member(r->db, &album, member.key, e) && reply_empty(r, 204);
}
