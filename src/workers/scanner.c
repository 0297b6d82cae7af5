/* The steps of one scan: the disk pool makes a temp folder and looks at the signature files. The
 * scan waits for the engine that has those loaded (workers/engines.h). A child of that engine scans
 * the file. The disk pool removes the folder, and `done` is called. */
#include "workers/scanner.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "workers/engines.h"
#include "workers/scratch.h"

struct scanner {
    struct scanner_config config;
    struct scanner_health health;
    uv_loop_t *loop;
    struct task emptying;
    bool has_emptied;
    struct engines
        *engines; /* NULL until old temp folders are removed, and once the engines have closed */
    bool closing;
    uint64_t last_folder;
    LIST_HEAD(, job) jobs;
};

struct job {
    struct scanner *scanner;
    struct scan *scan;
    struct task task;
    struct child child;
    struct arena arena;
    struct signature_files files;
    bool awaits_engine;
    struct engine *engine; /* while a child scans */
    bool refused;          /* cancelled, or begun while the scanner was not ready */
    char folder_name[sizeof SCRATCH_PREFIX + 20];
    int folder_error;
    LIST_ENTRY(job) link;
};

static void free_if_closed(struct scanner *scanner) {
    if (scanner->has_emptied && !scanner->engines && LIST_EMPTY(&scanner->jobs)) free(scanner);
}

static void make_folder(struct task *task, UNUSED void *thread_state) {
    struct job *job = CONTAINER_OF(task, struct job, task);
    job->child.extra = scratch_make(job->scanner->config.scratch_dir, job->folder_name);
    job->folder_error = errno;
    job->files = signature_files_in(job->scanner->config.signature_dirs);
}

static void remove_folder(struct task *task, UNUSED void *thread_state) {
    struct job *job = CONTAINER_OF(task, struct job, task);
    if (job->child.extra < 0) return;
    close(job->child.extra);
    scratch_remove(job->scanner->config.scratch_dir, job->folder_name);
}

static void on_folder_removed(struct task *task) {
    struct job *job = CONTAINER_OF(task, struct job, task);
    struct scanner *scanner = job->scanner;
    struct scan *scan = job->scan;
    if (job->refused) {
        scan->infected = false;
        failure_set(&scan->failure, FAILURE_ENVIRONMENT, REASON_NONE,
                    "the scanner is not ready, or was told to stop");
    }
    job->scan = NULL;
    scan->done(scan); /* may close the scanner, which this job still holds */
    LIST_REMOVE(job, link);
    arena_release(&job->arena);
    free(job);
    free_if_closed(scanner);
}

static void finish(struct job *job) {
    if (job->engine) engine_release(job->engine);
    job->engine = NULL;
    job->task = (struct task){.run = remove_folder, .done = on_folder_removed};
    pool_submit(job->scanner->config.disk, &job->task);
}

/* The worker's sandbox is tied to the scratch folder that it started with. A new start ties it to
 * the one that is there now, or stays down and says what is wrong with it. */
static void lose_folder(struct job *job) {
    failure_set(&job->scan->failure, FAILURE_ENVIRONMENT, REASON_NONE,
                "the scanner's temp folder is missing or cannot be written");
    supervisor_restart(job->engine->supervisor, "lost its temp folder, and is being restarted");
}

static bool take_answer(struct job *job) {
    struct scan *scan = job->scan;
    struct scan_answer answer;
    if (job->child.answer_size != sizeof answer) return false;
    memcpy(&answer, job->child.answer, sizeof answer);
    if (!TEXT_IS_VALID(answer.text)) return false;
    if (answer.was_in_windows) {
        size_t length = strlen(scan->signatures);
        text_copy(scan->signatures + length, sizeof scan->signatures - length,
                  ", scanned in overlapping windows");
    }

    switch (answer.outcome) {
    case SCAN_CLEAN:
        return answer.text[0] == '\0';
    case SCAN_INFECTED:
        TEXT_COPY(scan->malware_name, answer.text);
        scan->infected = answer.text[0] != '\0';
        return scan->infected;
    case SCAN_UNSCANNABLE:
        failure_set(&scan->failure, FAILURE_SECURITY_SUSPICIOUS, REASON_UNSCANNABLE, "%s: %s",
                    strstr(answer.text, "Encrypted.PDF")
                        ? "This is a PDF that is locked with a password. It could not be scanned"
                        : "the file could not be scanned in full",
                    answer.text);
        return true;
    case SCAN_OUT_OF_MEMORY:
        failure_set(&scan->failure, FAILURE_TRANSIENT, REASON_OUT_OF_MEMORY,
                    "the scanner ran out of memory");
        return true;
    case SCAN_FOLDER_FULL:
        failure_set(&scan->failure, FAILURE_ENVIRONMENT, REASON_NONE,
                    "the disk that holds the scanner's temp folder is full");
        return true;
    case SCAN_FOLDER_UNUSABLE:
        lose_folder(job);
        return true;
    default:
        return false;
    }
}

static void on_child_done(struct child *child) {
    struct job *job = CONTAINER_OF(child, struct job, child);
    struct scan *scan = job->scan;
    scan->failure = child->failure;
    scan->cpu_us = child->cpu_us;
    if (scan->failure.class == FAILURE_NONE && !take_answer(job)) {
        failure_set(&scan->failure, FAILURE_TRANSIENT, REASON_WORKER_CRASHED,
                    "the scanner gave an answer that makes no sense");
    }
    finish(job);
}

static void run(struct job *job) {
    if (job->child.extra >= 0) {
        TEXT_COPY(job->scan->signatures, job->engine->greeting.signatures);
        supervisor_run(job->engine->supervisor, &job->child);
    } else if (job->folder_error == ENOENT || job->folder_error == EACCES) {
        lose_folder(job);
        finish(job);
    } else {
        failure_set(&job->scan->failure, FAILURE_ENVIRONMENT, REASON_NONE,
                    "cannot make a temp folder for the scan: %s", uv_strerror(-job->folder_error));
        finish(job);
    }
}

static void ask_for_engine(struct job *job) {
    enum engine_answer answer =
        job->refused ? ENGINE_REFUSED
                     : engines_take(job->scanner->engines, job->scan->needs_newest, &job->engine);
    job->awaits_engine = answer == ENGINE_AWAITED;
    job->refused = answer == ENGINE_REFUSED;
    if (answer == ENGINE_GRANTED) run(job);
    if (answer == ENGINE_REFUSED) finish(job);
}

static void on_folder_made(struct task *task) {
    struct job *job = CONTAINER_OF(task, struct job, task);
    if (job->files.error) {
        failure_set(&job->scan->failure, FAILURE_ENVIRONMENT, REASON_NONE,
                    "cannot look at the signature folders: %s", uv_strerror(-job->files.error));
        finish(job);
        return;
    }
    if (!job->refused) engines_note(job->scanner->engines, &job->files);
    ask_for_engine(job);
}

static int64_t timeout_for(const struct scanner *scanner, int64_t size_bytes) {
    double gibibytes = LARGER((double)size_bytes / GIB, 1.0);
    return (int64_t)((double)scanner->config.timeout_ms * gibibytes);
}

void scanner_scan(struct scanner *scanner, struct scan *scan) {
    *scan = (struct scan){.fd = scan->fd,
                          .size_bytes = scan->size_bytes,
                          .needs_newest = scan->needs_newest,
                          .done = scan->done};
    struct job *job = HEAP_NEW(struct job);
    job->scanner = scanner;
    job->scan = scan;
    job->child = (struct child){
        .input = scan->fd,
        .extra = -1,
        .answer_max_bytes = sizeof(struct scan_answer),
        .timeout_ms = timeout_for(scanner, scan->size_bytes),
        .arena = &job->arena,
        .done = on_child_done,
    };
    LIST_INSERT_HEAD(&scanner->jobs, job, link);

    job->refused = scanner->closing || scanner->health.worker.state != WORKER_READY;
    if (job->refused) {
        finish(job);
        return;
    }
    snprintf(job->folder_name, sizeof job->folder_name, SCRATCH_PREFIX "%" PRIu64,
             ++scanner->last_folder);
    job->task = (struct task){.run = make_folder, .done = on_folder_made};
    pool_submit(scanner->config.disk, &job->task);
}

static void cancel(struct job *job) {
    if (job->refused) return;
    job->refused = true;
    if (job->engine) supervisor_cancel(job->engine->supervisor, &job->child);
    if (job->awaits_engine) ask_for_engine(job);
}

void scanner_cancel(struct scanner *scanner, struct scan *scan) {
    struct job *job;
    LIST_FOREACH (job, &scanner->jobs, link) {
        if (job->scan == scan) cancel(job);
    }
}

static void on_review(void *context) {
    struct scanner *scanner = context;
    struct job *job;
    LIST_FOREACH (job, &scanner->jobs, link) {
        if (job->awaits_engine) ask_for_engine(job);
    }
}

static void on_engines_closed(void *context) {
    struct scanner *scanner = context;
    scanner->engines = NULL;
    free_if_closed(scanner);
}

static void empty_scratch(struct task *task, UNUSED void *thread_state) {
    scratch_remove_leftovers(CONTAINER_OF(task, struct scanner, emptying)->config.scratch_dir);
}

static void on_scratch_emptied(struct task *task) {
    struct scanner *scanner = CONTAINER_OF(task, struct scanner, emptying);
    struct engine_events events = {on_review, on_engines_closed, scanner};
    scanner->has_emptied = true;
    if (!scanner->closing)
        scanner->engines = engines_open(scanner->loop, &scanner->config, &scanner->health, &events);
    free_if_closed(scanner);
}

struct scanner *scanner_open(uv_loop_t *loop, const struct scanner_config *config) {
    struct scanner *scanner = HEAP_NEW(struct scanner);
    scanner->config = *config;
    scanner->health.signature_bytes = -1;
    scanner->loop = loop;
    scanner->emptying = (struct task){.run = empty_scratch, .done = on_scratch_emptied};
    pool_submit(config->disk, &scanner->emptying);
    return scanner;
}

void scanner_wake(struct scanner *scanner) {
    if (scanner->engines && !scanner->closing) engines_wake(scanner->engines);
}

const struct scanner_health *scanner_health(const struct scanner *scanner) {
    return &scanner->health;
}

void scanner_close(struct scanner *scanner) {
    scanner->closing = true;
    struct job *job;
    LIST_FOREACH (job, &scanner->jobs, link) cancel(job);
    if (scanner->engines) engines_close(scanner->engines);
}
