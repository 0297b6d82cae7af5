/* The consumer of ObjectCreated, the signal that an upload's file is in quarantine. A signal is
 * never trusted by itself: the file is checked.
 *
 * If the upload is `transferred` and was reserved with "commit": "auto", it is committed. If it
 * still waits for its PUT, another program may have put the file in place. That file counts as the
 * PUT if it has the reserved size. */
#include "app/ingest/commit.h"
#include "app/ingest/uploads.h"
#include "jobs/job.h"

struct signalled {
    struct commit commit;
    bool commits;

    struct keyed_lock keyed_lock;
    struct hash found; /* empty unless an agent's file is there */
};

static bool awaits_put(const struct version *v) {
    return v->status == STATUS_UPLOADING && v->received_bytes == 0 &&
           text_equal(v->source, SOURCE_SIGNED_PUT);
}

static bool load(struct db *db, struct job *job, struct err *e) {
    struct signalled *s = job->state;
    s->commits = job->version.status == STATUS_TRANSFERRED && job->version.commits_on_signal;
    s->commit = (struct commit){.upload = job->version, .rehashes = true};
    return s->commits ? commit_read(db, &s->commit, e) : true;
}

static bool check_upload(struct job *job, struct err *e) {
    struct signalled *s = job->state;
    return commit_check(job->services->library->blobs, &s->commit, e);
}

static bool look_for_file(struct job *job, struct err *e) {
    struct signalled *s = job->state;
    return allow_missing(
        blob_adopt(job->services->library->blobs, blob_of_version(&job->version), &s->found, e), e);
}

/* The job holds the lock only for a moment, so a request that wants it may wait. */
static bool on_wanted(UNUSED struct keyed_lock *keyed_lock, UNUSED enum lock_mode lock_mode) {
    return true;
}

static void start(struct job *job) {
    struct signalled *s = job->state;
    const struct version *v = &job->version;
    struct keyed_locks *keyed_locks = &job->services->library->keyed_locks;
    s->keyed_lock = (struct keyed_lock){.name = v->upload_id, .on_wanted = on_wanted};

    /* A PUT that is under way will send a signal of its own. */
    if (awaits_put(v) &&
        keyed_lock_take(keyed_locks, &s->keyed_lock, LOCK_FAIL_IF_BUSY) == LOCK_GRANTED) {
        job_on_disk(job, look_for_file, job_finish);
        return;
    }
    keyed_lock_release(keyed_locks, &s->keyed_lock);
    if (s->commits) {
        job_on_disk(job, check_upload, job_finish);
    } else {
        job_finish(job);
    }
}

static bool record(struct db *db, struct job *job, struct err *e) {
    struct signalled *s = job->state;
    struct version *v = &job->version;
    if (s->commits) return commit_write(db, &s->commit, e);
    if (!*s->found.hex || !awaits_put(v)) return true;
    return upload_record_bytes(db, v, (struct blob){v->storage_key, v->size_bytes, s->found.hex},
                               e) &&
           upload_signal(db, NULL, v->storage_key, e);
}

static void release(struct job *job) {
    struct signalled *s = job->state;
    keyed_lock_release(&job->services->library->keyed_locks, &s->keyed_lock);
}

const struct consumer signal_consumer = {
    .state_size = sizeof(struct signalled),
    .load = load,
    .start = start,
    .record = record,
    .release = release,
};
