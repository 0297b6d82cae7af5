/* What becomes of a job after an attempt has failed. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "model/failure.h"

#define RETRY_DELAYS_MAX 16
#define RETRY_NEVER (-1)

/* Stops of the server in a row, in the middle of one job, before that job is blamed for them. */
#define INTERRUPTIONS_MAX 10

struct delays {
    size_t count;
    int64_t ms[RETRY_DELAYS_MAX];
};

/* `attempts` includes the one that failed. `random` is any number; it adds up to a fifth. */
int64_t retry_delay_ms(const struct delays *delays, enum failure_class class, int64_t attempts,
                       uint32_t random);
