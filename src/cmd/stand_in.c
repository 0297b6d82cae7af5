#include "cmd/stand_in.h"

#include <unistd.h>

#define RETRY_US 20000

static void *run(void *server) {
    server_run(server);
    return NULL;
}

/* Whoever holds the writer's lock and does not listen is starting or stopping, so wait and see. */
bool stand_in_start_if_needed(struct stand_in *s, struct data_folder *folder,
                              const struct settings *settings, struct err *e) {
    while (!data_folder_lock(folder, LOCK_WRITER, LOCK_TRY)) {
        data_folder_lock(folder, LOCK_GUESTS, LOCK_SHARE);
        if (data_folder_is_served(folder)) return true;
        data_folder_lock(folder, LOCK_GUESTS, LOCK_RELEASE);
        usleep(RETRY_US);
    }

    log_set_level(LOG_LEVEL_COUNT); /* the command reports for itself */
    if (!server_open(&s->server, settings, folder, e)) return false;
    if (pthread_create(&s->thread, NULL, run, &s->server) != 0) {
        die("cannot start a thread");
    }
    s->is_running = true;
    return true;
}

void stand_in_stop(struct stand_in *s, struct data_folder *folder) {
    if (!s->is_running) return;
    data_folder_lock(folder, LOCK_GUESTS, LOCK_WAIT);
    server_stop(&s->server);
    pthread_join(s->thread, NULL);
}
