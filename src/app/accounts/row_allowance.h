/* How much an account's requests may add to the database. The quota counts only originals, and most
 * requests leave rows that cost none of it: history, events, audit entries, kept answers, cancelled
 * uploads, tokens, issues. This limit measures the pages that a write takes, so it holds for every
 * table, whichever route fills it. The guests of an account have an equal allowance of their own.
 */
#pragma once

#include "base/limiter.h"
#include "model/account.h"

/* Charges that many pages. Past the allowance it charges none, fails with ERR_THROTTLED, and tells
 * when to try again; the caller must then undo the write. */
MUST_USE bool row_allowance_charge(struct limiter *limiter, const struct user *owner, bool is_guest,
                                   int64_t pages, int64_t *retry_after_ms, struct err *e);
