/* The server's wiring: a loop, the library, and the routes on the folder's socket. A command with
 * no server to talk to runs this much for itself; `serve` adds the port and the jobs. */
#pragma once

#include "api/core/api.h"
#include "cmd/cli/data_folder.h"

struct server {
    uv_loop_t loop;
    struct data_folder *folder;
    struct library library;
    struct api *api;
    struct http_server *http;
    struct runner *runner; /* or NULL */
    uv_async_t stop_signal;
    bool is_stopping;

    /* Both on the loop; either may be NULL. */
    void (*on_stop)(struct server *);
    void (*on_jobs_ended)(struct server *);
};

/* The caller holds LOCK_WRITER. */
MUST_USE bool server_open(struct server *server, const struct settings *settings,
                          struct data_folder *folder, struct err *e);

/* Runs the loop until the server has stopped, and closes it all. */
void server_run(struct server *server);

/* From any thread, but only while server_run has not returned. */
void server_stop(struct server *server);

/* Tells the API the port to name in links. With port 0 in `listen`, it is known only once bound. */
void server_announce_port(struct server *server, int port);
