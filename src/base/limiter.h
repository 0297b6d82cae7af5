/* A rate limiter: one token bucket for each name, in a fixed amount of memory. Any thread may call
 * it. When the table is crowded, the bucket that is nearest to full is forgotten first, since that
 * loses the least. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct allowance {
    int64_t burst;       /* how many tokens a full bucket holds */
    int64_t interval_us; /* the time in which it regains one */
};

struct limiter;
struct limiter *limiter_open(size_t buckets);
void limiter_close(struct limiter *limiter);

/* Takes a token and returns 0, or takes none and returns the milliseconds until there is one. */
int64_t limiter_take(struct limiter *limiter, const char *name, struct allowance allowance,
                     int64_t now_ms);
void limiter_give_back(struct limiter *limiter, const char *name, struct allowance allowance);
void limiter_forget_all(struct limiter *limiter);
