#include "model/retry.h"

int64_t retry_delay_ms(const struct delays *delays, enum failure_class class, int64_t attempts,
                       uint32_t random) {
    if (class != FAILURE_TRANSIENT || attempts > (int64_t)delays->count) return RETRY_NEVER;
    int64_t delay_ms = delays->ms[attempts - 1];
    return delay_ms + random % (delay_ms / 5 + 1);
}
