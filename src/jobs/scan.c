/* The scan consumer: open the upload, have it scanned, and promote it if it is clean. */
#include "app/results.h"
#include "jobs/job.h"

struct scanning {
    struct job *job;
    struct scan scan;
    bool is_with_scanner;
};

static bool is_ready(const struct services *services) {
    return scanner_health(services->scanner)->worker.state == WORKER_READY;
}

static bool load(UNUSED struct db *db, struct job *job, UNUSED struct err *e) {
    job->outputs[0] = blob_key_of_original(&job->arena, job->version.sha256);
    return true;
}

static bool promote(struct job *job, struct err *e) {
    return blob_promote(job->services->library->blobs, blob_of_version(&job->version),
                        job->outputs[0], e);
}

static void on_scanned(struct scan *scan) {
    struct scanning *scanning = CONTAINER_OF(scan, struct scanning, scan);
    struct job *job = scanning->job;
    scanning->is_with_scanner = false;
    job->failure = scan->failure;
    job->cpu_us = scan->cpu_us;
    if (scan->failure.class == FAILURE_NONE && !scan->infected) {
        job_on_disk(job, promote, job_finish);
    } else {
        job_finish(job);
    }
}

static void hand_over(struct job *job) {
    struct scanning *scanning = job->state;
    *scanning = (struct scanning){
        .job = job,
        .scan = {.fd = job->fd, .size_bytes = job->version.size_bytes, .done = on_scanned},
        .is_with_scanner = true,
    };
    scanner_scan(job->services->scanner, &scanning->scan);
}

static void start(struct job *job) {
    job_on_disk(job, job_open_bytes, hand_over);
}

static void cancel(struct job *job) {
    struct scanning *scanning = job->state;
    if (scanning->is_with_scanner) scanner_cancel(job->services->scanner, &scanning->scan);
}

static bool record(struct db *db, struct job *job, struct err *e) {
    const struct scan *scan = &((struct scanning *)job->state)->scan;
    return scan->infected
               ? result_infected(db, &job->version, scan->signatures, scan->malware_name, e)
               : result_clean(db, &job->version, scan->signatures, job->outputs[0], e);
}

const struct consumer scan_consumer = {
    .state_size = sizeof(struct scanning),
    .is_ready = is_ready,
    .load = load,
    .start = start,
    .cancel = cancel,
    .record = record,
};
