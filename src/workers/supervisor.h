/* Runs files through the children of one worker program: hands them over, keeps their deadlines,
 * and turns each way that a child can end into an answer or a failure. Every call is made on the
 * loop, none blocks, and no callback runs from inside a call. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>
#include <uv.h>

#include "base/arena.h"
#include "model/failure.h"
#include "workers/parent.h"

struct child {
    /* Set by the caller. All stay the caller's, and valid until `done`. */
    int input;
    int extra;       /* see JOB_FD_EXTRA; or -1 */
    bool is_command; /* it runs another program, so an exit status other than 0 is no failure */
    const void *request;
    size_t request_size;
    size_t answer_max_bytes;
    int64_t timeout_ms;
    struct arena *arena; /* receives the answer */
    void (*done)(struct child *);

    /* Set before `done`. Unless there is a failure, there is an answer. It is unchecked, and a
     * hostile file may have chosen it. */
    struct failure failure;
    const uint8_t *answer;
    size_t answer_size;
    int exit_status;
    int64_t cpu_us;

    /* The supervisor's own; zero at first. */
    enum {
        CHILD_IDLE,
        CHILD_UNSENT,
        CHILD_RUNNING,
        CHILD_TO_KILL,
        CHILD_KILLED,
        CHILD_ENDED
    } state;
    bool cancelled;
    uint64_t id;
    uint64_t deadline_ms;
    int answer_fd;
    TAILQ_ENTRY(child) link;
};

struct supervisor;
struct supervisor *supervisor_open(uv_loop_t *loop, const struct worker_config *config);

/* Unless the worker is ready, it fails as FAILURE_ENVIRONMENT. After `done` it may run again. */
void supervisor_run(struct supervisor *supervisor, struct child *child);

/* The run under way, or else the next one, ends as FAILURE_ENVIRONMENT. */
void supervisor_cancel(struct supervisor *supervisor, struct child *child);

/* As parent_restart. */
void supervisor_restart(struct supervisor *supervisor, const char *problem);

/* Ends what runs, frees itself and calls on_closed. A `done` may still start runs, which fail. */
void supervisor_close(struct supervisor *supervisor);
