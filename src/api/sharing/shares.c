/* The routes under /shares, with which an account creates, lists and revokes its links. */
#include "store/sharing/shares.h"

#include "api/core/params.h"
#include "api/core/qr_code.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/views.h"
#include "app/accounts/passwords.h"
#include "app/sharing/albums.h"
#include "app/sharing/links.h"
#include "model/date.h"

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
    if (!date_parse(text, &time) || time.precision > PRECISION_DAY) {
        return fail(e, ERR_INVALID, "\"expiresAt\" must be a time like 2030-07-01T10:15:00Z.");
    }
    /* An expires_ms of 0 means "never", which the first instant of 1970 must not become. */
    share->expires_ms = LARGER(date_instant_ms(&time), 1);
    return true;
}

bool handle_share_parse(struct request *r, struct err *e) {
    struct new_share *new = REQUEST_STATE(r, struct new_share);
    struct share *share = &new->share;
    *share = link_with_defaults(r->caller.user.key);
    return body_text(r, "albumId", &share->album_id, e) &&
           body_text(r, "photoId", &share->photo_id, e) &&
           body_title(r, "title", ALBUM_TITLE_MAX_BYTES, &share->title, e) &&
           parse_expiry(r, share, e) && body_text(r, "password", &new->password, e) &&
           body_switch(r, "allowView", &share->allows_view, e) &&
           body_switch(r, "allowDownload", &share->allows_download, e) &&
           body_switch(r, "allowLocation", &share->allows_location, e) &&
           body_switch(r, "allowUpload", &share->allows_upload, e) &&
           body_count(r, "maxFiles", &share->max_files, e) &&
           body_count(r, "maxBytes", &share->max_bytes, e) &&
           link_check(r->db, share, new->password, e);
}

bool handle_share_hash(struct request *r, struct err *e) {
    struct new_share *new = r->state;
    if (!new->password || !*new->password) return true;
    return password_hash(r->arena, new->password, &new->share.password_hash, e);
}

bool handle_share_create(struct request *r, struct err *e) {
    struct share *share = &((struct new_share *)r->state)->share;
    if (!link_create(r->db, share, e)) return false;
    reply_header(r, "Location", arena_printf(r->arena, "/shares/%s", share->id));
    return reply_data(r, 201, share_json(r, share));
}

bool handle_share_list(struct request *r, struct err *e) {
    struct page page;
    if (!query_paging(r, &page, e)) return false;
    page.items = json_array();
    struct share share = {.key = page.cursor ? page.cursor : INT64_MAX};
    for (int64_t last_key = share.key;; last_key = share.key) {
        if (!allow_missing(shares_find_next(r->db, r->caller.user.key, query_text(r, "albumId"),
                                            query_text(r, "photoId"), last_key, &share, e),
                           e)) {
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
    return find(r, &share, e) && qr_code_draw(&r->reply.body, url_of(r, &share), e) &&
           reply_text(r, "image/svg+xml", NULL);
}

bool handle_share_revoke(struct request *r, struct err *e) {
    struct share share;
    return find(r, &share, e) && link_revoke(r->db, &share, e) && reply_empty(r, 204);
}
