#include "api/core/link_auth.h"

#include "base/id.h"
#include "http/fields.h"
#include "store/accounts/users.h"
#include "store/sharing/guests.h"
#include "store/sharing/shares.h"

/* No visitor knows the salt in the password's hash, so none can work this out, or guess from it. */
const char *link_unlock_token(struct arena *a, const struct share *link) {
    return secret_hash(a, arena_printf(a, "%s %s", link->token, link->password_hash));
}

static const char *cookie(struct request *r, const char *name) {
    return http_cookie(r->arena, http_header(r->http, "Cookie"), name);
}

static bool identify_guest(struct request *r, const struct share *link, struct err *e) {
    struct caller *caller = &r->caller;
    const char *secret = cookie(r, GUEST_COOKIE);
    if (!secret) return true;
    const char *hash = secret_hash(r->arena, secret);
    if (!allow_missing(guests_find(r->db, link->key, hash, &caller->viewer.guest, e), e))
        return false;
    if (!caller->viewer.guest.key) return true;

    caller->permissions |= MAY_BE_GUEST;
    caller->secret_hash = hash;
    r->cause.actor_id = arena_printf(r->arena, "guest:%lld", (long long)caller->viewer.guest.key);
    r->cause.actor_name = arena_printf(r->arena, "(guest %s)", caller->viewer.guest.name);
    return true;
}

bool link_identify(struct request *r, struct err *e) {
    struct caller *caller = &r->caller;
    struct share *link = ARENA_NEW(r->arena, struct share);
    if (!shares_find_by_token(r->db, r->link_token, link, e)) return e->code == ERR_NOT_FOUND;
    caller->viewer.link = link;
    if (link->has_expired) return true;

    caller->permissions = MAY_OPEN_LINK;
    if (link->password_hash &&
        !secret_equal(cookie(r, UNLOCK_COOKIE), link_unlock_token(r->arena, link))) {
        return true;
    }
    caller->credential = BY_LINK;
    caller->permissions |= MAY_VISIT_LINK;
    return users_find(r->db, link->owner_key, &caller->user, e) && identify_guest(r, link, e);
}

bool link_refuse(const struct request *r, unsigned permission, struct err *e) {
    const struct share *link = r->caller.viewer.link;
    if (!link) return fail(e, ERR_NOT_FOUND, NO_SUCH_LINK);
    if (link->has_expired) return fail(e, ERR_GONE, "This link has expired. Ask for a new one.");
    if (!(r->caller.permissions & MAY_VISIT_LINK)) {
        return fail(e, ERR_UNAUTHENTICATED, "This link needs its password.");
    }
    if (permission == MAY_BE_GUEST && link->allows_upload) {
        return fail(e, ERR_UNAUTHENTICATED, "Give your name first, at /guest under this link.");
    }
    return fail(e, ERR_DENIED, "This link does not allow that.");
}
