#include "app/accounts/row_allowance.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/text.h"
#include "store/db/database_size.h"

#define REFILL_DAYS 30

/* One upload adds a few KiB of rows, so a tenth of the quota is enough to fill the quota with files
 * that average 40 KiB. */
static int64_t allowance_bytes(const struct user *owner) {
    if (owner->quota_bytes == NO_QUOTA) return GIB + owner->used_bytes / 10;
    return 16 * MIB + owner->quota_bytes / 10;
}

bool row_allowance_charge(struct limiter *limiter, const struct user *owner, bool is_guest,
                          int64_t pages, int64_t *retry_after_ms, struct err *e) {
    int64_t most_pages = allowance_bytes(owner) / DATABASE_PAGE_BYTES;
    struct allowance allowance = {most_pages, LARGER(REFILL_DAYS * DAY_MS * 1000 / most_pages, 1)};

    /* The quota is part of the bucket's name, so that a new quota starts a new allowance. */
    char name[64];
    snprintf(name, sizeof name, "%lld %lld %d", (long long)owner->key,
             (long long)owner->quota_bytes, is_guest);
    int64_t taken = 0;
    int64_t wait_ms = 0;
    while (taken < pages && wait_ms == 0) {
        wait_ms = limiter_take(limiter, name, allowance, clock_monotonic_ms());
        if (wait_ms == 0) taken++;
    }
    if (taken >= pages) return true;

    *retry_after_ms = wait_ms + (pages - taken - 1) * allowance.interval_us / 1000;
    while (taken-- > 0) limiter_give_back(limiter, name, allowance);
    if (is_guest) {
        return fail(e, ERR_THROTTLED,
                    "This link has been used too much lately. Tell the person who shared it.");
    }
    return fail(e, ERR_THROTTLED,
                "This account has made too many changes: their records may take %s in %d days. "
                "You can still view and delete. Try again later, or ask an admin for a larger "
                "quota.",
                text_of_size(allowance_bytes(owner)).text, REFILL_DAYS);
}
