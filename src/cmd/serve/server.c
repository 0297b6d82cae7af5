#include "cmd/serve/server.h"

#include "base/priority.h"
#include "cmd/cli/machine.h"
#include "cmd/serve/banner.h"
#include "cmd/serve/marker.h"
#include "jobs/replica/replicator.h"

#define GRACE_MS (5 * SECOND_MS)
#define SPARE_DESCRIPTORS 64 /* for the database, the workers and their jobs */

static void on_commit(void *context) {
    struct server *server = context;
    api_wake_waiters(server->api);
    if (server->runner) runner_wake(server->runner);
    if (server->library.replicator) replicator_wake(server->library.replicator);
}

static void on_runner_closed(void *context) {
    struct server *server = context;
    server->runner = NULL;
    server->on_jobs_ended(server);
}

static void on_stop_signal(uv_async_t *signal) {
    struct server *server = signal->data;
    if (server->is_stopping) return;
    server->is_stopping = true;
    uv_unref((uv_handle_t *)signal);
    if (server->on_stop) server->on_stop(server);

    data_folder_unbind(server->folder);
    api_set_runner(server->api, NULL);
    api_stop_waiting(server->api);
    if (server->library.replicator) replicator_stop(server->library.replicator);
    http_server_close(server->http, GRACE_MS, NULL);
    if (server->runner) runner_close(server->runner, GRACE_MS, on_runner_closed, server);
}

/* Each connection is given two descriptors, since it may hold a file open too. */
static struct http_limits limits_of(const struct settings *settings) {
    int64_t room = (machine_claim_descriptors() - SPARE_DESCRIPTORS - 8 * settings->workers) / 2;
    return (struct http_limits){
        .head_bytes = 64 * KIB,
        .connections = (size_t)SMALLER(settings->max_connections, LARGER(room, 4)),
        .memory_bytes = 18 * MIB,
        .idle_ms = 2 * settings->client_timeout_ms,
        .head_ms = settings->client_timeout_ms,
        .progress_ms = settings->client_timeout_ms,
        .progress_bytes = 4 * KIB,
        .linger_ms = settings->client_timeout_ms,
    };
}

void server_announce_port(struct server *server, int port) {
    struct arena a = {0};
    api_set_own_url(server->api, banner_own_url(&a, server->library.settings, port));
    arena_release(&a);
}

bool server_open(struct server *server, const struct settings *settings, struct data_folder *folder,
                 struct err *e) {
    *server = (struct server){.folder = folder};
    if (uv_loop_init(&server->loop) != 0) return fail(e, ERR_IO, "cannot start the event loop");
    server->library = (struct library){
        .loop = &server->loop, .settings = settings, .on_commit = on_commit, .context = server};
    if (!library_open(&server->library, folder->fd, e)) {
        uv_run(&server->loop, UV_RUN_DEFAULT);
        uv_loop_close(&server->loop);
        return fail(e, e->code, "%s: %s", settings->data, e->text);
    }
    marker_leave(settings);
    if (settings->s3_url) server->library.replicator = replicator_open(&server->library);

    server->api = api_open(&server->library);
    server_announce_port(server, settings->listen.port);
    struct http_limits limits = limits_of(settings);
    struct http_handler handler = api_handler(server->api);
    server->http = http_server_open(&server->loop, &limits, &handler);
    uv_async_init(&server->loop, &server->stop_signal, on_stop_signal);
    server->stop_signal.data = server;

    int socket_fd = -1;
    if (data_folder_bind(folder, &socket_fd, e) &&
        http_server_listen_local(server->http, socket_fd, e)) {
        return true;
    }
    server_stop(server);
    server_run(server);
    return false;
}

void server_stop(struct server *server) {
    uv_async_send(&server->stop_signal);
}

/* Pools keep the loop alive while they have work, so when it runs dry all work is done. */
void server_run(struct server *server) {
    priority_be_prompt();
    uv_run(&server->loop, UV_RUN_DEFAULT);
    api_close(server->api);
    if (server->library.replicator) replicator_close(server->library.replicator);
    library_close(&server->library);
    uv_close((uv_handle_t *)&server->stop_signal, NULL);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
}
