/* A stage for tests, and one to copy from. It runs `wc -c` on each picture, and keeps what that
 * prints, both as the stage's result and as a derived file. It exists only in test builds. The
 * variable EXAMPLE_STAGE names the program, and the stage is enabled while that is installed. */
#include <stdlib.h>

#include "jobs/job.h"
#include "store/photos/derived_files.h"

#ifdef WITH_FAILPOINTS

#define OUTPUT_MAX_BYTES (4 * KIB)

struct example {
    struct job *job;
    char program[PROGRAM_PATH_CAPACITY];
    struct launch launch;
    struct blob file;
};

static bool find_program(char path[PROGRAM_PATH_CAPACITY]) {
    const char *name = getenv("EXAMPLE_STAGE");
    return name && program_find(name, path);
}

static bool is_enabled(UNUSED const struct settings *settings) {
    char path[PROGRAM_PATH_CAPACITY];
    return find_program(path);
}

/* This includes files that could not be rendered. A stage that needs a picture would also ask for
 * v->status == STATUS_READY. */
static bool is_needed(const struct version *v) {
    return v->picture.kind != KIND_VIDEO;
}

static struct recipe recipe_of(const struct job *job) {
    return (struct recipe){.kind = "example", .extension = "txt", .revision = job->revision};
}

static bool load(UNUSED struct db *db, struct job *job, UNUSED struct err *e) {
    job->outputs[0] = blob_key_of_derived(&job->arena, &job->version, recipe_of(job));
    return true;
}

static bool store_output(struct job *job, struct err *e) {
    struct example *x = job->state;
    return job_write_output(job, job->outputs[0], x->launch.output, x->launch.output_size, &x->file,
                            e);
}

/* What the program prints may have been chosen by a hostile file, so it is repaired like any text
 * from outside. */
static void on_program_ended(struct launch *launch) {
    struct job *job = CONTAINER_OF(launch, struct example, launch)->job;
    job->cpu_us = launch->cpu_us;
    job->failure = launch->failure;
    if (job->failure.class == FAILURE_NONE && launch->exit_status != 0) {
        failure_set(&job->failure, FAILURE_PERMANENT, REASON_CORRUPT, "the program exited with %d",
                    launch->exit_status);
    }
    if (job->failure.class != FAILURE_NONE) {
        job_finish(job);
        return;
    }
    job->result = text_repair(&job->arena, launch->output, OUTPUT_MAX_BYTES);
    job_on_disk(job, store_output, job_finish);
}

static void run_program(struct job *job) {
    struct example *x = job->state;
    x->launch = (struct launch){.input = job->fd,
                                .output_max_bytes = OUTPUT_MAX_BYTES,
                                .memory_bytes = 64 * MIB,
                                .timeout_ms = job->services->library->settings->render_timeout_ms,
                                .arena = &job->arena,
                                .done = on_program_ended};
    launch_start(&job->services->launcher, &x->launch, (const char *[]){x->program, "-c", NULL});
}

static bool open_files(struct job *job, struct err *e) {
    struct example *x = job->state;
    if (!find_program(x->program)) return fail(e, ERR_BUSY, "the program is not installed");
    return job_open_bytes(job, e);
}

static void start(struct job *job) {
    struct example *x = job->state;
    x->job = job;
    job_on_disk(job, open_files, run_program);
}

static void cancel(struct job *job) {
    struct example *x = job->state;
    launch_cancel(&x->launch);
}

static bool record(struct db *db, struct job *job, struct err *e) {
    const struct example *x = job->state;
    return derived_files_replace(db, &job->version, recipe_of(job), x->file, e);
}

const struct consumer example_consumer = {
    .state_size = sizeof(struct example),
    .is_enabled = is_enabled,
    .is_needed = is_needed,
    .load = load,
    .start = start,
    .cancel = cancel,
    .record = record,
};

#endif
