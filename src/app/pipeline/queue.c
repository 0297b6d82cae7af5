#include "app/pipeline/queue.h"

#include <sodium.h>

#include "app/pipeline/dead_letters.h"
#include "app/pipeline/transition.h"
#include "app/pipeline/unrendered.h"
#include "base/clock.h"
#include "blob/blobs.h"
#include "store/maintenance/counters.h"
#include "store/photos/history.h"
#include "store/queue/dead_letters.h"
#include "store/queue/outbox.h"
#include "store/queue/relay.h"

/* The request is relayed at once, so that the later steps of this batch see the job. */
bool queue_stage(struct db *db, const struct version *v, enum consumer_id stage,
                 enum priority priority, struct err *e) {
    json_t *payload = event_payload(db, v, v->status);
    const char *note = arena_printf(db_arena(db), "for %s", consumers[stage].purpose);
    if (priority == PRIORITY_BACKGROUND) {
        json_object_set_new(payload, "background", json_true());
        note = arena_printf(db_arena(db), "%s, at low priority", note);
    }

    const struct cause *cause = db_cause(db);
    struct cause by_last_event = *cause;
    if (v->last_event_id) by_last_event.causation_id = v->last_event_id;
    db_act_for(db, db_arena(db), &by_last_event);
    bool ok = outbox_append_request(db, stage, v, payload, e);
    db_act_for(db, db_arena(db), cause);
    return ok && relay_publish(db, e) && history_add(db, v->key, "queued", note, e);
}

enum consumer_id queue_next_gate(const struct version *v) {
    return blob_is_in_quarantine(v->storage_key) ? CONSUMER_SCAN : CONSUMER_RENDER;
}

bool queue_resume(struct db *db, const struct version *v, struct err *e) {
    return queue_stage(db, v, queue_next_gate(v), PRIORITY_NORMAL, e);
}

bool queue_restart(struct db *db, const struct version *v, struct err *e) {
    return queue_withdraw(db, v, consumers_that_gate_ready(), e) && queue_resume(db, v, e);
}

bool queue_is_wanted(enum consumer_id consumer, const struct version *v) {
    switch (consumer) {
    case CONSUMER_SIGNAL:
        return status_is_open(v->status);
    case CONSUMER_SCAN:
        /* A version that is blocked in quarantine gets a scan job only when an admin releases it.
         */
        return v->status == STATUS_SCANNING ||
               (v->status == STATUS_BLOCKED && blob_is_in_quarantine(v->storage_key));
    case CONSUMER_RENDER:
        return v->status == STATUS_SCANNED || v->status == STATUS_READY || version_is_unrendered(v);
    default:
        if (consumers[consumer].job_kind != JOB_STAGE) return true; /* the job is about an event */
        return version_may_be_read(v) && (v->status == STATUS_READY || v->status == STATUS_FAILED);
    }
}

/* Nobody outside sees an internal event, so what its job causes names that event's own cause. */
struct cause queue_cause(const struct inbox_row *row) {
    return (struct cause){
        .actor_type = "worker",
        .actor_id = row->consumer,
        .actor_name = row->consumer,
        .correlation_id = row->correlation_id,
        .causation_id = event_is_public(row->event_type) ? row->event_id : row->causation_id,
    };
}

bool queue_claim(struct db *db, struct inbox_row *row, int64_t lease_ms, struct err *e) {
    row->attempts++;
    return attempts_start(db, row, e) && inbox_save(db, row, INBOX_RUNNING, lease_ms, e);
}

static bool add_to_history(struct db *db, const struct inbox_row *row, const char *what,
                           const char *detail, struct err *e) {
    if (!row->version_key) return true;
    return history_add(db, row->version_key, what, detail, e);
}

static bool count_attempt(struct db *db, const struct inbox_row *row, enum outcome outcome,
                          struct err *e) {
    const struct consumer_row *consumer = consumer_named(row->consumer);
    const char *labels = arena_printf(db_arena(db), "consumer=\"%s\",outcome=\"%s\"",
                                      consumer->name, outcome_names[outcome]);
    if (!counter_increment(db, "attempts_total", labels, e)) return false;
    if (outcome == OUTCOME_SUPERSEDED && consumer->job_kind != JOB_SIGNAL &&
        !counter_increment(db, "superseded_completions_total", "", e)) {
        return false;
    }
    if (outcome != OUTCOME_SUCCEEDED && outcome != OUTCOME_SUPERSEDED) return true;
    return counter_increment(db, "jobs_total", labels, e);
}

static bool end_attempt(struct db *db, const struct inbox_row *row, enum outcome outcome,
                        const struct failure *failure, struct err *e) {
    const char *summary = NULL;
    return attempts_end(db, row, outcome, failure, &summary, e) &&
           count_attempt(db, row, outcome, e) && add_to_history(db, row, "attempt", summary, e);
}

bool queue_complete(struct db *db, struct inbox_row *row, enum outcome outcome, struct err *e) {
    return end_attempt(db, row, outcome, NULL, e) && inbox_save(db, row, INBOX_DONE, 0, e);
}

bool queue_count_failure(struct db *db, const char *metric, const struct inbox_row *row,
                         const struct failure *failure, struct err *e) {
    const char *type = row->event_type == EVENT_NONE ? "unknown" : row->event_name;
    return counter_increment(db, metric,
                             arena_printf(db_arena(db), "consumer=\"%s\",type=\"%s\",class=\"%s\"",
                                          consumer_named(row->consumer)->name, type,
                                          failure_class_names[failure->class]),
                             e);
}

bool queue_fail(struct db *db, struct inbox_row *row, const struct failure *failure,
                const struct settings *settings, struct err *e) {
    if (!end_attempt(db, row, OUTCOME_FAILED, failure, e)) return false;
    row->interruptions = 0;
    const struct delays *delays =
        row->version_key ? &settings->retry_delays : &settings->delivery_retry_delays;
    int64_t delay_ms = retry_delay_ms(delays, failure->class, row->attempts, randombytes_random());
    if (delay_ms == RETRY_NEVER) return dead_letter_add(db, row, failure, e);

    struct time_text when = clock_rfc3339(db_now_ms(db) + delay_ms);
    return inbox_save(db, row, INBOX_DELAYED, delay_ms, e) &&
           queue_count_failure(db, "events_retried_total", row, failure, e) &&
           add_to_history(db, row, "queued",
                          arena_printf(db_arena(db), "for a retry at %s", when.text), e);
}

bool queue_postpone(struct db *db, struct inbox_row *row, const struct failure *failure,
                    int64_t wait_ms, struct err *e) {
    row->attempts--;
    row->interruptions = 0;
    if (!end_attempt(db, row, OUTCOME_INTERRUPTED, failure, e)) return false;
    if (!row->version_key && !attempts_forget(db, row, e)) return false;
    return inbox_save(db, row, wait_ms > 0 ? INBOX_DELAYED : INBOX_READY, wait_ms, e);
}

bool queue_interrupt(struct db *db, struct inbox_row *row, struct err *e) {
    struct failure failure;
    failure_set(&failure, FAILURE_ENVIRONMENT, REASON_NONE, "the server stopped");
    row->attempts--;
    if (!end_attempt(db, row, OUTCOME_INTERRUPTED, &failure, e)) return false;

    /* A job during which the server keeps dying may be the cause. A delivery is not suspected,
     * since it spends its time waiting for the receiver. */
    bool is_suspect = consumer_named(row->consumer)->job_kind != JOB_DELIVERY;
    row->interruptions = is_suspect ? row->interruptions + 1 : 0;
    if (row->interruptions < INTERRUPTIONS_MAX) return inbox_save(db, row, INBOX_READY, 0, e);

    failure_set(&failure, FAILURE_POISON, REASON_WORKER_CRASHED,
                "the server stopped during this job %d times in a row", INTERRUPTIONS_MAX);
    return dead_letter_add(db, row, &failure, e);
}

bool queue_withdraw(struct db *db, const struct version *v, consumer_set of, struct err *e) {
    for (;;) {
        struct inbox_row row;
        if (!allow_missing(inbox_find_open(db, v->key, of, &row, e), e)) return false;
        if (!row.key && !allow_missing(inbox_find_dead(db, v->key, of, &row, e), e)) return false;
        if (!row.key) return true;

        if (row.attempt_key && !end_attempt(db, &row, OUTCOME_SUPERSEDED, NULL, e)) return false;
        if (!inbox_save(db, &row, INBOX_DONE, 0, e) ||
            !dead_letters_close(db, row.key, "obsolete", e)) {
            return false;
        }
    }
}
