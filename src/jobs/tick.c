#include "jobs/tick.h"

#include "app/pipeline/queue.h"
#include "jobs/next_job.h"
#include "store/queue/relay.h"

static bool take_back_leases(struct tick *tick, struct db *db, struct err *e) {
    struct failure expiry;
    failure_set(&expiry, FAILURE_TRANSIENT, REASON_TIMEOUT, "the lease was not renewed in time");
    int64_t until_ms = tick->is_first ? INT64_MAX : db_steady_ms(db);
    struct inbox_row *row = ARENA_NEW(db_arena(db), struct inbox_row);
    struct cause *cause = ARENA_NEW(db_arena(db), struct cause);
    db_act_for(db, db_arena(db), cause);

    while (inbox_next_expired(db, until_ms, row, e)) {
        if (!row->key) return true;
        *cause = queue_cause(row);
        bool ok = tick->is_first
                      ? queue_interrupt(db, row, e)
                      : queue_fail(db, row, &expiry, tick->services->library->settings, e);
        if (!ok) break;
    }
    return false;
}

/* A webhook may have been removed since the offer was made. */
static bool may_run(const struct lane_list *lanes, const char *name) {
    for (size_t i = 0; i < lanes->count; i++) {
        if (text_equal(lanes->items[i].name, name)) return !lanes->items[i].is_paused;
    }
    return false;
}

static bool claim_jobs(struct tick *tick, struct db *db, int64_t *spare_wait_ms, struct err *e) {
    struct job **last = &tick->claimed;
    bool is_paused = tick->services->library->mass_loss != LOSS_NONE;
    for (struct lane_capacity *capacity_of_lane = tick->capacities;
         capacity_of_lane < tick->capacities + tick->capacity_count; capacity_of_lane++) {
        if (is_paused && mass_loss_stops(consumer_of(capacity_of_lane->lane))) continue;
        while (may_run(&tick->lanes, capacity_of_lane->lane)) {
            struct ready_job next;
            if (!next_job_choose(db, capacity_of_lane->lane, &capacity_of_lane->load, &next,
                                 spare_wait_ms, e))
                return false;
            if (!next.key) break;
            if (!job_claim(db, tick->services, capacity_of_lane->lane, next.key, last, e))
                return false;
            if (!*last) break;
            fair_share_start(&capacity_of_lane->load, next.sender);
            last = &(*last)->next;
        }
    }
    return true;
}

bool tick_run(struct db_step *step, struct db *db, struct err *e) {
    struct tick *tick = CONTAINER_OF(step, struct tick, step);
    const struct settings *settings = tick->services->library->settings;
    if (tick->is_first && !relay_set_redis(db, settings->redis_url != NULL, e)) return false;
    for (size_t i = 0; i < tick->renewal_count; i++) {
        if (!inbox_renew(db, &tick->renewals[i], settings->lease_ms, e)) return false;
    }
    int64_t spare_wait_ms = -1;
    bool ok = take_back_leases(tick, db, e) && inbox_wake_due(db, e) &&
              lanes_list(db, &tick->lanes, e) && claim_jobs(tick, db, &spare_wait_ms, e) &&
              inbox_time_to_next(db, &tick->wait_ms, e);
    if (spare_wait_ms >= 0 && (tick->wait_ms < 0 || spare_wait_ms < tick->wait_ms))
        tick->wait_ms = spare_wait_ms;
    return ok;
}
