/* The scan stage. It has an upload scanned, and moves it from quarantine to the originals if it is
 * clean. */
#include "app/pipeline/results.h"
#include "jobs/job.h"
#include "store/photos/scans.h"

struct scanning {
    struct job *job;
    struct waivers waivers;
    struct scan scan;
    const char *signatures; /* what passed it, as the history will name it */
    bool is_with_scanner;
};

static bool load(struct db *db, struct job *job, struct err *e) {
    struct scanning *scanning = job->state;
    scanning->job = job;
    job->outputs[0] = blob_key_of_original(&job->arena, job->version.sha256);
    return scans_list_waivers(db, &job->version, &scanning->waivers, e);
}

static bool promote(struct job *job, struct err *e) {
    return blob_promote(job->services->library->blobs, blob_of_version(&job->version),
                        job->outputs[0], e);
}

/* If an admin has released this very finding as a false alarm, the file counts as clean. */
static void apply_waivers(struct scanning *scanning) {
    struct scan *scan = &scanning->scan;
    const char *finding = scan->infected ? scan->malware_name : reason_names[scan->failure.reason];
    scanning->signatures = scan->signatures;
    if (!waivers_cover(&scanning->waivers, finding)) return;
    scanning->signatures = arena_printf(&scanning->job->arena, "%s and an admin's release of %s",
                                        scan->signatures, finding);
    scan->infected = false;
    scan->failure = (struct failure){0};
}

static void on_scanned(struct scan *scan) {
    struct scanning *scanning = CONTAINER_OF(scan, struct scanning, scan);
    struct job *job = scanning->job;
    scanning->is_with_scanner = false;
    apply_waivers(scanning);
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
    scanning->scan =
        (struct scan){.fd = job->fd, .size_bytes = job->version.size_bytes, .done = on_scanned};
    scanning->is_with_scanner = true;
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
    const struct scanning *scanning = job->state;
    const struct scan *scan = &scanning->scan;
    return scan->infected
               ? result_infected(db, &job->version, scan->signatures, scan->malware_name, e)
               : result_clean(db, &job->version, scanning->signatures, job->outputs[0], e);
}

const struct consumer scan_consumer = {
    .state_size = sizeof(struct scanning),
    .load = load,
    .start = start,
    .cancel = cancel,
    .record = record,
};
