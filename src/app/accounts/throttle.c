#include "app/accounts/throttle.h"

#include "base/clock.h"
#include "base/text.h"
#include "model/address.h"

#define SECOND_US 1000000LL

/* The tightest limit is on one account from one address, so that a stranger's guesses do not lock
 * the owner out. */
static const struct allowance for_accounts[THROTTLE_COUNT] = {
    [THROTTLE_PAIR] = {8, 60 * SECOND_US},
    [THROTTLE_ADDRESS] = {30, 10 * SECOND_US},
    [THROTTLE_TARGET] = {60, 10 * SECOND_US},
};

/* Links allow more, since all the guests at a wedding may share one address. */
static const struct allowance for_links[THROTTLE_COUNT] = {
    [THROTTLE_PAIR] = {100, 10 * SECOND_US},
    [THROTTLE_ADDRESS] = {150, 10 * SECOND_US},
    [THROTTLE_TARGET] = {300, 5 * SECOND_US},
};

/* Only someone who has the password gets to guess a code. A guess is right once in 333,333 times.
 */
static const struct allowance for_codes[THROTTLE_COUNT] = {
    [THROTTLE_PAIR] = {8, 60 * SECOND_US},
    [THROTTLE_ADDRESS] = {30, 10 * SECOND_US},
    [THROTTLE_TARGET] = {16, 1800 * SECOND_US},
};

static const struct allowance for_provider_calls = {100, 2 * SECOND_US};
static const struct allowance for_new_guests = {500, 2 * SECOND_US};

static void give_back(const struct throttle *t, int count) {
    for (int i = 0; i < count; i++) limiter_give_back(t->limiter, t->buckets[i], t->allowances[i]);
}

void throttle_give_back(const struct throttle *t) {
    give_back(t, THROTTLE_COUNT);
}

/* `prefix` keeps the buckets of passwords, codes and links apart. */
static bool take(struct throttle *t, char prefix, const char *name, struct err *e) {
    const char *target = text_lower(arena_printf(t->arena, "%c%.80s", prefix, name));
    struct address_group address = address_group_of(t->address);
    t->buckets[THROTTLE_TARGET] = target;
    t->buckets[THROTTLE_ADDRESS] = arena_printf(t->arena, "%s %c", address.text, prefix);
    t->buckets[THROTTLE_PAIR] = arena_printf(t->arena, "%s%s", address.text, target);

    for (int i = 0; i < THROTTLE_COUNT; i++) {
        *t->retry_after_ms =
            limiter_take(t->limiter, t->buckets[i], t->allowances[i], clock_monotonic_ms());
        if (*t->retry_after_ms == 0) continue;
        give_back(t, i);
        return fail(e, ERR_THROTTLED, "Too many %s. Try again in %lld seconds.",
                    t->allowances == for_links ? "wrong passwords" : "failed sign-ins",
                    (long long)(*t->retry_after_ms + 999) / 1000);
    }
    return true;
}

bool throttle_account(struct throttle *t, const char *username, struct err *e) {
    t->allowances = for_accounts;
    return take(t, '@', username, e);
}

bool throttle_code(struct throttle *t, const char *username, struct err *e) {
    t->allowances = for_codes;
    return take(t, '!', username, e);
}

bool throttle_link(struct throttle *t, const char *link_id, struct err *e) {
    t->allowances = for_links;
    return take(t, '#', link_id, e);
}

static bool take_for_address(const struct throttle *t, const char *what, struct allowance allowance,
                             struct err *e) {
    const char *bucket = arena_printf(t->arena, "%s %s", what, address_group_of(t->address).text);
    *t->retry_after_ms = limiter_take(t->limiter, bucket, allowance, clock_monotonic_ms());
    return *t->retry_after_ms == 0 ||
           fail(e, ERR_THROTTLED, "Too many %s have come from this address. Try again in a moment.",
                what);
}

bool throttle_new_guest(const struct throttle *t, struct err *e) {
    return take_for_address(t, "guests", for_new_guests, e);
}

bool throttle_provider_call(const struct throttle *t, struct err *e) {
    return take_for_address(t, "sign-ins", for_provider_calls, e);
}
