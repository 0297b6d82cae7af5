#include "jobs/db_call.h"

static bool run_step(struct db_step *step, struct db *db, struct err *e) {
    struct db_caller *caller = CONTAINER_OF(step, struct db_caller, step);
    return caller->run(db, caller->context, e);
}

static void on_step_done(struct db_step *step) {
    uv_sem_post(&CONTAINER_OF(step, struct db_caller, step)->done);
}

static void on_signal(uv_async_t *signal) {
    struct db_caller *caller = CONTAINER_OF(signal, struct db_caller, signal);
    (caller->is_write ? store_write : store_read)(caller->store, &caller->step);
}

void db_caller_open(struct db_caller *caller, uv_loop_t *loop, void *owner) {
    uv_sem_init(&caller->done, 0);
    uv_async_init(loop, &caller->signal, on_signal);
    caller->signal.data = owner;
}

void db_caller_close(struct db_caller *caller, uv_close_cb on_closed) {
    uv_sem_destroy(&caller->done);
    uv_close((uv_handle_t *)&caller->signal, on_closed);
}

static bool call(struct db_caller *caller, bool is_write, db_call_fn *run, void *context,
                 struct err *e) {
    caller->step = (struct db_step){
        .run = run_step, .done = on_step_done, .arena = caller->arena, .cause = caller->cause};
    caller->is_write = is_write;
    caller->run = run;
    caller->context = context;
    uv_async_send(&caller->signal);
    uv_sem_wait(&caller->done);
    *e = caller->step.err;
    return e->code == ERR_NONE;
}

bool db_call_read(struct db_caller *caller, db_call_fn *run, void *context, struct err *e) {
    return call(caller, false, run, context, e);
}

bool db_call_write(struct db_caller *caller, db_call_fn *run, void *context, struct err *e) {
    return call(caller, true, run, context, e);
}
