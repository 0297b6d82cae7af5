/* The main loop that both worker programs share. A parent process loads what is slow to load,
 * confines itself, and forks a child for each file. The parent itself never reads one of those
 * files. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/err.h"
#include "sandbox/message.h"

/* What a child is given: the job's descriptors (see message.h) and its request. */
struct work {
    int input;
    int answer;
    int extra;           /* or -1 */
    const void *request; /* as long as a message's body; copy it out, it may not be aligned */
};

/* The results of `prepare`. The greeting is sent to the server as the body of MESSAGE_READY. */
struct preparation {
    int scratch; /* stays -1, or becomes the open folder that holds the folders of jobs */
    char greeting[sizeof((struct message *)0)->body];
};

struct worker_program {
    const char *name; /* "scan" for sleetgarden-scan */
    const char *purpose;

    /* Loads libraries and data. It runs in the parent, before that is confined. */
    bool (*prepare)(char **arguments, struct preparation *preparation, struct err *e);
    /* An optional self-test. It runs in the confined parent, before that reports ready. */
    bool (*prove)(struct err *e);
    /* How much address space a child may add for this request. */
    int64_t (*memory_bytes)(const void *request);
    /* Whether it may be started with --command. Such a parent prepares nothing, and its child
     * executes a struct command_request in place of `work`. See confine_command. */
    bool runs_commands;
    /* Does one job. It runs in the confined child. */
    void (*work)(const struct work *work);
};

_Noreturn void fork_server_main(const struct worker_program *worker, char **argv);

/* For `prove`: runs a child just as for the server, with a request of zeros, and waits for it. */
MUST_USE bool fork_server_try(const struct job_fds *fds, struct err *e);

/* Appends to the answer. If the write fails, the child exits with a failure. */
void work_answer(const struct work *work, const void *bytes, size_t size);
