#include "jobs/tick.h"

#include "app/pipeline/queue.h"
#include "jobs/next_job.h"
#include "jobs/stage.h"
#include "store/queue/change_events.h"
#include "store/queue/relay.h"

static bool take_back_leases(struct tick *tick, struct db *db, struct err *e) {
    const struct settings *settings = tick->services->library->settings;
    struct failure expiry;
    failure_set(&expiry, FAILURE_TRANSIENT, REASON_TIMEOUT, "the lease was not renewed in time");
    int64_t until_ms = tick->is_first ? INT64_MAX : db_steady_ms(db);
    struct inbox_row *row = ARENA_NEW(db_arena(db), struct inbox_row);
    struct cause *cause = ARENA_NEW(db_arena(db), struct cause);
    db_act_for(db, db_arena(db), cause);

    while (inbox_next_expired(db, until_ms, row, e)) {
        if (!row->key) return true;
        *cause = queue_cause(row);
        bool ok = tick->is_first ? queue_interrupt(db, row, e)
                                 : queue_fail(db, row, &expiry, settings, e);
        if (!ok || !stages_queue_later(db, settings, row, e)) break;
    }
    return false;
}

/* A webhook may have been removed since its lane's capacity was measured. */
static bool may_run(const struct tick *tick, const char *name) {
    const struct library *library = tick->services->library;
    const struct listed_lane *lane = lane_list_find(&tick->lanes, name);
    if (library->mass_loss != LOSS_NONE && mass_loss_stops(consumer_of(name))) return false;
    return lane && !lane->is_paused;
}

static bool claim_jobs(struct tick *tick, struct db *db, int64_t *spare_wait_ms, struct err *e) {
    const struct settings *settings = tick->services->library->settings;
    struct job **last = &tick->claimed;
    for (size_t i = 0; i < tick->capacity_count; i++) {
        struct lane_capacity *capacity = &tick->capacities[i];
        while (may_run(tick, capacity->lane)) {
            struct ready_job next;
            if (!next_job_choose(db, capacity->lane, &capacity->load, &next, spare_wait_ms, e))
                return false;
            if (!next.key || !consumer_is_enabled(consumer_of(capacity->lane), settings)) break;
            if (!job_claim(db, tick->services, next.key, last, e)) return false;
            fair_share_start(&capacity->load, next.sender);
            last = &(*last)->next;
        }
    }
    return true;
}

/* Either wait may be -1, for never. */
static int64_t sooner(int64_t a_ms, int64_t b_ms) {
    return a_ms < 0 || b_ms < 0 ? LARGER(a_ms, b_ms) : SMALLER(a_ms, b_ms);
}

bool tick_run(struct db_step *step, struct db *db, struct err *e) {
    struct tick *tick = CONTAINER_OF(step, struct tick, step);
    const struct settings *settings = tick->services->library->settings;
    if (tick->is_first && !relay_set_redis(db, settings->redis_url != NULL, e)) return false;
    for (size_t i = 0; i < tick->renewal_count; i++) {
        if (!inbox_renew(db, &tick->renewals[i], settings->lease_ms, e)) return false;
    }
    int64_t spare_wait_ms = -1;
    int64_t change_wait_ms = -1;
    bool ok = take_back_leases(tick, db, e) && inbox_wake_due(db, e) &&
              lanes_list(db, &tick->lanes, e) && claim_jobs(tick, db, &spare_wait_ms, e) &&
              inbox_time_to_next(db, &tick->wait_ms, e) &&
              change_events_tick(db, &change_wait_ms, e);
    tick->wait_ms = sooner(tick->wait_ms, sooner(spare_wait_ms, change_wait_ms));
    return ok;
}
