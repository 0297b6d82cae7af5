#include "api/core/throttle.h"

#include "base/clock.h"

#define SECOND_US 1000000LL

/* The tightest limit is on one account from one address, so that a stranger's guesses do not lock
 * the owner out. */
static const struct allowance for_accounts[THROTTLE_COUNT] = {
    [THROTTLE_PAIR] = {8, 60 * SECOND_US},
    [THROTTLE_ADDRESS] = {30, 10 * SECOND_US},
    [THROTTLE_SUBJECT] = {60, 10 * SECOND_US},
};

/* A whole party may mistype behind one address. */
static const struct allowance for_links[THROTTLE_COUNT] = {
    [THROTTLE_PAIR] = {100, 10 * SECOND_US},
    [THROTTLE_ADDRESS] = {150, 10 * SECOND_US},
    [THROTTLE_SUBJECT] = {300, 5 * SECOND_US},
};

static void give_back(struct request *r, const struct try *try, int count) {
    for (int i = 0; i < count; i++)
        limiter_give_back(r->api->logins, try->buckets[i], try->allowances[i]);
}

void throttle_give_back(struct request *r, const struct try *try) {
    give_back(r, try, THROTTLE_COUNT);
}

static bool take(struct request *r, char mark, const char *name, struct try *try, struct err *e) {
    const char *subject = text_lower(arena_printf(r->arena, "%c%.80s", mark, name));
    struct address_group address = address_group_of(r->client.address);
    try->buckets[THROTTLE_SUBJECT] = subject;
    try->buckets[THROTTLE_ADDRESS] = arena_printf(r->arena, "%s %c", address.text, mark);
    try->buckets[THROTTLE_PAIR] = arena_printf(r->arena, "%s%s", address.text, subject);

    for (int i = 0; i < THROTTLE_COUNT; i++) {
        r->retry_after_ms =
            limiter_take(r->api->logins, try->buckets[i], try->allowances[i], clock_monotonic_ms());
        if (r->retry_after_ms == 0) continue;
        give_back(r, try, i);
        return fail(e, ERR_THROTTLED, "Too many %s. Try again in %lld seconds.",
                    try->allowances == for_links ? "wrong passwords" : "failed sign-ins",
                    (long long)(r->retry_after_ms + 999) / 1000);
    }
    return true;
}

bool throttle_account(struct request *r, const char *username, struct try *try, struct err *e) {
    try->allowances = for_accounts;
    return take(r, '@', username, try, e);
}

bool throttle_link(struct request *r, const char *share_id, struct try *try, struct err *e) {
    try->allowances = for_links;
    return take(r, '#', share_id, try, e);
}
