#include "jobs/job.h"

#include <stdlib.h>
#include <unistd.h>

#include "app/pipeline/queue.h"
#include "app/replica/replica_status.h"
#include "base/clock.h"
#include "base/digest.h"
#include "base/failpoint.h"
#include "jobs/stage.h"
#include "store/maintenance/counters.h"
#include "store/maintenance/tombstones.h"
#include "store/photos/files.h"
#include "store/photos/versions.h"

#define CONSUMER_CODE(ID, NAME, ...) [CONSUMER_##ID] = &NAME##_consumer,
const struct consumer *const consumer_code[CONSUMER_COUNT] = {CONSUMER_ROWS(CONSUMER_CODE)};

bool consumer_is_enabled(enum consumer_id id, const struct settings *settings) {
    return !consumer_code[id]->is_enabled || consumer_code[id]->is_enabled(settings);
}

bool consumer_is_automatic(enum consumer_id id, const struct settings *settings) {
    const struct consumer *consumer = consumer_code[id];
    if (consumer->is_on_demand && consumer->is_on_demand(settings)) return false;
    return consumer_is_enabled(id, settings);
}

void job_free(struct job *job) {
    if (job->fd >= 0) close(job->fd);
    arena_release(&job->arena);
    free(job);
}

static bool read_version(struct db *db, struct job *job, struct err *e) {
    if (!job->row.version_key) return true;
    return versions_find(db, job->row.version_key, &job->version, e);
}

static bool is_wanted(const struct job *job) {
    return queue_is_wanted(job->id, &job->version);
}

static bool is_stage(const struct job *job) {
    return consumers[job->id].job_kind == JOB_STAGE;
}

/* Each output gets a tombstone before it is written, so that the garbage collector removes it if
 * the attempt fails or the server crashes. */
static bool add_output_tombstones(struct db *db, const struct job *job, struct err *e) {
    for (size_t i = 0; i < COUNT(job->outputs) && job->outputs[i]; i++) {
        if (!tombstones_insert(db, job->outputs[i], job->version.sha256, e)) return false;
    }
    return true;
}

static bool load(struct db *db, struct job *job, struct err *e) {
    job->id = consumer_of(job->row.consumer);
    const struct consumer *consumer = consumer_code[job->id];
    job->cause = queue_cause(&job->row);
    job->state = arena_new(&job->arena, consumer->state_size);
    if (!queue_claim(db, &job->row, job->services->library->settings->lease_ms, e) ||
        !read_version(db, job, e)) {
        return false;
    }
    if (job->row.event_type == EVENT_NONE) {
        failure_set(&job->failure, FAILURE_POISON, REASON_WORKER_CRASHED,
                    "the job's event cannot be understood");
        return true;
    }
    if (!is_wanted(job)) return true;
    if (is_stage(job) && !stage_revision(db, job->id, &job->revision, e)) return false;
    if (consumer->load && !consumer->load(db, job, e)) return false;
    return add_output_tombstones(db, job, e);
}

bool job_claim(struct db *db, const struct services *services, int64_t inbox_key,
               struct job **claimed, struct err *e) {
    struct job *job = HEAP_NEW(struct job);
    *job = (struct job){.services = services, .fd = -1};

    struct arena *arena = db_arena(db);
    const struct cause *cause = db_cause(db);
    db_act_for(db, &job->arena, &job->cause);
    bool ok = inbox_find(db, inbox_key, &job->row, e) && load(db, job, e) && SYS("job.claim", 0, e);
    db_act_for(db, arena, cause);

    *claimed = ok ? job : NULL;
    if (!*claimed) job_free(job);
    return ok;
}

void job_start(struct job *job) {
    job->started_ms = clock_monotonic_ms();
    if (job->failure.class == FAILURE_NONE && is_wanted(job)) {
        consumer_code[job->id]->start(job);
    } else {
        job_finish(job);
    }
}

static void fail_by_error(struct job *job, const struct err *e) {
    if (e->code == ERR_NOT_FOUND) {
        failure_set(&job->failure, FAILURE_OPERATOR_REQUIRED, REASON_PAYLOAD_MISSING, "%s",
                    e->text);
    } else {
        bool is_shortage = e->code == ERR_FULL || e->code == ERR_BUSY || e->code == ERR_PAUSED;
        failure_set(&job->failure, is_shortage ? FAILURE_ENVIRONMENT : FAILURE_TRANSIENT,
                    REASON_WORKER_CRASHED, "%s", e->text);
    }
}

static void run_disk_work(struct task *task, UNUSED void *thread_state) {
    struct job *job = CONTAINER_OF(task, struct job, task);
    struct err e;
    bool ok = job->disk_work(job, &e);
    job->waits_for_fetch = !ok && blob_is_being_fetched(&e);
    job->waits_alone = !ok && blob_is_unavailable(&e);
    if (!ok && !job->waits_for_fetch) fail_by_error(job, &e);
}

static void on_fetch_ended(struct fetch_waiter *waiter) {
    struct job *job = CONTAINER_OF(waiter, struct job, fetch_waiter);
    job_on_disk(job, job->disk_work, job->after_disk_work);
}

static void on_disk_work_done(struct task *task) {
    struct job *job = CONTAINER_OF(task, struct job, task);
    if (job->waits_for_fetch && !job->is_cancelled) {
        job->fetch_waiter.retry = on_fetch_ended;
        fetch_wait(job->services->library, &job->fetch_waiter);
        return;
    }
    if (job->waits_alone) job->postpone_ms = replica_minute_ms(job->services->library->settings);
    if (job->is_cancelled && (job->waits_for_fetch || job->after_disk_work != job_finish)) {
        failure_set(&job->failure, FAILURE_ENVIRONMENT, REASON_NONE, "cancelled");
    }
    if (job->failure.class == FAILURE_NONE) {
        job->after_disk_work(job);
    } else {
        job_finish(job);
    }
}

void job_on_disk(struct job *job, job_disk_fn *work, void (*next)(struct job *)) {
    job->disk_work = work;
    job->after_disk_work = next;
    job->task = (struct task){.run = run_disk_work, .done = on_disk_work_done};
    pool_submit_for(job->services->library->disk, &job->task, sender_client_key(job->row.sender));
}

static void on_rendered(struct render *render) {
    struct job *job = CONTAINER_OF(render, struct job, render);
    void (*next)(struct job *) = job->after_render;
    job->after_render = NULL;
    job->failure = render->failure;
    job->cpu_us += render->cpu_us;
    next(job);
}

void job_render(struct job *job, struct render request, void (*next)(struct job *)) {
    request.fd = job->fd;
    request.sender = job->row.sender;
    if (!request.arena) request.arena = &job->arena;
    request.done = on_rendered;
    job->render = request;
    job->after_render = next;
    renderer_render(job->services->renderer, &job->render);
}

void job_cancel(struct job *job) {
    job->is_cancelled = true;
    if (job->after_render) renderer_cancel(job->services->renderer, &job->render);
    if (consumer_code[job->id]->cancel) consumer_code[job->id]->cancel(job);
}

void job_release_slot(struct job *job) {
    job->has_released_slot = true;
    job->on_release_slot(job, job->context);
}

/* A clean scan holds only for the bytes that were scanned, so no worker is given any others. */
bool job_open_bytes(struct job *job, struct err *e) {
    return blob_open_verified(job->services->library->blobs, blob_of_version(&job->version),
                              &job->fd, e);
}

bool job_write_output(struct job *job, const char *key, const void *bytes, size_t size,
                      struct blob *file, struct err *e) {
    *file = (struct blob){key, (int64_t)size, arena_text(&job->arena, sha256_of(bytes, size).hex)};
    return blob_write(job->services->library->blobs, *file, bytes, e);
}

/* Removes the tombstones of the outputs that the result refers to, which saves the garbage
 * collector a commit. */
static bool keep_outputs(struct db *db, const struct job *job, struct err *e) {
    for (size_t i = 0; i < COUNT(job->outputs) && job->outputs[i]; i++) {
        bool is_referenced = false;
        if (!files_is_referenced(db, job->outputs[i], &is_referenced, e)) return false;
        if (is_referenced && !tombstones_delete(db, job->outputs[i], false, e)) return false;
    }
    return true;
}

/* If the job's file is missing along with many others, the library pauses and the job is not
 * blamed. */
static bool excuse_if_mass_loss(struct db *db, struct job *job, struct err *e) {
    struct library *library = job->services->library;
    struct err pause;
    bool is_in_doubt = job->failure.reason == REASON_PAYLOAD_MISSING ||
                       (job->row.version_key && !blobs_check_areas(library->blobs, &pause));
    if (!is_in_doubt) return true;
    if (!mass_loss_check(db, library, e)) return false;
    if (!blobs_check_areas(library->blobs, &pause)) fail_by_error(job, &pause);
    return true;
}

static bool settle_failure(struct db *db, struct job *job, struct inbox_row *row, struct err *e) {
    const struct consumer *consumer = consumer_code[job->id];
    if (!excuse_if_mass_loss(db, job, e)) return false;
    if (consumer->record_failure && !consumer->record_failure(db, job, e)) return false;
    if (job->failure.class != FAILURE_ENVIRONMENT) {
        return queue_fail(db, row, &job->failure, job->services->library->settings, e);
    }
    if (job->is_cancelled) return queue_interrupt(db, row, e);
    int64_t wait_ms = job->keeps_its_place ? 0 : LARGER(job->backoff_ms, job->postpone_ms);
    return queue_postpone(db, row, &job->failure, wait_ms, e);
}

static bool settle_success(struct db *db, struct job *job, struct inbox_row *row, struct err *e) {
    const struct consumer *consumer = consumer_code[job->id];
    if (!queue_complete(db, row, OUTCOME_SUCCEEDED, e)) return false;
    if (consumer->record && !consumer->record(db, job, e)) return false;
    if (is_stage(job) && !stage_record(db, job, e)) return false;
    return keep_outputs(db, job, e);
}

static bool settle(struct db_step *step, struct db *db, struct err *e) {
    struct job *job = CONTAINER_OF(step, struct job, step);
    struct inbox_row row;
    if (!SYS("job.settle", 0, e) || !allow_missing(inbox_find(db, job->row.key, &row, e), e))
        return false;

    /* A running job keeps the garbage collector from its outputs. This one has lost its lease, so
     * their tombstones may have gone before it wrote them, and they need new ones. */
    if (row.attempt_key != job->row.attempt_key) {
        return add_output_tombstones(db, job, e) &&
               counter_increment(db, "write_conflicts_total", "kind=\"lease\"", e);
    }

    bool was_wanted = is_wanted(job);
    if (!read_version(db, job, e)) return false;
    if (job->failure.class != FAILURE_POISON && !(was_wanted && is_wanted(job))) {
        return queue_complete(db, &row, OUTCOME_SUPERSEDED, e);
    }
    bool ok = job->failure.class == FAILURE_NONE ? settle_success(db, job, &row, e)
                                                 : settle_failure(db, job, &row, e);
    return ok && stages_queue_later(db, job->services->library->settings, &row, e);
}

/* A step that fails may have changed job->version halfway, so each try starts from a copy. */
static bool settle_a_copy(struct db_step *step, struct db *db, struct err *e) {
    struct job *job = CONTAINER_OF(step, struct job, step);
    struct version as_claimed = job->version;
    bool ok = settle(step, db, e);
    job->version = as_claimed;
    return ok;
}

/* If the disk is full, the result is written again later. After any other error it becomes a
 * failure, so that a result that can never be written does not hold its slot for ever. */
static void on_settled(struct db_step *step) {
    struct job *job = CONTAINER_OF(step, struct job, step);
    job->is_unrecorded = step->err.code != ERR_NONE;
    if (job->is_unrecorded && step->err.code != ERR_FULL && job->failure.class == FAILURE_NONE) {
        fail_by_error(job, &step->err);
    }
    job->on_end(job, job->context);
}

void job_finish(struct job *job) {
    job->is_unrecorded = false;
    job->step = (struct db_step){
        .run = settle_a_copy, .done = on_settled, .arena = &job->arena, .cause = &job->cause};
    store_write(job->services->library->store, &job->step);
}
