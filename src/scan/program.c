#include "scan/program.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "sandbox/fork_server.h"
#include "sandbox/scan_wire.h"
#include "scan/engine.h"
#include "scan/huge_pages.h"
#include "scan/verdict.h"

/* libclamav maps the file and each layer in it whole, though it touches little at a time. */
#define CHILD_ADDRESS_SPACE_BYTES (8 * GIB)

#define CANARY_NAME "Sleetgarden.Test.Canary"
#define CANARY_FOLDER SCRATCH_PREFIX "canary"

/* "Sleetgarden proves its scanner on this line." through gzip. Its signature matches only at the
 * start of a file, so finding it shows that unpacking and the temp folder work too. */
static const unsigned char canary[] = {
    0x1f, 0x8b, 0x08, 0x00, 0x00, 0x00, 0x00, 0x00, 0x02, 0x03, 0x0b, 0xce, 0x49, 0x4d, 0x2d, 0x49,
    0x4f, 0x2c, 0x4a, 0x49, 0xcd, 0x53, 0x28, 0x28, 0xca, 0x2f, 0x4b, 0x2d, 0x56, 0xc8, 0x2c, 0x29,
    0x56, 0x28, 0x4e, 0x4e, 0xcc, 0xcb, 0x4b, 0x2d, 0x52, 0xc8, 0xcf, 0x53, 0x28, 0xc9, 0xc8, 0x2c,
    0x56, 0xc8, 0xc9, 0xcc, 0x4b, 0xd5, 0x03, 0x00, 0xfe, 0x28, 0xb5, 0xc5, 0x2c, 0x00, 0x00, 0x00,
};

static struct engine_config config;
static struct cl_engine *engine;
static int scratch;

static bool prepare(char **arguments, struct preparation *preparation, struct err *e) {
    if (!arguments[0] || !arguments[1] || !arguments[2])
        return fail(e, ERR_INVALID, "the temp folder or the certificates folder was not named");
    config.require_official = text_equal(arguments[0], SCAN_OPTION_OFFICIAL);
    config.scratch_dir = arguments[1];
    config.certs_dir = arguments[2][0] ? arguments[2] : NULL;
    config.signature_dirs = arguments + 3;

    scratch = preparation->scratch = open(config.scratch_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (scratch < 0) return fail_errno(e, "cannot open the temp folder %s", config.scratch_dir);

    struct scan_greeting greeting = {0};
    engine = engine_load(&config, &greeting, e);
    memcpy(preparation->greeting, &greeting, sizeof greeting);
    if (engine) huge_pages_collapse();
    return engine != NULL;
}

/* Makes a file that has no name, and adds it to the job. */
static bool add_file(struct job_fds *job, const void *bytes, size_t size) {
    const char *name = CANARY_FOLDER "/file";
    int fd = openat(scratch, name, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (fd < 0) return false;
    job->fds[job->count++] = fd;
    return unlinkat(scratch, name, 0) == 0 && write(fd, bytes, size) == (ssize_t)size;
}

static bool add_folder(struct job_fds *job) {
    int fd = openat(scratch, CANARY_FOLDER, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0) job->fds[job->count++] = fd;
    return fd >= 0;
}

static bool scan_canary(struct job_fds *job, struct err *e) {
    if ((mkdirat(scratch, CANARY_FOLDER, 0700) != 0 && errno != EEXIST) ||
        !add_file(job, canary, sizeof canary) || !add_file(job, "", 0) || !add_folder(job))
        return fail_errno(e, "cannot write to the temp folder");
    if (!fork_server_try(job, e)) return false;

    struct scan_answer answer = {0};
    if (pread(job->fds[JOB_FD_ANSWER], &answer, sizeof answer, 0) != sizeof answer)
        return fail(e, ERR_IO, "it gave no answer");
    if (answer.outcome == SCAN_FOLDER_FULL) return fail(e, ERR_FULL, "the temp folder is full");
    return (answer.outcome == SCAN_INFECTED && text_equal(answer.text, CANARY_NAME)) ||
           fail(e, ERR_IO, "it did not report " CANARY_NAME "; check the custom signatures. %s",
                answer.text);
}

static bool self_test(struct err *e) {
    struct job_fds job = {0};
    bool passed = scan_canary(&job, e);
    job_fds_close(&job);
    unlinkat(scratch, CANARY_FOLDER, AT_REMOVEDIR);
    return passed || fail(e, e->code, "the trial scan of a known-bad file failed: %s", e->text);
}

static int64_t memory_bytes(const void *request) {
    (void)request;
    return CHILD_ADDRESS_SPACE_BYTES;
}

static void scan(const struct work *work) {
    struct scan_answer answer = verdict_on(engine, config.limits, work->input);
    work_answer(work, &answer, sizeof answer);
}

void scan_program_main(char **argv, int64_t unpacked_bytes) {
    static const struct worker_program program = {
        .name = "scan",
        .purpose =
            "Sleetgarden's virus scanner: runs libclamav on each file in a confined process.",
        .prepare = prepare,
        .prove = self_test,
        .memory_bytes = memory_bytes,
        .work = scan,
    };
    config.limits = scan_limits_for(unpacked_bytes);
    fork_server_main(&program, argv);
}
