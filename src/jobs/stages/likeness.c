/* The likeness stage. It has a likeness made from a photo's medium thumbnail, and looks for the
 * photo's copies. A render does the same, and counts as a run of this stage, so it is a backfill
 * that queues it. */
#include "app/look_alikes/groups.h"
#include "jobs/job.h"
#include "store/photos/derived_files.h"
#include "store/queue/changes.h"

struct hashing {
    struct job *job;
    struct blob thumbnail;
    struct render render;
    bool is_with_renderer;
};

static bool load(struct db *db, struct job *job, struct err *e) {
    struct hashing *hashing = job->state;
    const struct version *v = &job->version;
    struct recipe recipe = thumbnail_recipe(VARIANT_M, v->revision);
    hashing->job = job;
    return allow_missing(derived_files_find(db, v, recipe, &hashing->thumbnail, e), e);
}

/* A lost thumbnail is no failure of this job: the render that replaces it makes the likeness. */
static bool open_thumbnail(struct job *job, struct err *e) {
    const struct hashing *hashing = job->state;
    struct blobs *blobs = job->services->library->blobs;
    return !hashing->thumbnail.key ||
           allow_missing(blob_open_verified(blobs, hashing->thumbnail, &job->fd, e), e);
}

static void on_rendered(struct render *render) {
    struct hashing *hashing = CONTAINER_OF(render, struct hashing, render);
    struct job *job = hashing->job;
    hashing->is_with_renderer = false;
    job->failure = render->failure;
    job->cpu_us = render->cpu_us;
    job_finish(job);
}

static void hand_over(struct job *job) {
    struct hashing *hashing = job->state;
    if (job->fd < 0) {
        job_finish(job);
        return;
    }
    hashing->render = (struct render){.fd = job->fd,
                                      .sender = job->row.sender,
                                      .only_likeness = true,
                                      .arena = &job->arena,
                                      .done = on_rendered};
    hashing->is_with_renderer = true;
    renderer_render(job->services->renderer, &hashing->render);
}

static void start(struct job *job) {
    job_on_disk(job, open_thumbnail, hand_over);
}

static void cancel(struct job *job) {
    struct hashing *hashing = job->state;
    if (hashing->is_with_renderer) renderer_cancel(job->services->renderer, &hashing->render);
}

static bool record(struct db *db, struct job *job, struct err *e) {
    const struct hashing *hashing = job->state;
    const struct version *v = &job->version;
    int64_t group_key = 0;
    if (!hashing->render.done) return true;
    if (!look_alikes_record(db, v, &hashing->render.likeness, e) ||
        !likenesses_find_shown_group(db, v->photo.key, &group_key, e)) {
        return false;
    }
    return !group_key || changes_note_photo_privately(db, v->photo.key, e);
}

const struct consumer likeness_consumer = {
    .state_size = sizeof(struct hashing),
    .is_needed = version_can_have_copies,
    .load = load,
    .start = start,
    .cancel = cancel,
    .record = record,
};
