#include "app/photos/next_step.h"

#include "app/photos/no_thumbnail.h"
#include "store/queue/dead_letters.h"
#include "store/queue/lanes.h"

static struct next_step step_of_job(struct db *db, const struct inbox_row *job, bool is_paused) {
    struct arena *a = db_arena(db);
    int64_t due_ms = job->due_steady_ms ? db_wall_of(db, job->due_steady_ms) : 0;
    const char *actor = arena_printf(a, "%s job", job->consumer);
    if (job->attempt_key) {
        return (struct next_step){
            actor,
            arena_printf(a, "is on attempt %lld, whose lease ends", (long long)job->attempts),
            due_ms};
    }
    if (is_paused) {
        const char *action = arena_printf(
            a, "is paused, until an admin runs `sleetgarden resume %s`", job->consumer);
        return (struct next_step){actor, action, 0};
    }
    const char *waiting = "starts when a worker is free; if none is, `sleetgarden status` says why";
    return (struct next_step){actor, due_ms ? "tries again" : waiting, due_ms};
}

static bool step_after_failure(struct db *db, const struct version *v, struct next_step *next,
                               struct err *e) {
    const char *letter = NULL;
    struct inbox_row dead;
    consumer_set of = v->status == STATUS_FAILED ? consumers_that_gate_ready() : ALL_CONSUMERS;
    if (!allow_missing(inbox_find_dead(db, v->key, of, &dead, e), e) ||
        !allow_missing(dead_letters_find_of_job(db, dead.key, &letter, e), e)) {
        return false;
    }
    struct arena *a = db_arena(db);
    bool is_lost = v->reason == REASON_PAYLOAD_MISSING;
    const char *first = is_lost ? arena_printf(a, "put %s back and ", v->storage_key) : "";
    const char *replay =
        letter ? arena_printf(a, "may %srun `sleetgarden dlq replay %s`", first, letter) : NULL;

    if (version_retry_may_help(v)) {
        const char *fix = is_lost ? "may upload the same file again" : "may try again";
        const char *fixes = replay ? arena_printf(a, "%s; an admin %s", fix, replay) : fix;
        *next = (struct next_step){"owner", fixes, 0};
    } else if (replay) {
        *next = (struct next_step){"admin", replay, 0};
    }
    return true;
}

static bool is_job_paused(struct db *db, const struct inbox_row *job, bool *is, struct err *e) {
    struct lane_list lanes;
    if (!lanes_list(db, &lanes, e)) return false;
    const struct listed_lane *lane = lane_list_find(&lanes, job->lane);
    *is = lane && lane->is_paused && !job->attempt_key;
    return true;
}

bool next_step_is_paused(struct db *db, const struct version *v, bool *is, struct err *e) {
    struct inbox_row job;
    *is = false;
    if (!status_is_processing(v->status)) return true;
    if (!inbox_find_open(db, v->key, consumers_that_gate_ready(), &job, e))
        return allow_missing(false, e);
    return is_job_paused(db, &job, is, e);
}

bool next_step_find(struct db *db, const struct settings *settings, const struct version *v,
                    struct next_step *next, struct err *e) {
    struct inbox_row job;
    consumer_set of = v->status == STATUS_READY ? ALL_CONSUMERS : consumers_that_gate_ready();
    if (!allow_missing(inbox_find_open(db, v->key, of, &job, e), e)) return false;
    int64_t active_ms = db_wall_of(db, v->active_steady_ms);
    *next = (struct next_step){0};

    if (job.key) {
        bool is_paused = false;
        if (!is_job_paused(db, &job, &is_paused, e)) return false;
        *next = step_of_job(db, &job, is_paused);
    } else if (v->status == STATUS_UPLOADING) {
        const char *action =
            arena_printf(db_arena(db),
                         "sends the %lld bytes still missing, or the reconciler expires the upload",
                         (long long)(v->size_bytes - v->received_bytes));
        *next = (struct next_step){"client", action, active_ms + settings->upload_expiry_ms};
    } else if (v->status == STATUS_TRANSFERRED) {
        *next = (struct next_step){"client", "finalizes, or the reconciler commits the upload",
                                   active_ms + settings->finalize_grace_ms};
    } else if (v->status == STATUS_SCANNING || v->status == STATUS_SCANNED) {
        *next = (struct next_step){"reconciler",
                                   "queues the job that is missing, in its next batch", 0};
    } else if (v->status == STATUS_BLOCKED) {
        *next =
            (struct next_step){"admin", "may `sleetgarden release` it, if it is a false alarm", 0};
    } else {
        return step_after_failure(db, v, next, e);
    }
    return true;
}
