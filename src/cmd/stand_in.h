/* The server that a command starts for itself when none is running: on a thread of this process,
 * without the port and the jobs. */
#pragma once

#include <pthread.h>

#include "cmd/data_folder.h"
#include "cmd/server.h"

struct stand_in {
    bool is_running;
    struct server server;
    pthread_t thread;
};

/* Afterwards a server listens on the folder's socket: this one, or another's. */
MUST_USE bool stand_in_start_if_needed(struct stand_in *s, struct data_folder *folder,
                                       const struct settings *settings, struct err *e);

/* Waits for the other commands that use it. */
void stand_in_stop(struct stand_in *s, struct data_folder *folder);
