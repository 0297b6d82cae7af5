/* Each worker program is a parent process that forks a confined child for each file. This module
 * keeps one such parent running: it starts it, waits for its first message (the greeting), and
 * starts it again with backoff whenever it ends. Make every call on the loop. No callback runs from
 * inside a call. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

#include "sandbox/message.h"
#include "workers/health.h"

/* The command line is copied. All else that it points to must outlive the parent. */
struct worker_config {
    const char *name; /* "scanner" */
    const char *program;
    const char *const *arguments; /* ends with NULL; may be NULL */
    bool allow_unconfined;
    int64_t start_timeout_ms;
    struct worker_health *health; /* kept up to date */

    bool (*accept_greeting)(void *context, const void *greeting); /* optional */
    void (*on_change)(void *context);                             /* of `health` */
    void (*on_closed)(void *context);
    void *context;
};

struct parent_events {
    void (*on_message)(void *context, const struct message *message); /* after the greeting */
    void (*on_writable)(void *context); /* after parent_send met EAGAIN */
    void (*on_exit)(void *context);     /* its children went with it */
    void (*on_closed)(void *context);
    void *context;
};

struct parent;
struct parent *parent_open(uv_loop_t *loop, const struct worker_config *config,
                           const struct parent_events *events);

bool parent_is_ready(const struct parent *parent);

/* Only while it is ready. Sets errno on failure. */
bool parent_send(struct parent *parent, struct message message, const struct job_fds *fds);

/* Calls on_message for each message that has arrived. No other call here runs a callback. */
void parent_receive(struct parent *parent);

/* Kills the process, if there is one, so that it is started again. `problem` is the rest of a
 * sentence that begins with the worker's name, such as "took too long to start". */
void parent_restart(struct parent *parent, const char *problem);

/* Kills the process; after on_exit, frees itself and calls on_closed. */
void parent_close(struct parent *parent);
