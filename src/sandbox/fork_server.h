/* The frame of a worker program: a parent that loads what is slow to load, confines itself, and
 * forks a child for each file. The parent never reads a byte of any. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/err.h"
#include "sandbox/message.h"

struct work {
    int input;
    int answer;
    int extra;           /* or -1 */
    const void *request; /* as long as a message's body; copy it out, it may not be aligned */
};

/* What `prepare` leaves for the frame. */
struct preparation {
    int scratch; /* stays -1, or becomes the open folder that holds the folders of jobs */
    char greeting[sizeof((struct message *)0)->body];
};

struct worker_program {
    const char *name; /* "scan" for sleetgarden-scan */
    const char *purpose;

    /* In the parent, before it is confined. */
    bool (*prepare)(char **arguments, struct preparation *preparation, struct err *e);
    /* In the confined parent, before it reports ready. Optional. */
    bool (*prove)(struct err *e);
    /* How much address space a child may add for this request. */
    int64_t (*memory_bytes)(const void *request);
    /* Optional. The command line, ending with NULL, that a child executes in place of `work` if the
     * parent was started with --command. Such a parent prepares nothing. See confine_command. */
    const char *const *(*command)(const void *request);
    /* In the confined child. */
    void (*work)(const struct work *work);
};

_Noreturn void fork_server_main(const struct worker_program *worker, char **argv);

/* For `prove`: runs a child just as for the server, with a request of zeros, and waits for it. */
MUST_USE bool fork_server_try(const struct job_fds *fds, struct err *e);

/* Appends to the answer. If it cannot, the child ends as failed. */
void work_answer(const struct work *work, const void *bytes, size_t size);
