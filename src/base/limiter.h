/* Token buckets by name, in a fixed amount of memory. Safe on any thread. When the table is
 * crowded, the bucket that is nearest to full is forgotten first. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct allowance {
    int64_t burst;       /* how many at once */
    int64_t interval_us; /* then one each time this has passed */
};

struct limiter;
struct limiter *limiter_open(size_t buckets);
void limiter_close(struct limiter *limiter);

/* Takes a token and returns 0, or takes none and returns the milliseconds until there is one. */
int64_t limiter_take(struct limiter *limiter, const char *name, struct allowance allowance,
                     int64_t now_ms);
void limiter_give_back(struct limiter *limiter, const char *name, struct allowance allowance);
void limiter_forget_all(struct limiter *limiter);
