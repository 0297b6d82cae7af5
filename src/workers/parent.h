/* Keeps the parent process of one worker program running: spawns it, awaits its greeting, and
 * starts it again with backoff whenever it ends. Call it on the loop only; no call calls back. */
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

/* Unlike the rest, this calls on_message, for all that has arrived. */
void parent_receive(struct parent *parent);

/* Kills the process, if there is one. `problem` follows "the scanner ". */
void parent_restart(struct parent *parent, const char *problem);

/* Kills the process; after on_exit, frees itself and calls on_closed. */
void parent_close(struct parent *parent);
