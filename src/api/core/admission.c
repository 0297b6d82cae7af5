#include "api/core/admission.h"

#include "api/core/client.h"
#include "app/accounts/row_allowance.h"
#include "base/clock.h"
#include "store/db/database_size.h"
#include "store/queue/lanes.h"

#define PAUSED_RETRY_MS (30 * SECOND_MS)
#define PASSWORDS_QUEUED_MAX 16
#define LARGE_BODY_BYTES (2 * KIB) /* about fifty ids */

static const char *class_of(const struct route *route) {
    if (route->takes_uploads) return "upload";
    return text_equal(route->method, "GET") || text_equal(route->method, "HEAD") ? "read" : "write";
}

bool admission_check_rate(struct request *r, struct err *e) {
    const struct settings *settings = r->settings;
    const struct caller *caller = &r->caller;
    if (settings->rate_limit == 0 || r->http->is_local) return true;
    if (r->route->is_free && (caller->credential != BY_NOTHING || r->route->access == ANYONE))
        return true;

    struct address_group address = address_group_of(r->client.address);
    const char *name = arena_printf(r->arena, "%s %s", class_of(r->route),
                                    caller->secret_hash ? caller->secret_hash : address.text);
    struct allowance allowance = {settings->rate_burst, LARGER(1000000 / settings->rate_limit, 1)};
    r->retry_after_ms = limiter_take(r->api->requests, name, allowance, clock_monotonic_ms());
    return r->retry_after_ms == 0 ||
           fail(e, ERR_THROTTLED,
                "Too many requests: the limit is %lld a second, after a burst of %lld. Wait, and "
                "go on.",
                (long long)settings->rate_limit, (long long)settings->rate_burst);
}

bool admission_check_pause(struct request *r, struct err *e) {
    bool is_paused = false;
    if (!r->route->takes_uploads || r->is_repeat) return true;
    if (!pauses_has(r->db, PAUSE_UPLOADS, &is_paused, e)) return false;
    bool ok = is_paused ? fail(e, ERR_PAUSED, "An admin has paused uploads. Try again later.")
                        : blobs_check_areas(r->library->blobs, e);
    if (!ok) r->retry_after_ms = PAUSED_RETRY_MS;
    return ok;
}

/* Deleting, changing the password and ending sessions are not charged, so an account that has used
 * up its allowance can still do them. */
static bool is_charged_for_rows(const struct request *r) {
    const struct route *route = r->route;
    bool secures_account = route->access == MAY_MANAGE_OWN_TOKENS && !route->creates;
    return r->caller.user.key && route->access != ANYONE && !secures_account &&
           !text_equal(route->method, "DELETE") && !route_is_for_admins(route);
}

bool admission_charge_rows(struct request *r, const struct user *payer, int64_t pages_before,
                           struct err *e) {
    int64_t pages = 0;
    return database_pages_in_use(r->db, &pages, e) &&
           row_allowance_charge(r->api->rows, payer, r->caller.credential == BY_LINK,
                                pages - pages_before, &r->retry_after_ms, e);
}

bool admission_run_write(struct request *r, step_fn *write, struct err *e) {
    if (!is_charged_for_rows(r)) return write(r, e);
    int64_t pages = 0;
    return database_pages_in_use(r->db, &pages, e) && write(r, e) &&
           admission_charge_rows(r, &r->caller.user, pages, e);
}

bool admission_is_large(const struct request *r) {
    const struct route *route = r->route;
    if (route->takes_uploads) return false;
    return r->text.size > LARGE_BODY_BYTES || text_equal(route->method, "DELETE") ||
           text_equal(route->method, "MOVE") || text_equal(route->method, "COPY") ||
           (route_is_for_admins(route) && text_equal(route->method, "POST"));
}

/* A client with nothing in the queue is admitted even when the queue is full. Otherwise one client
 * could fill it and keep everyone from signing in. */
bool admission_check_passwords(const struct request *r, struct err *e) {
    const struct pool *pool = r->api->passwords;
    if (r->route->access != ANYONE || pool_unfinished(pool) < PASSWORDS_QUEUED_MAX) return true;
    return pool_unfinished_for(pool, client_key(r)) == 0 ||
           fail(e, ERR_BUSY, "Too many passwords are being checked. Try again in a moment.");
}
