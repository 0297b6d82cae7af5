/* Links, for their owner. */
#include "store/sharing/shares.h"

#include <string.h>

#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/views.h"
#include "api/sharing/qr.h"
#include "app/accounts/passwords.h"
#include "app/photos/companions.h"
#include "app/sharing/albums.h"
#include "model/date.h"
#include "store/accounts/audit.h"
#include "store/photos/photos.h"

#define SHARES_MAX 10000
#define DEFAULT_MAX_FILES 1000
#define DEFAULT_MAX_BYTES (10 * GIB)

struct new_share {
    struct share share;
    const char *password;
};

static const char *url_of(struct request *r, const struct share *share) {
    return arena_printf(r->arena, "%s/s/%s", r->client.base_url, share->token);
}

static json_t *share_json(struct request *r, const struct share *share) {
    /* clang-format off */
    return json_pack("{ss ss ss ss? ss? ss? so sb sb sb sb sb sb sI sI sI sI so}",
        "id", share->id,
        "url", url_of(r, share),
        "qrUrl", arena_printf(r->arena, "/shares/%s/qr.svg", share->id),
        "title", share->title,
        "albumId", share->album_id,
        "photoId", share->photo_id,
        "expiresAt", time_json(share->expires_ms),
        "expired", share->has_expired,
        "hasPassword", share->password_hash != NULL,
        "allowView", share->allows_view,
        "allowDownload", share->allows_download,
        "allowLocation", share->allows_location,
        "allowUpload", share->allows_upload,
        "maxFiles", (json_int_t)share->max_files,
        "maxBytes", (json_int_t)share->max_bytes,
        "usedFiles", (json_int_t)share->used_files,
        "usedBytes", (json_int_t)share->used_bytes,
        "createdAt", time_json(share->created_ms));
    /* clang-format on */
}

static bool parse_expiry(struct request *r, struct share *share, struct err *e) {
    const char *text = NULL;
    struct taken_time time;
    if (!body_text(r, "expiresAt", &text, e)) return false;
    if (!text) return true;
    if (!date_parse(text, &time)) {
        return fail(e, ERR_INVALID, "\"expiresAt\" must be a time like 2030-07-01T10:15:00Z.");
    }
    share->expires_ms = date_instant_ms(&time);
    return share->expires_ms > db_now_ms(r->db) ||
           fail(e, ERR_INVALID, "\"expiresAt\" is in the past.");
}

static bool settle_kind(struct share *share, struct err *e) {
    if (share->album_id && share->photo_id) {
        return fail(e, ERR_INVALID, "Give \"albumId\" or \"photoId\", not both.");
    }
    if (share->photo_id && share->allows_upload) {
        return fail(e, ERR_INVALID, "A link to one photo takes no uploads. Share an album.");
    }
    if (!share->album_id && !share->photo_id) share->allows_view = false;
    if (!share->allows_view) share->allows_download = share->allows_location = false;
    return share->allows_view || share->allows_upload ||
           fail(e, ERR_INVALID,
                "A link must show an \"albumId\" or a \"photoId\", or have \"allowUpload\".");
}

bool handle_share_parse(struct request *r, struct err *e) {
    struct new_share *new = REQUEST_STATE(r, struct new_share);
    struct share *share = &new->share;
    *share = (struct share){.owner_key = r->caller.user.key,
                            .allows_view = true,
                            .allows_download = true,
                            .max_files = DEFAULT_MAX_FILES,
                            .max_bytes = DEFAULT_MAX_BYTES};
    return body_text(r, "albumId", &share->album_id, e) &&
           body_text(r, "photoId", &share->photo_id, e) &&
           body_title(r, "title", ALBUM_TITLE_MAX_BYTES, &share->title, e) &&
           parse_expiry(r, share, e) && body_text(r, "password", &new->password, e) &&
           (!new->password || strlen(new->password) <= PASSWORD_MAX_BYTES ||
            fail(e, ERR_INVALID, "The password may have at most %d bytes.", PASSWORD_MAX_BYTES)) &&
           body_switch(r, "allowView", &share->allows_view, e) &&
           body_switch(r, "allowDownload", &share->allows_download, e) &&
           body_switch(r, "allowLocation", &share->allows_location, e) &&
           body_switch(r, "allowUpload", &share->allows_upload, e) &&
           body_count(r, "maxFiles", &share->max_files, e) &&
           body_count(r, "maxBytes", &share->max_bytes, e) && settle_kind(share, e);
}

bool handle_share_hash(struct request *r, struct err *e) {
    struct new_share *new = r->state;
    return !new->password || !*new->password ||
           password_hash(r->arena, new->password, &new->share.password_hash, e);
}

static bool find_subject(struct request *r, struct share *share, struct err *e) {
    struct album album = {0};
    struct photo_view view = {0};
    if (share->album_id && !(albums_find(r->db, share->album_id, share->owner_key, &album, e) &&
                             album_require(&album, ALBUM_OWNER, e))) {
        return false;
    }
    if (share->photo_id && !photos_find(r->db, share->photo_id, share->owner_key, &view, e))
        return false;
    if (!companion_reveal(r->db, &view.current, e)) return false;
    share->album_key = album.key;
    share->photo_key = view.current.photo.key;
    return !view.current.photo.deleted_ms ||
           fail(e, ERR_CONFLICT, "That photo is in the trash. Restore it first.");
}

bool handle_share_create(struct request *r, struct err *e) {
    struct share *share = &((struct new_share *)r->state)->share;
    int64_t count = 0;
    bool ok = find_subject(r, share, e) && shares_count(r->db, share->owner_key, &count, e) &&
              (count < SHARES_MAX ||
               fail(e, ERR_CONFLICT, "An account may have %d links. Revoke some.", SHARES_MAX)) &&
              shares_insert(r->db, share, e) && album_announce_link(r->db, share, e) &&
              audit_add(r->db, "share.create", share->id, NULL, e) &&
              shares_find(r->db, share->id, share->owner_key, share, e);
    if (!ok) return false;
    reply_header(r, "Location", arena_printf(r->arena, "/shares/%s", share->id));
    return reply_data(r, 201, share_json(r, share));
}

bool handle_share_list(struct request *r, struct err *e) {
    struct page page;
    if (!query_paging(r, &page, e)) return false;
    page.items = json_array();
    struct share share = {.key = page.cursor ? page.cursor : INT64_MAX};
    for (int64_t last_key = share.key;; last_key = share.key) {
        if (!shares_find_next(r->db, r->caller.user.key, query_text(r, "albumId"),
                              query_text(r, "photoId"), last_key, &share, e)) {
            json_decref(page.items);
            return false;
        }
        if (share.key && (int64_t)json_array_size(page.items) == page.limit) page.next = last_key;
        if (!share.key || page.next) return reply_page(r, &page);
        json_array_append_new(page.items, share_json(r, &share));
    }
}

static bool find(struct request *r, struct share *share, struct err *e) {
    return shares_find(r->db, r->params[0], r->caller.user.key, share, e);
}

bool handle_share_show(struct request *r, struct err *e) {
    struct share share;
    return find(r, &share, e) && reply_data(r, 200, share_json(r, &share));
}

bool handle_share_qr(struct request *r, struct err *e) {
    struct share share;
    return find(r, &share, e) && qr_draw(&r->reply.body, url_of(r, &share), e) &&
           reply_text(r, "image/svg+xml", NULL);
}

bool handle_share_revoke(struct request *r, struct err *e) {
    struct share share;
    return find(r, &share, e) && shares_delete(r->db, &share, e) &&
           audit_add(r->db, "share.revoke", share.id, NULL, e) && reply_empty(r, 204);
}
