/* The routes with which a visitor learns what a link offers, gives its password, and becomes a
 * guest by giving a name. A link's photos and uploads use the same steps as an account's. */
#include "api/core/auth.h"
#include "api/core/cookie.h"
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/handlers.h"
#include "api/photos/views.h"
#include "app/ingest/quota.h"
#include "app/sharing/guests.h"
#include "app/sharing/links.h"
#include "store/queue/lanes.h"
#include "store/sharing/albums.h"

#define COOKIE_MS (365 * DAY_MS)
#define GUEST_NAME_MAX_BYTES 80

static const char *kind_of(const struct share *link) {
    if (!link->allows_view) return "dropbox";
    return link->photo_key ? "photo" : "album";
}

bool handle_link_info(struct request *r, struct err *e) {
    const struct share *link = r->caller.viewer.link;
    if (!(r->caller.permissions & MAY_VISIT_LINK))
        return reply_data(r, 200, json_pack("{sb}", "locked", true));
    struct link_budget left = {0};
    if (link->allows_upload && !link_budget_left(r->db, link, r->caller.viewer.guest.key, &left, e))
        return false;
    bool is_paused = false;
    if (link->allows_upload && !pauses_has(r->db, PAUSE_UPLOADS, &is_paused, e)) return false;
    struct album_details album = {0};
    if (link->allows_view && !albums_find_details(r->db, link->album_key, &album, e)) return false;
    /* clang-format off */
    return reply_data(r, 200, json_pack("{sb ss? ss? ss ss ss sb sb sb sb so ss? sI sI sI}",
        "locked", false,
        "title", link->title,
        "description", album.description,
        "order", album_order_names[album.order],
        "kind", kind_of(link),
        "owner", r->caller.user.name,
        "allowView", link->allows_view,
        "allowDownload", link->allows_download,
        "allowUpload", link->allows_upload,
        "uploadsPaused", is_paused,
        "expiresAt", time_json(link->expires_ms),
        "guest", r->caller.viewer.guest.name,
        "filesLeft", (json_int_t)left.files,
        "bytesLeft", (json_int_t)left.bytes,
        "maxFileBytes", (json_int_t)r->settings->max_upload_bytes));
    /* clang-format on */
}

struct unlocking {
    const char *password;
};

bool handle_unlock_parse(struct request *r, struct err *e) {
    struct unlocking *unlocking = REQUEST_STATE(r, struct unlocking);
    const struct share *link = r->caller.viewer.link;
    struct throttle throttle = auth_throttle(r);
    if (!auth_require(r, MAY_OPEN_LINK, e)) return false;
    if (!link->password_hash) return reply_empty(r, 204);
    return body_needs_text(r, "password", &unlocking->password, e) &&
           link_unlock_begin(&throttle, link, e);
}

bool handle_unlock_verify(struct request *r, struct err *e) {
    const struct unlocking *unlocking = r->state;
    const char *token = NULL;
    struct throttle throttle = auth_throttle(r);
    if (!link_unlock_verify(&throttle, r->caller.viewer.link, unlocking->password, &token, e))
        return false;
    cookie_set(r, UNLOCK_COOKIE, token, COOKIE_MS);
    return reply_empty(r, 204);
}

bool handle_guest_create(struct request *r, struct err *e) {
    const struct share *link = r->caller.viewer.link;
    struct guest guest = {.name = ""};
    struct throttle throttle = auth_throttle(r);
    const char *secret = NULL;
    if (!guest_check_allowed(link, e) ||
        !body_title(r, "name", GUEST_NAME_MAX_BYTES, &guest.name, e) ||
        !guest_register(r->db, &throttle, link, r->caller.secret_hash, &guest, &secret, e)) {
        return false;
    }
    if (secret) cookie_set(r, GUEST_COOKIE, secret, COOKIE_MS);
    return reply_data(r, 201, json_pack("{ss}", "name", guest.name));
}
