/* The server that a command starts for itself when none is running. It runs on a thread of the
 * command's process, listens on no TCP port, and runs no jobs. */
#pragma once

#include <pthread.h>

#include "cmd/cli/rescue_copy.h"
#include "cmd/serve/server.h"

struct embedded_server {
    bool is_running;
    struct server server;
    pthread_t thread;
    const char *socket_path;
    struct rescue_copy *copy; /* NULL unless it runs on a copy of the database */
};

/* Afterwards a server listens on s->socket_path: this one, or another's. For a command that
 * `only_reads`, it runs on a copy of the database if the data folder cannot be written. */
MUST_USE bool embedded_server_start_if_needed(struct embedded_server *s, struct data_folder *folder,
                                              const struct settings *settings, bool only_reads,
                                              struct err *e);

/* Waits until no other command uses this server, and then stops it. */
void embedded_server_stop(struct embedded_server *s, struct data_folder *folder);
