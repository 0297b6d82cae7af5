#include "cmd/cli/embedded_server.h"

#include <unistd.h>

#define RETRY_US 20000

static void *run(void *server) {
    server_run(server);
    return NULL;
}

/* Takes the writer's lock, or returns false if another server listens. Whoever holds the lock and
 * does not listen is starting or stopping, so wait and see. */
static bool lock_unless_served(struct data_folder *folder) {
    enum folder_lock_mode mode = folder->is_read_only ? LOCK_TRY_SHARE : LOCK_TRY;
    while (!data_folder_lock(folder, LOCK_WRITER, mode)) {
        data_folder_lock(folder, LOCK_CLIENTS, LOCK_SHARE);
        if (data_folder_is_served(folder)) return false;
        data_folder_lock(folder, LOCK_CLIENTS, LOCK_RELEASE);
        usleep(RETRY_US);
    }
    return true;
}

/* Once the database is copied, the command needs only the library's files, which the copy pins. So
 * the lock is released, and a server can start as soon as the disk allows it. */
static bool open_on_copy(struct embedded_server *s, struct data_folder *folder,
                         const struct settings *settings, struct err *e) {
    s->copy = rescue_copy_make(folder, settings, e);
    data_folder_lock(folder, LOCK_WRITER, LOCK_RELEASE);
    return s->copy && server_open(&s->server, &s->copy->settings, &s->copy->folder, e);
}

static bool open_server(struct embedded_server *s, struct data_folder *folder,
                        const struct settings *settings, bool only_reads, struct err *e) {
    if (folder->is_read_only) return open_on_copy(s, folder, settings, e);
    if (server_open(&s->server, settings, folder, e)) return true;
    if (!only_reads || (e->code != ERR_FULL && e->code != ERR_IO)) return false;

    /* If the copy cannot be opened either, the fault is in the database, and the first error names
     * its real path. */
    struct err first = *e;
    if (open_on_copy(s, folder, settings, e)) return true;
    if (s->copy && e->code != ERR_FULL) *e = first;
    return false;
}

bool embedded_server_start_if_needed(struct embedded_server *s, struct data_folder *folder,
                                     const struct settings *settings, bool only_reads,
                                     struct err *e) {
    s->socket_path = folder->socket_path;
    if (!lock_unless_served(folder)) return true;

    log_set_level(LOG_LEVEL_COUNT); /* the command reports for itself */
    if (!open_server(s, folder, settings, only_reads, e)) return false;
    if (s->copy) s->socket_path = s->copy->folder.socket_path;
    if (pthread_create(&s->thread, NULL, run, &s->server) != 0) {
        die("cannot start a thread");
    }
    s->is_running = true;
    return true;
}

void embedded_server_stop(struct embedded_server *s, struct data_folder *folder) {
    if (s->is_running) {
        if (!s->copy) data_folder_lock(folder, LOCK_CLIENTS, LOCK_WAIT);
        server_stop(&s->server);
        pthread_join(s->thread, NULL);
    }
    rescue_copy_discard(s->copy);
}
