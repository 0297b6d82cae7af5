#include "app/replica/replica_status.h"

#include "store/replica/evictions.h"

#define BEHIND_MINUTES 360
#define SNAPSHOT_OVERDUE_MS (2 * DAY_MS)

/* Leaves out the counts of what waits, which take long during a library's first upload. */
static bool read_briefly(struct db *db, const struct settings *settings,
                         struct replica_status *status, struct err *e) {
    *status = (struct replica_status){0};
    if (!settings->s3_url) return true;
    int64_t oldest_ms = 0;
    if (!replica_state_read(db, &status->state, e) ||
        !originals_oldest_waiting(db, &oldest_ms, e) ||
        !originals_count_unsendable(db, &status->unsendable, e)) {
        return false;
    }
    if (oldest_ms)
        status->lag_ms = LARGER(db_now_ms(db) - LARGER(oldest_ms, status->state.since_ms), 0);
    return true;
}

bool replica_status_read(struct db *db, const struct settings *settings,
                         struct replica_status *status, struct err *e) {
    if (!read_briefly(db, settings, status, e) ||
        !evictions_count(db, &status->evicted, &status->evicted_bytes, e))
        return false;
    if (!settings->s3_url) return true;
    return originals_count_waiting(db, &status->waiting, &status->waiting_bytes, e);
}

const char *replica_explain_unsendable(struct arena *a, int64_t count) {
    return arena_printf(a,
                        "%lld %s not in the bucket, and cannot be read from this disk; "
                        "`sleetgarden fsck` lists each",
                        (long long)count, count == 1 ? "original is" : "originals are");
}

bool replica_check_failed(const struct health_sources *s, struct health_result *r) {
    struct replica_status status;
    struct err e;
    if (!read_briefly(s->db, s->settings, &status, &e)) return false;
    const char *problem = status.state.problem;
    bool has_evicted = false;
    if (!s->settings->s3_url && evictions_exist(s->db, &has_evicted, &e) && has_evicted)
        problem = "s3_url is not set, but some originals are only in its bucket";
    if (!problem && status.unsendable > 0)
        problem = replica_explain_unsendable(s->arena, status.unsendable);
    r->holds = problem != NULL;
    if (problem) r->message = arena_printf(s->arena, "The off-site copy is failing: %s.", problem);
    return true;
}

bool replica_check_behind(const struct health_sources *s, struct health_result *r) {
    struct replica_status status;
    struct err e;
    if (!read_briefly(s->db, s->settings, &status, &e)) return false;
    const struct replica_state *state = &status.state;
    if (!state->header) return true;

    int64_t snapshot_age_ms = db_now_ms(s->db) - LARGER(state->snapshot_ms, state->since_ms);
    if (status.lag_ms >= BEHIND_MINUTES * replica_minute_ms(s->settings)) {
        r->message = arena_printf(s->arena,
                                  "Some originals have waited %lld hours for their off-site copy. "
                                  "`sleetgarden replica status` shows how many.",
                                  (long long)(status.lag_ms / HOUR_MS));
    } else if (snapshot_age_ms >= SNAPSHOT_OVERDUE_MS) {
        r->message = arena_printf(s->arena, "The bucket has had no new snapshot for %lld days.",
                                  (long long)(snapshot_age_ms / DAY_MS));
    }
    r->holds = r->message != NULL;
    return true;
}
