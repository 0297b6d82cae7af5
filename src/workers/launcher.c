#include "workers/launcher.h"

#include <stdlib.h>

struct launcher {
    struct supervisor *supervisor;
    struct worker_health health;
    struct child *child;
    bool has_run;
};

/* The parent is ready, or it is down and the run fails. */
static void run_once(void *context) {
    struct launcher *launcher = context;
    if (launcher->has_run) return;
    launcher->has_run = true;
    supervisor_run(launcher->supervisor, launcher->child);
}

struct launcher *launcher_open(uv_loop_t *loop, const struct worker_config *worker,
                               struct child *child) {
    struct launcher *launcher = HEAP_NEW(struct launcher);
    struct worker_config config = {
        .name = worker->name,
        .program = worker->program,
        .arguments = (const char *[]){WORKER_OPTION_COMMAND, NULL},
        .allow_unconfined = worker->allow_unconfined,
        .start_timeout_ms = worker->start_timeout_ms,
        .health = &launcher->health,
        .on_change = run_once,
        .on_closed = free,
        .context = launcher,
    };
    launcher->child = child;
    launcher->supervisor = supervisor_open(loop, &config);
    return launcher;
}

void launcher_cancel(struct launcher *launcher) {
    supervisor_cancel(launcher->supervisor, launcher->child);
    run_once(launcher);
}

void launcher_close(struct launcher *launcher) {
    supervisor_close(launcher->supervisor);
}
