/* How a worker program is doing. */
#pragma once

#include <stdbool.h>

enum worker_state {
    WORKER_STARTING, /* for the first time */
    WORKER_READY,
    WORKER_DOWN,          /* `problem` says why; it is restarted until it is ready again */
    WORKER_CANNOT_CONFINE /* no seccomp, and allow_unconfined is off */
};

struct worker_health {
    enum worker_state state;
    bool has_seccomp;
    bool has_landlock;
    char problem[300]; /* what is wrong, and how to fix it */
};
