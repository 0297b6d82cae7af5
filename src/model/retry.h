/* Decides whether and when a job is tried again after an attempt has failed. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "model/failure.h"

#define RETRY_DELAYS_MAX 16
#define RETRY_NEVER (-1)

/* If the server stops this many times in a row while one job runs, that job is taken as the cause.
 */
#define INTERRUPTIONS_MAX 10

struct delays {
    size_t count;
    int64_t ms[RETRY_DELAYS_MAX];
};

/* The wait before the next attempt, or RETRY_NEVER. `attempts` includes the one that just failed.
 * `random` is any number, and lengthens the wait by up to a fifth. */
int64_t retry_delay_ms(const struct delays *delays, enum failure_class class, int64_t attempts,
                       uint32_t random);
