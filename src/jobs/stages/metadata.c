/* The metadata stage. It has a file's metadata read again, without new thumbnails. A render reads
 * the same, and counts as a run of this stage, so it is a backfill that queues it. */
#include "app/pipeline/results.h"
#include "jobs/job.h"

/* A file on which the renderer has crashed or hung is left to a retry of its render. */
static bool is_needed(const struct version *v) {
    return v->status == STATUS_READY || reason_is_unrenderable(v->reason);
}

/* A file that cannot be decoded has failed its render already, and would only fail again. */
static void on_read(struct job *job) {
    if (job->failure.class == FAILURE_PERMANENT) job->failure = (struct failure){0};
    job_finish(job);
}

static void hand_over(struct job *job) {
    job_render(job, (struct render){.only_metadata = true}, on_read);
}

static void start(struct job *job) {
    job_on_disk(job, job_open_bytes, hand_over);
}

static bool record(struct db *db, struct job *job, struct err *e) {
    const struct render *render = &job->render;
    return result_read_again(db, &job->version, &render->picture, &render->description,
                             &render->failure, e);
}

const struct consumer metadata_consumer = {
    .is_needed = is_needed,
    .start = start,
    .record = record,
};
