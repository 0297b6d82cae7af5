/* The consumers that deliver events to other programs: each webhook, and the Redis stream. */
#include <string.h>

#include "app/pipeline/pause.h"
#include "jobs/job.h"
#include "store/queue/events.h"
#include "store/queue/webhooks.h"

struct delivering {
    struct job *job;
    struct delivery delivery;
    bool is_under_way;
};

static bool has_redis(const struct settings *settings) {
    return settings->redis_url != NULL;
}

static bool load_message(struct db *db, struct job *job, enum adapter adapter, struct err *e) {
    struct delivering *d = job->state;
    d->job = job;
    d->delivery.adapter = adapter;
    d->delivery.message = (struct message){
        .id = job->row.event_id,
        .type = event_type_names[job->row.event_type],
        .correlation_id = job->row.correlation_id,
    };
    return events_find_envelope(db, job->row.event_id, &d->delivery.message.body, e);
}

static bool load_for_redis(struct db *db, struct job *job, struct err *e) {
    struct delivering *d = job->state;
    d->delivery.url = job->services->library->settings->redis_url;
    return load_message(db, job, ADAPTER_REDIS, e);
}

static bool load_for_webhook(struct db *db, struct job *job, struct err *e) {
    struct delivering *d = job->state;
    struct webhook webhook;
    if (!webhooks_find(db, job->row.consumer + strlen(WEBHOOK_PREFIX), &webhook, e)) return false;
    d->delivery.url = webhook.url;
    d->delivery.secret = webhook.secret;
    return load_message(db, job, ADAPTER_WEBHOOK, e);
}

/* If the receiver is plainly down, the event keeps its place in the lane, so that events stay in
 * order. If there was no answer, others go first, since it may be this event that the receiver
 * hangs on. */
static void on_delivered(struct delivery *delivery) {
    struct delivering *d = CONTAINER_OF(delivery, struct delivering, delivery);
    struct job *job = d->job;
    d->is_under_way = false;
    job->keeps_its_place = delivery->outcome != DELIVERY_UNANSWERED;
    job->retry_after_ms = delivery->retry_after_ms;
    if (delivery->outcome != DELIVERY_ACCEPTED) {
        failure_set(&job->failure,
                    delivery->outcome == DELIVERY_REFUSED ? FAILURE_TRANSIENT : FAILURE_ENVIRONMENT,
                    REASON_NONE, "%s", delivery->detail);
    }
    job_finish(job);
}

static void start(struct job *job) {
    struct delivering *d = job->state;
    d->delivery.done = on_delivered;
    d->is_under_way = true;
    publisher_send(job->services->library->publisher, &d->delivery);
}

static void cancel(struct job *job) {
    struct delivering *d = job->state;
    if (d->is_under_way) publisher_cancel(job->services->library->publisher, &d->delivery);
}

/* A receiver that has taken later events is alive. Its silence then counts as a failure of this
 * event, and uses up a retry. */
static bool blame_if_overtaken(struct db *db, struct job *job, struct err *e) {
    bool was_overtaken = false;
    if (!events_was_overtaken(db, &job->row, &was_overtaken, e)) return false;
    if (was_overtaken) job->failure.class = FAILURE_TRANSIENT;
    return true;
}

static bool classify_failure(struct db *db, struct job *job, struct err *e) {
    const struct delivering *d = job->state;
    if (d->delivery.outcome == DELIVERY_UNANSWERED) return blame_if_overtaken(db, job, e);
    if (d->delivery.outcome != DELIVERY_GONE) return true;
    return pause_set(db, job->row.consumer, true, "the receiver answered 410 Gone", e);
}

const struct consumer webhook_consumer = {
    .state_size = sizeof(struct delivering),
    .load = load_for_webhook,
    .start = start,
    .cancel = cancel,
    .record_failure = classify_failure,
};

const struct consumer redis_consumer = {
    .state_size = sizeof(struct delivering),
    .is_enabled = has_redis,
    .load = load_for_redis,
    .start = start,
    .cancel = cancel,
};
