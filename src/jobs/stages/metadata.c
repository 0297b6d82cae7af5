/* The metadata stage. It has a file's metadata read again, without new thumbnails. A render reads
 * the same, and counts as a run of this stage, so it is a backfill that queues it. */
#include "app/pipeline/results.h"
#include "jobs/job.h"

struct reading {
    struct job *job;
    struct render render;
    bool is_with_renderer;
};

/* A file on which the renderer has crashed or hung is left to a retry of its render. */
static bool is_needed(const struct version *v) {
    return v->status == STATUS_READY || reason_is_unrenderable(v->reason);
}

/* A file that cannot be decoded has failed its render already, and would only fail again. */
static void on_read(struct render *render) {
    struct reading *reading = CONTAINER_OF(render, struct reading, render);
    struct job *job = reading->job;
    reading->is_with_renderer = false;
    if (render->failure.class != FAILURE_PERMANENT) job->failure = render->failure;
    job->cpu_us = render->cpu_us;
    job_finish(job);
}

static void hand_over(struct job *job) {
    struct reading *reading = job->state;
    reading->job = job;
    reading->render = (struct render){.fd = job->fd,
                                      .sender = job->row.sender,
                                      .only_metadata = true,
                                      .arena = &job->arena,
                                      .done = on_read};
    reading->is_with_renderer = true;
    renderer_render(job->services->renderer, &reading->render);
}

static void start(struct job *job) {
    job_on_disk(job, job_open_bytes, hand_over);
}

static void cancel(struct job *job) {
    struct reading *reading = job->state;
    if (reading->is_with_renderer) renderer_cancel(job->services->renderer, &reading->render);
}

static bool record(struct db *db, struct job *job, struct err *e) {
    const struct render *render = &((struct reading *)job->state)->render;
    return result_read_again(db, &job->version, &render->picture, &render->description,
                             &render->failure, e);
}

const struct consumer metadata_consumer = {
    .state_size = sizeof(struct reading),
    .is_needed = is_needed,
    .start = start,
    .cancel = cancel,
    .record = record,
};
