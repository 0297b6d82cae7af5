#include "app/photos/next_step.h"

#include "store/queue/dead_letters.h"

static struct next_step move_of_job(struct db *db, const struct inbox_row *job) {
    struct arena *a = db_arena(db);
    int64_t due_ms = job->due_steady_ms ? db_wall_of(db, job->due_steady_ms) : 0;
    const char *actor = arena_printf(a, "%s job", job->consumer);
    if (job->attempt_key) {
        return (struct next_step){
            actor,
            arena_printf(a, "is on attempt %lld, whose lease ends", (long long)job->attempts),
            due_ms};
    }
    const char *waiting = "starts when a worker is free; if none is, `sleetgarden status` says why";
    return (struct next_step){actor, due_ms ? "tries again" : waiting, due_ms};
}

static bool move_of_failure(struct db *db, const struct version *v, struct next_step *next,
                            struct err *e) {
    const char *letter = NULL;
    if (!allow_missing(dead_letters_find_of_version(db, v->key, &letter, e), e)) return false;
    struct arena *a = db_arena(db);
    bool is_lost = v->reason == REASON_PAYLOAD_MISSING;
    const char *first = is_lost ? arena_printf(a, "put %s back and ", v->storage_key) : "";
    const char *replay =
        letter ? arena_printf(a, "may %srun `sleetgarden dlq replay %s`", first, letter) : NULL;

    if (v->status == STATUS_FAILED) {
        const char *cure = is_lost ? "may upload the same file again" : "may try again";
        const char *cures = replay ? arena_printf(a, "%s; an admin %s", cure, replay) : cure;
        *next = (struct next_step){"owner", cures, 0};
    } else if (replay) {
        *next = (struct next_step){"admin", replay, 0};
    }
    return true;
}

bool next_step_find(struct db *db, const struct settings *settings, const struct version *v,
                    struct next_step *next, struct err *e) {
    struct inbox_row job;
    if (!allow_missing(inbox_find_open(db, v->key, &job, e), e)) return false;
    int64_t active_ms = db_wall_of(db, v->active_steady_ms);
    *next = (struct next_step){0};

    if (job.key) {
        *next = move_of_job(db, &job);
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
        *next =
            (struct next_step){"reconciler", "queues the job that is missing, on its next pass", 0};
    } else if (v->status == STATUS_BLOCKED) {
        *next =
            (struct next_step){"admin", "may `sleetgarden release` it, if it is a false alarm", 0};
    } else {
        return move_of_failure(db, v, next, e);
    }
    return true;
}
