#include "app/pipeline/dead_letters.h"

#include "app/photos/companions.h"
#include "app/photos/no_thumbnail.h"
#include "app/pipeline/queue.h"
#include "app/pipeline/transition.h"
#include "app/pipeline/unrendered.h"
#include "base/id.h"
#include "store/accounts/audit.h"
#include "store/maintenance/counters.h"
#include "store/photos/history.h"
#include "store/photos/versions.h"
#include "store/queue/attempts.h"
#include "store/queue/dead_letters.h"
#include "store/queue/outbox.h"

/* A ready photo whose new thumbnails could not be made keeps its old ones, and stays ready. */
static bool fails_the_photo(enum consumer_id consumer, const struct version *v,
                            const struct failure *failure) {
    if (!consumers[consumer].gates_ready || !queue_is_wanted(consumer, v)) return false;
    if (v->status == STATUS_READY) return failure->reason == REASON_PAYLOAD_MISSING;
    return status_allows(v->status, MOVE_FAIL);
}

/* Appends the event DeadLetterAdded. `v` is zeroed for a job that is about no version. If the
 * delivery of that very event fails, no new one is made, or there would be no end to them. */
static bool announce(struct db *db, const char *id, const struct inbox_row *row,
                     const struct failure *failure, const struct version *v, struct err *e) {
    if (row->event_type == EVENT_DEAD_LETTER_ADDED) return true;
    const struct cause *cause = db_cause(db);
    json_t *payload =
        v->key ? event_payload(db, v, v->status)
               : json_pack("{ss ss}", "actorType", cause->actor_type, "actorId", cause->actor_id);
    json_object_update_new(payload,
                           json_pack("{ss ss ss ss}", "deadLetterId", id, "consumer", row->consumer,
                                     "failureClass", failure_class_names[failure->class],
                                     "failedEventId", row->event_id));
    return outbox_append(db, EVENT_DEAD_LETTER_ADDED, v, payload, e);
}

static bool count_letter(struct db *db, const struct inbox_row *row, const struct failure *failure,
                         struct err *e) {
    const char *labels = arena_printf(db_arena(db), "consumer=\"%s\",outcome=\"dead\"",
                                      consumer_named(row->consumer)->name);
    return queue_count_failure(db, "events_dead_lettered_total", row, failure, e) &&
           counter_increment(db, "jobs_total", labels, e);
}

bool dead_letter_add(struct db *db, struct inbox_row *row, const struct failure *failure,
                     struct err *e) {
    struct version v = {0};
    if (row->version_key && !versions_find(db, row->version_key, &v, e)) return false;
    const char *note = arena_text(db_arena(db), failure->detail);
    enum consumer_id consumer = consumer_of(row->consumer);
    if (consumer == CONSUMER_RENDER && version_is_unrendered(&v))
        return inbox_save(db, row, INBOX_DONE, 0, e) && unrendered_keep(db, &v, failure, e);
    enum severity severity = SEVERITY_DEAD_LETTER;
    if (consumers[consumer].gates_ready &&
        !companions_pair_unrendered(db, &v, failure->reason, &severity, e)) {
        return false;
    }
    if (severity == SEVERITY_DEAD_LETTER && v.status == STATUS_SCANNED &&
        version_is_pictureless(db_arena(db), &v, failure->reason)) {
        severity = SEVERITY_NOTICE;
    }
    if (severity != SEVERITY_DEAD_LETTER) {
        enum move move = severity == SEVERITY_NONE ? MOVE_KEEP : MOVE_FAIL;
        return inbox_save(db, row, INBOX_DONE, 0, e) &&
               transition(db, &v, move, failure->reason, note, e);
    }

    const char *id = id_new(db_arena(db));
    if (!inbox_save(db, row, INBOX_DEAD, 0, e) || !dead_letters_insert(db, id, row, failure, e) ||
        !count_letter(db, row, failure, e)) {
        return false;
    }
    if (!row->version_key) return announce(db, id, row, failure, &v, e);

    if (fails_the_photo(consumer, &v, failure) &&
        !transition(db, &v, MOVE_FAIL, failure->reason, note, e)) {
        return false;
    }
    if (failure->class == FAILURE_SECURITY_SUSPICIOUS &&
        !audit_add(db, "photo.suspicious", v.photo.id, note, e)) {
        return false;
    }
    return history_add(db, v.key, "dead letter", id, e) && announce(db, id, row, failure, &v, e);
}

static bool reopen(struct db *db, struct inbox_row *row, struct err *e) {
    row->attempts = 0;
    row->interruptions = 0;
    return inbox_save(db, row, INBOX_READY, 0, e) &&
           dead_letters_close(db, row->key, "replayed", e);
}

bool version_retry(struct db *db, struct version *v, struct err *e) {
    enum consumer_id stage = queue_next_gate(v);
    enum move move = stage == CONSUMER_SCAN ? MOVE_RETRY_SCAN : MOVE_RETRY_RENDER;

    /* The file may have failed for not being of the type that its sender declared. A retry takes it
     * for what it is. */
    if (v->reason == REASON_UNSUPPORTED_FORMAT) v->declared_type = NULL;

    struct inbox_row row;
    if (!transition(db, v, move, REASON_NONE, NULL, e) ||
        !allow_missing(inbox_find_dead(db, v->key, consumers_that_gate_ready(), &row, e), e)) {
        return false;
    }
    bool is_for_that_stage = row.event_type != EVENT_NONE && consumer_of(row.consumer) == stage;
    return is_for_that_stage ? reopen(db, &row, e) : queue_restart(db, v, e);
}

static bool find_job(struct db *db, const char *letter_id, struct inbox_row *row, struct err *e) {
    int64_t inbox_key = 0;
    return dead_letters_find_open(db, letter_id, &inbox_key, e) &&
           inbox_find(db, inbox_key, row, e);
}

bool dead_letter_replay(struct db *db, const char *id, const char *reason, struct err *e) {
    struct inbox_row row;
    struct version v = {0};
    if (!find_job(db, id, &row, e) || !audit_add(db, "dlq.replay", id, reason, e)) return false;

    const struct consumer_row *consumer = consumer_named(row.consumer);
    bool is_gate = consumer->job_kind == JOB_STAGE && consumer->gates_ready;
    if (is_gate && !versions_find(db, row.version_key, &v, e)) return false;
    return v.status == STATUS_FAILED ? version_retry(db, &v, e) : reopen(db, &row, e);
}

static bool follow_job(struct db *db, const struct inbox_row *row, bool is_dead,
                       struct replay *replay, struct err *e) {
    bool awaits_retry = row->due_steady_ms && !row->attempt_key && row->attempts > 0;
    *replay = (struct replay){REPLAY_RUNNING, .lane = row->lane};
    if (!is_dead && !awaits_retry) return true;
    replay->state = is_dead ? REPLAY_FAILED : REPLAY_RETRYING;
    return attempts_last_error(db, row->key, &replay->error, e);
}

/* A replayed scan is followed through the render, since its point is that the photo gets ready. */
bool dead_letter_follow_replay(struct db *db, const char *id, struct replay *replay,
                               struct err *e) {
    struct replayed_job job;
    struct inbox_row row;
    if (!dead_letters_find_replayed(db, id, &job, e) || !inbox_find(db, job.inbox_key, &row, e))
        return false;
    if (!job.is_done) return follow_job(db, &row, job.is_dead, replay, e);

    *replay = (struct replay){REPLAY_SUCCEEDED, .lane = row.lane};
    if (!row.version_key || !consumer_named(row.consumer)->gates_ready) return true;
    struct version v;
    struct inbox_row next;
    if (!versions_find(db, row.version_key, &v, e) ||
        !allow_missing(inbox_find_open(db, v.key, consumers_that_gate_ready(), &next, e), e)) {
        return false;
    }
    if (next.key) return follow_job(db, &next, false, replay, e);
    if (v.reason != REASON_NONE) *replay = (struct replay){REPLAY_FAILED, v.detail, row.lane};
    return true;
}

/* A job on a photo stays dead, so that "Try again" can reopen it. Any other job is marked as done,
 * so that its event can be pruned. */
bool dead_letter_discard(struct db *db, const char *id, const char *reason, struct err *e) {
    struct inbox_row row;
    if (!find_job(db, id, &row, e) || !dead_letters_close(db, row.key, "discarded", e))
        return false;
    if (!audit_add(db, "dlq.discard", id, reason, e)) return false;
    if (!row.version_key) return inbox_save(db, &row, INBOX_DONE, 0, e);
    return history_add(db, row.version_key, "dead letter discarded", id, e);
}
