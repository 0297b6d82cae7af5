/* The routes under /shares, with which an account creates, lists, changes and revokes its links. */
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
    const char *password_hash; /* NULL for no password, or an empty one */
};

static const char *url_of(struct request *r, const struct share *share) {
    return arena_printf(r->arena, "%s/s/%s", r->client.base_url, share->token);
}

/* Null unless it shares a selection, or if the database fails. */
static json_t *photo_count_json(struct request *r, const struct share *share) {
    int64_t count = 0;
    struct err e;
    bool is_known = share->is_selection && shares_count_selected(r->db, share->key, &count, &e);
    return is_known ? json_integer(count) : json_null();
}

static json_t *share_json(struct request *r, const struct share *share) {
    /* clang-format off */
    return json_pack("{ss ss ss ss? ss? ss? so so sb sb sb sb sb sb sI sI sI sI so}",
        "id", share->id,
        "url", url_of(r, share),
        "qrUrl", arena_printf(r->arena, "/shares/%s/qr.svg", share->id),
        "title", share->title,
        "albumId", share->album_id,
        "photoId", share->photo_id,
        "photoCount", photo_count_json(r, share),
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
    if (json_is_null(json_object_get(r->body, "expiresAt"))) share->expires_ms = 0;
    if (!text) return true;
    if (!date_parse(text, &time) || time.precision > PRECISION_DAY) {
        return fail(e, ERR_INVALID, "\"expiresAt\" must be a time like 2030-07-01T10:15:00Z.");
    }
    share->expires_ms = date_instant_ms(&time);
    return link_check_expiry(r->db, share->expires_ms, e);
}

/* Lays the terms that the body has over those of `share`. A null removes the title, the expiry or
 * the password. */
static bool parse_terms(struct request *r, struct share *share, struct err *e) {
    struct new_share *new = r->state;
    if (json_object_get(r->body, "title")) share->title = NULL;
    if (json_object_get(r->body, "password")) share->password_hash = new->password_hash;
    return body_title(r, "title", ALBUM_TITLE_MAX_BYTES, &share->title, e) &&
           parse_expiry(r, share, e) && body_text(r, "password", &new->password, e) &&
           body_switch(r, "allowView", &share->allows_view, e) &&
           body_switch(r, "allowDownload", &share->allows_download, e) &&
           body_switch(r, "allowLocation", &share->allows_location, e) &&
           body_switch(r, "allowUpload", &share->allows_upload, e) &&
           body_count(r, "maxFiles", &share->max_files, e) &&
           body_count(r, "maxBytes", &share->max_bytes, e) && link_check(share, new->password, e);
}

static bool parse_selection(struct request *r, struct share *share, struct err *e) {
    json_t *ids = json_object_get(r->body, "photoIds");
    share->is_selection = ids && !json_is_null(ids);
    if (!share->is_selection) return true;
    if (!body_needs_ids(r, "photoIds", &ids, e)) return false;
    return json_array_size(ids) > 0 || fail(e, ERR_INVALID, "\"photoIds\" must name a photo.");
}

bool handle_share_parse(struct request *r, struct err *e) {
    struct share *share = &REQUEST_STATE(r, struct new_share)->share;
    *share = link_with_defaults(r->caller.user.key);
    return body_text(r, "albumId", &share->album_id, e) &&
           body_text(r, "photoId", &share->photo_id, e) && parse_selection(r, share, e) &&
           parse_terms(r, share, e);
}

bool handle_share_hash(struct request *r, struct err *e) {
    struct new_share *new = r->state;
    if (!new->password || !*new->password) return true;
    return password_hash(r->arena, new->password, &new->password_hash, e);
}

bool handle_share_create(struct request *r, struct err *e) {
    struct new_share *new = r->state;
    struct share *share = &new->share;
    const json_t *ids = json_object_get(r->body, "photoIds");
    share->password_hash = new->password_hash;
    bool ok = link_create(r->db, share, e);
    for (size_t i = 0; ok && i < json_array_size(ids); i++)
        ok = link_add_photo(r->db, share, json_string_value(json_array_get(ids, i)), e);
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

bool handle_share_parse_change(struct request *r, struct err *e) {
    struct share *share = &REQUEST_STATE(r, struct new_share)->share;
    return find(r, share, e) && parse_terms(r, share, e);
}

/* The link is read again, so that a change made while the password was hashed is not undone. */
bool handle_share_update(struct request *r, struct err *e) {
    struct share before;
    if (!find(r, &before, e)) return false;
    struct share after = before;
    return parse_terms(r, &after, e) && link_update(r->db, &before, &after, e) &&
           handle_share_show(r, e);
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
