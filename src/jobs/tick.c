#include "jobs/tick.h"

#include "app/pipeline/queue.h"
#include "jobs/next_job.h"
#include "store/queue/relay.h"

static bool take_back_leases(struct round *round, struct db *db, struct err *e) {
    struct failure lapse;
    failure_set(&lapse, FAILURE_TRANSIENT, REASON_TIMEOUT, "the lease was not renewed in time");
    int64_t until_ms = round->is_first ? INT64_MAX : db_steady_ms(db);
    struct inbox_row *row = ARENA_NEW(db_arena(db), struct inbox_row);
    struct cause *cause = ARENA_NEW(db_arena(db), struct cause);
    db_act_for(db, db_arena(db), cause);

    while (inbox_find_lapsed(db, until_ms, row, e)) {
        if (!row->key) return true;
        *cause = queue_cause(row);
        bool ok = round->is_first
                      ? queue_interrupt(db, row, e)
                      : queue_fail(db, row, &lapse, round->services->library->settings, e);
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

static bool claim_jobs(struct round *round, struct db *db, int64_t *spare_wait_ms, struct err *e) {
    struct job **last = &round->claimed;
    bool is_paused = round->services->library->mass_loss != LOSS_NONE;
    for (struct lane_offer *offer = round->offers; offer < round->offers + round->offer_count;
         offer++) {
        if (is_paused && mass_loss_stops(consumer_of(offer->lane))) continue;
        while (may_run(&round->lanes, offer->lane)) {
            struct ready_job next;
            if (!next_job_choose(db, offer->lane, &offer->load, &next, spare_wait_ms, e))
                return false;
            if (!next.key) break;
            if (!job_claim(db, round->services, offer->lane, next.key, last, e)) return false;
            if (!*last) break;
            fair_share_start(&offer->load, next.sender);
            last = &(*last)->next;
        }
    }
    return true;
}

bool round_run(struct db_step *step, struct db *db, struct err *e) {
    struct round *round = CONTAINER_OF(step, struct round, step);
    const struct settings *settings = round->services->library->settings;
    if (round->is_first && !relay_set_redis(db, settings->redis_url != NULL, e)) return false;
    for (size_t i = 0; i < round->renewal_count; i++) {
        if (!inbox_renew(db, &round->renewals[i], settings->lease_ms, e)) return false;
    }
    int64_t spare_wait_ms = -1;
    bool ok = take_back_leases(round, db, e) && inbox_wake_due(db, e) &&
              lanes_list(db, &round->lanes, e) && claim_jobs(round, db, &spare_wait_ms, e) &&
              inbox_time_to_next(db, &round->wait_ms, e);
    if (spare_wait_ms >= 0 && (round->wait_ms < 0 || spare_wait_ms < round->wait_ms))
        round->wait_ms = spare_wait_ms;
    return ok;
}
