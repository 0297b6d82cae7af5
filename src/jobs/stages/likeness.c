/* The likeness stage. It has a likeness made from a photo's medium thumbnail, and looks for the
 * photo's copies. A render does the same, and counts as a run of this stage, so it is a backfill
 * that queues it. */
#include "app/look_alikes/groups.h"
#include "jobs/job.h"
#include "store/photos/derived_files.h"
#include "store/queue/changes.h"

static bool load(struct db *db, struct job *job, struct err *e) {
    struct blob *thumbnail = job->state;
    const struct version *v = &job->version;
    struct recipe recipe = thumbnail_recipe(VARIANT_M, v->revision);
    return allow_missing(derived_files_find(db, v, recipe, thumbnail, e), e);
}

/* A lost thumbnail is no failure of this job: the render that replaces it makes the likeness. */
static bool open_thumbnail(struct job *job, struct err *e) {
    const struct blob *thumbnail = job->state;
    struct blobs *blobs = job->services->library->blobs;
    return !thumbnail->key || allow_missing(blob_open_verified(blobs, *thumbnail, &job->fd, e), e);
}

static void hand_over(struct job *job) {
    if (job->fd < 0) {
        job_finish(job);
    } else {
        job_render(job, (struct render){.only_likeness = true}, job_finish);
    }
}

static void start(struct job *job) {
    job_on_disk(job, open_thumbnail, hand_over);
}

static bool record(struct db *db, struct job *job, struct err *e) {
    const struct version *v = &job->version;
    int64_t group_key = 0;
    if (job->fd < 0) return true;
    if (!look_alikes_record(db, v, &job->render.likeness, e) ||
        !likenesses_find_shown_group(db, v->photo.key, &group_key, e)) {
        return false;
    }
    return !group_key || changes_note_photo_privately(db, v->photo.key, e);
}

const struct consumer likeness_consumer = {
    .state_size = sizeof(struct blob),
    .is_needed = version_can_have_copies,
    .load = load,
    .start = start,
    .record = record,
};
