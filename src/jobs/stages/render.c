/* The render stage. It has an original decoded, and stores its three thumbnails and its metadata.
 */
#include "app/look_alikes/groups.h"
#include "app/photos/text.h"
#include "app/pipeline/results.h"
#include "base/failpoint.h"
#include "jobs/stage.h"
#include "store/photos/redactions.h"

struct rendering {
    struct blob thumbnails[VARIANT_COUNT];
};

static bool is_needed(const struct version *v) {
    return v->status == STATUS_READY;
}

static bool load(UNUSED struct db *db, struct job *job, UNUSED struct err *e) {
    for (enum variant variant = 0; variant < VARIANT_COUNT; variant++) {
        job->outputs[variant] = blob_key_of_derived(&job->arena, &job->version,
                                                    thumbnail_recipe(variant, job->revision));
    }
    if (!version_may_be_read(&job->version)) {
        failure_set(&job->failure, FAILURE_SECURITY_SUSPICIOUS, REASON_UNSCANNABLE,
                    "no clean scan of this file is on record");
    }
    return true;
}

static bool store_thumbnails(struct job *job, struct err *e) {
    struct rendering *rendering = job->state;
    for (enum variant variant = 0; variant < VARIANT_COUNT; variant++) {
        const struct thumbnail *thumbnail = &job->render.thumbnails[variant];
        if (!job_write_output(job, job->outputs[variant], thumbnail->bytes, thumbnail->size,
                              &rendering->thumbnails[variant], e)) {
            return false;
        }
    }
    return SYS("render.stored", 0, e);
}

static void on_rendered(struct job *job) {
    const struct render *render = &job->render;
    const char *declared = job->version.declared_type;
    if (job->failure.class == FAILURE_NONE &&
        !type_allows(declared, render->picture.content_type)) {
        failure_set(&job->failure, FAILURE_PERMANENT, REASON_UNSUPPORTED_FORMAT,
                    "it was declared as %s, but is %s; trying again takes it as it is", declared,
                    render->picture.content_type);
    }
    if (job->failure.class == FAILURE_NONE) {
        job_on_disk(job, store_thumbnails, job_finish);
        job_release_slot(job);
    } else {
        job_finish(job);
    }
}

static void hand_over(struct job *job) {
    struct render request = {0};
    if (text_ocr_is_available(job->services->library->settings)) request.ocr.purpose = OCR_HINT_TOO;
    job_render(job, request, on_rendered);
}

static void start(struct job *job) {
    job_on_disk(job, job_open_bytes, hand_over);
}

static bool record(struct db *db, struct job *job, struct err *e) {
    const struct rendering *rendering = job->state;
    return redactions_replace(db, &job->version, job->render.redaction, e) &&
           result_rendered(db, &job->version, &job->render.picture, &job->render.description,
                           job->revision, rendering->thumbnails, e) &&
           look_alikes_record(db, &job->version, &job->render.likeness, e) &&
           stage_record_as_done(db, &job->version, CONSUMER_LIKENESS, e) &&
           stage_record_as_done(db, &job->version, CONSUMER_METADATA, e);
}

static bool record_failure(struct db *db, struct job *job, struct err *e) {
    const struct render *render = &job->render;
    if (!result_identified(db, &job->version, &render->picture, &render->description, e))
        return false;
    bool was_read = job->failure.class == FAILURE_PERMANENT && job->version.status != STATUS_READY;
    return !was_read || stage_record_as_done(db, &job->version, CONSUMER_METADATA, e);
}

const struct consumer render_consumer = {
    .state_size = sizeof(struct rendering),
    .is_needed = is_needed,
    .load = load,
    .start = start,
    .record = record,
    .record_failure = record_failure,
};
