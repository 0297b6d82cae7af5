#include "api/admission.h"

#include "base/clock.h"
#include "store/lanes.h"

#define PAUSED_RETRY_MS (30 * SECOND_MS)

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
    if (is_paused) r->retry_after_ms = PAUSED_RETRY_MS;
    return !is_paused || fail(e, ERR_PAUSED, "An admin has paused uploads. Try again later.");
}
