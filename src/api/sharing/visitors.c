/* A link, for its visitors: what it is, its password, and a guest's name. Its photos and its
 * uploads go through the same steps as an account's. */
#include "api/core/auth.h"
#include "api/core/cookie.h"
#include "api/core/link_auth.h"
#include "api/core/params.h"
#include "api/core/reply.h"
#include "api/core/throttle.h"
#include "api/handlers.h"
#include "api/photos/views.h"
#include "app/accounts/passwords.h"
#include "app/ingest/quota.h"
#include "base/clock.h"
#include "base/id.h"
#include "store/sharing/guests.h"

#define COOKIE_MS (365 * DAY_MS)
#define GUEST_NAME_MAX_BYTES 80
#define GUESTS_MAX 10000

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
    /* clang-format off */
    return reply_data(r, 200, json_pack("{sb ss? ss ss sb sb sb so ss? sI sI sI}",
        "locked", false,
        "title", link->title,
        "kind", kind_of(link),
        "owner", r->caller.user.name,
        "allowView", link->allows_view,
        "allowDownload", link->allows_download,
        "allowUpload", link->allows_upload,
        "expiresAt", time_json(link->expires_ms),
        "guest", r->caller.viewer.guest.name,
        "filesLeft", (json_int_t)left.files,
        "bytesLeft", (json_int_t)left.bytes,
        "maxFileBytes", (json_int_t)r->settings->max_upload_bytes));
    /* clang-format on */
}

struct unlocking {
    const char *password;
    struct try try;
};

/* Whoever has no try left is kept out of the queue. But the try is spent only at its other end, or
 * a party that arrives at once and is told to wait would use up all with the right password. */
bool handle_unlock_parse(struct request *r, struct err *e) {
    struct unlocking *unlocking = REQUEST_STATE(r, struct unlocking);
    const struct share *link = r->caller.viewer.link;
    if (!auth_require(r, MAY_OPEN_LINK, e)) return false;
    if (!link->password_hash) return reply_empty(r, 204);
    if (!body_needs_text(r, "password", &unlocking->password, e) ||
        !throttle_link(r, link->id, &unlocking->try, e))
        return false;
    throttle_give_back(r, &unlocking->try);
    return true;
}

bool handle_unlock_verify(struct request *r, struct err *e) {
    struct unlocking *unlocking = r->state;
    const struct share *link = r->caller.viewer.link;
    if (!throttle_link(r, link->id, &unlocking->try, e)) return false;
    if (!password_matches(link->password_hash, unlocking->password)) {
        return fail(e, ERR_UNAUTHENTICATED, "The password is wrong.");
    }
    throttle_give_back(r, &unlocking->try);
    cookie_set(r, UNLOCK_COOKIE, link_unlock_token(r->arena, link), COOKIE_MS);
    return reply_empty(r, 204);
}

/* Each guest has rate limits of their own, so one address must not make guests without end. */
static bool admit_guest(struct request *r, const struct share *link, struct err *e) {
    static const struct allowance per_address = {500, 2 * SECOND_MS * 1000};
    int64_t count = 0;
    if (!guests_count(r->db, link->key, &count, e)) return false;
    if (count >= GUESTS_MAX) {
        return fail(e, ERR_CONFLICT, "This link has had %d guests, which is the limit.",
                    GUESTS_MAX);
    }
    const char *bucket =
        arena_printf(r->arena, "guests %s", address_group_of(r->client.address).text);
    r->retry_after_ms = limiter_take(r->api->logins, bucket, per_address, clock_monotonic_ms());
    return r->retry_after_ms == 0 ||
           fail(e, ERR_THROTTLED,
                "Too many guests have come from this address. Try again in a moment.");
}

bool handle_guest_create(struct request *r, struct err *e) {
    const struct share *link = r->caller.viewer.link;
    struct guest guest = {.name = ""};
    const char *hash = r->caller.secret_hash;
    if (!link->allows_upload) return link_refuse(r, MAY_BE_GUEST, e);
    if (!body_title(r, "name", GUEST_NAME_MAX_BYTES, &guest.name, e)) return false;
    if (!*guest.name) return fail(e, ERR_INVALID, "Give your \"name\".");
    if (!hash) {
        if (!admit_guest(r, link, e)) return false;
        const char *secret = secret_new(r->arena, "");
        hash = secret_hash(r->arena, secret);
        cookie_set(r, GUEST_COOKIE, secret, COOKIE_MS);
    }
    return guests_save(r->db, link->key, hash, &guest, e) &&
           reply_data(r, 201, json_pack("{ss}", "name", guest.name));
}
