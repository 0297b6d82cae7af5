/* Limits how much an account's requests may add to the database. The quota counts only originals,
 * yet most requests leave rows: history, events, audit entries, stored answers, cancelled uploads,
 * tokens, issues. This limit measures the database pages that a write takes, so it holds for every
 * table and route. An account's guests together have a second allowance of the same size. */
#pragma once

#include "base/limiter.h"
#include "model/account.h"

/* Charges the pages to the allowance. If they do not fit, it charges none, sets *retry_after_ms and
 * fails with ERR_THROTTLED. The caller must then undo the write. */
MUST_USE bool row_allowance_charge(struct limiter *limiter, const struct user *owner, bool is_guest,
                                   int64_t pages, int64_t *retry_after_ms, struct err *e);
