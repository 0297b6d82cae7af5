/* How far the bucket is behind the library, for `status`, the metrics and the health rules. */
#pragma once

#include "app/maintenance/health.h"
#include "store/replica/replica_state.h"

/* The replica's intervals are counted in these, so that a short reconcile_every shortens them. */
static inline int64_t replica_minute_ms(const struct settings *settings) {
    return SMALLER(settings->reconcile_every_ms, MINUTE_MS);
}

struct replica_status {
    struct replica_state state;
    int64_t waiting;
    int64_t waiting_bytes;
    int64_t lag_ms; /* how long the oldest of those has waited */
    int64_t unsendable;
    int64_t evicted;
    int64_t evicted_bytes;
};

/* Without s3_url, only the evicted originals are counted. */
MUST_USE bool replica_status_read(struct db *db, const struct settings *settings,
                                  struct replica_status *status, struct err *e);

const char *replica_explain_unsendable(struct arena *a, int64_t count);

/* The checks of two health rules. */
bool replica_check_failed(const struct health_sources *s, struct health_result *r);
bool replica_check_behind(const struct health_sources *s, struct health_result *r);
