/* Takes each request through the steps of its route, each on its thread:
 *
 *     begin (loop) -> admit (reader) -> body -> read (reader) -> work (pool) -> write (writer)
 *
 * Every phase ends in `advance`, on the loop. The caller is checked in each transaction, so a token
 * that is revoked in mid-upload commits nothing. */
#include <stdlib.h>

#include "api/auth.h"
#include "api/client.h"
#include "api/intake.h"
#include "api/json_body.h"
#include "api/reply.h"
#include "api/router.h"
#include "base/clock.h"
#include "base/failpoint.h"

#define PASSWORDS_QUEUED_MAX 16

enum phase { PHASE_BEGIN, PHASE_ADMIT, PHASE_BODY, PHASE_READ, PHASE_WORK, PHASE_WRITE, PHASE_END };

struct dispatch {
    struct request request;
    enum phase phase;
    struct err err;
    int64_t started_ms;
    struct err abort; /* why the client has gone, if it has */

    struct db_step step;
    struct task task;
    struct buffer json;

    int64_t commits_seen;
    struct arena arena_before_step;
    uv_timer_t *wait_timer;
    bool is_parked;
    LIST_ENTRY(dispatch) link;
};

static void advance(struct dispatch *d);

static struct dispatch *dispatch_of(struct request *r) {
    return CONTAINER_OF(r, struct dispatch, request);
}

static void end_phase(struct request *r, const struct err *e) {
    dispatch_of(r)->err = *e;
    advance(dispatch_of(r));
}

static bool run_db_step(struct db_step *step, struct db *db, struct err *e) {
    struct dispatch *d = CONTAINER_OF(step, struct dispatch, step);
    struct request *r = &d->request;
    step_fn *const steps[] = {[PHASE_ADMIT] = r->route->admit,
                              [PHASE_READ] = r->route->read,
                              [PHASE_WRITE] = r->route->write};
    r->db = db;
    bool ok = auth_check(r, e) && (!steps[d->phase] || steps[d->phase](r, e));
    r->db = NULL;
    return ok;
}

static void wait_for_change(struct dispatch *d);

static void on_db_step_done(struct db_step *step) {
    struct dispatch *d = CONTAINER_OF(step, struct dispatch, step);
    if (step->err.code == ERR_NONE && d->request.is_waiting) {
        wait_for_change(d);
    } else {
        end_phase(&d->request, &step->err);
    }
}

static void start_db_step(struct dispatch *d) {
    struct request *r = &d->request;
    bool has_time = r->wait_ms == 0 || clock_monotonic_ms() < d->started_ms + r->wait_ms;
    r->may_wait = has_time && !r->api->is_stopping && d->abort.code == ERR_NONE;
    r->is_waiting = false;
    d->arena_before_step = *r->arena;
    d->commits_seen = r->api->commits;
    d->step = (struct db_step){
        .run = run_db_step, .done = on_db_step_done, .arena = r->arena, .cause = &r->cause};
    (d->phase == PHASE_WRITE ? store_write : store_read)(r->library->store, &d->step);
}

static void unpark(struct dispatch *d) {
    if (!d->is_parked) return;
    d->is_parked = false;
    LIST_REMOVE(d, link);
    uv_timer_stop(d->wait_timer);
    start_db_step(d);
}

static void on_wait_over(uv_timer_t *timer) {
    unpark(timer->data);
}

static void wait_for_change(struct dispatch *d) {
    struct request *r = &d->request;
    arena_rewind(r->arena, d->arena_before_step); /* the step will find it all again */
    r->caller = (struct caller){0};
    if (!d->wait_timer) {
        d->wait_timer = HEAP_NEW(uv_timer_t);
        uv_timer_init(r->library->loop, d->wait_timer);
        d->wait_timer->data = d;
    }
    int64_t left_ms = d->started_ms + r->wait_ms - clock_monotonic_ms();
    uv_timer_start(d->wait_timer, on_wait_over, (uint64_t)LARGER(left_ms, 1), 0);
    d->is_parked = true;
    LIST_INSERT_HEAD(&r->api->waiters, d, link);

    /* Any of these may have happened while the step was reading. */
    if (d->commits_seen != r->api->commits || r->api->is_stopping || d->abort.code != ERR_NONE) {
        unpark(d);
    }
}

static void run_work(struct task *task, UNUSED void *thread_state) {
    struct dispatch *d = CONTAINER_OF(task, struct dispatch, task);
    if (d->request.route->work(&d->request, &d->err)) d->err.code = ERR_NONE;
}

static void on_work_done(struct task *task) {
    advance(CONTAINER_OF(task, struct dispatch, task));
}

static bool start_work(struct dispatch *d, struct err *e) {
    struct request *r = &d->request;
    struct pool *pool = r->route->hashes_passwords ? r->api->passwords : r->library->disk;
    if (r->route->hashes_passwords && pool_unfinished(pool) >= PASSWORDS_QUEUED_MAX) {
        return fail(e, ERR_BUSY, "Too many passwords are being checked. Try again in a moment.");
    }
    d->task = (struct task){.run = run_work, .done = on_work_done};
    pool_submit(pool, &d->task);
    return true;
}

static void on_json_data(struct http_exchange *x, const char *bytes, size_t size) {
    struct dispatch *d = dispatch_of(request_of(x));
    if (json_body_check_size((int64_t)(d->json.size + size), &d->err)) {
        buffer_add(&d->json, bytes, size);
    } else {
        advance(d);
    }
}

static void on_json_end(struct http_exchange *x) {
    struct dispatch *d = dispatch_of(request_of(x));
    if (json_body_parse(&d->request, d->json.bytes, d->json.size, &d->err)) d->err.code = ERR_NONE;
    advance(d);
}

static bool start_body(struct dispatch *d, struct err *e) {
    static const struct http_body_reader json_reader = {on_json_data, on_json_end};
    struct request *r = &d->request;
    if (d->abort.code != ERR_NONE) return fail(e, d->abort.code, "%s", d->abort.text);
    if (r->route->body == BODY_FILE) {
        intake_start(r, end_phase);
        return true;
    }
    if (!json_body_check_size(r->http->body_bytes, e)) return false;
    http_read_body(r->http, &json_reader);
    return true;
}

/* Nothing but `begin` runs before a reader has checked the caller. */
static bool is_needed(const struct route *route, enum phase phase) {
    switch (phase) {
    case PHASE_ADMIT:
        return route->admit || route->body != BODY_NONE || !route->read;
    case PHASE_BODY:
        return route->body != BODY_NONE;
    case PHASE_READ:
        return route->read;
    case PHASE_WORK:
        return route->work;
    case PHASE_WRITE:
        return route->write;
    default:
        return true;
    }
}

static bool start_phase(struct dispatch *d, struct err *e) {
    if (d->phase == PHASE_END) die("%s has no step that replies", d->request.route->path);
    if (d->phase == PHASE_BODY) return start_body(d, e);
    if (d->phase == PHASE_WORK) return start_work(d, e);
    start_db_step(d);
    return true;
}

static void on_intake_closed(struct request *r, UNUSED const struct err *e) {
    (void)FAULT("upload.reply");
    reply_send(r, &dispatch_of(r)->err);
}

static void advance(struct dispatch *d) {
    struct request *r = &d->request;
    if (d->err.code == ERR_NONE && !r->reply.status) {
        do d->phase++;
        while (!is_needed(r->route, d->phase));
        if (start_phase(d, &d->err)) return;
    }

    bool is_on_record = d->phase == PHASE_WRITE && d->err.code == ERR_NONE;
    d->phase = PHASE_END;
    if (r->intake && r->intake->stage) {
        intake_close(r->intake, is_on_record, on_intake_closed);
    } else {
        reply_send(r, &d->err);
    }
}

static void on_request(struct http_exchange *x, void *context) {
    struct api *api = context;
    struct dispatch *d = ARENA_NEW(&x->arena, struct dispatch);
    struct request *r = x->user = &d->request;
    *r = (struct request){.api = api,
                          .library = api->library,
                          .settings = api->library->settings,
                          .http = x,
                          .arena = &x->arena};
    const char *correlation_id = client_correlation_id(r);
    r->cause = (struct cause){"user", "anonymous", "(anonymous)", correlation_id, correlation_id};
    client_identify(r);
    d->started_ms = clock_monotonic_ms();

    d->err = x->refusal;
    if (d->err.code == ERR_NONE && router_find(r, &d->err) &&
        (!r->route->begin || r->route->begin(r, &d->err))) {
        d->err.code = ERR_NONE;
    }
    advance(d);
}

/* A request that has arrived whole is carried out, whether or not anyone reads the answer. */
static void on_abort(struct http_exchange *x, const struct err *why) {
    struct request *r = request_of(x);
    struct dispatch *d = dispatch_of(r);
    d->abort = *why;
    if (d->phase != PHASE_BODY) {
        unpark(d);
    } else if (r->intake) {
        intake_abort(r->intake, why);
    } else {
        end_phase(r, why);
    }
}

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

/* The route's pattern stands for the path, which may hold a file's name or a secret. */
static void on_finish(struct http_exchange *x) {
    struct request *r = request_of(x);
    struct dispatch *d = dispatch_of(r);
    bool is_quiet = x->is_local || (r->route && r->route->is_quiet && x->status < 500);
    LOG(is_quiet ? LOG_DEBUG : LOG_INFO, "request",
        LOG_TEXT("correlationId", r->cause.correlation_id), LOG_TEXT("method", x->method),
        LOG_TEXT("route", r->route ? r->route->path : NULL), LOG_INT("status", x->status),
        LOG_INT("ms", clock_monotonic_ms() - d->started_ms), LOG_TEXT("client", r->client.address),
        LOG_TEXT("userId", r->caller.user.id));

    if (d->wait_timer) uv_close((uv_handle_t *)d->wait_timer, free_handle);
    buffer_release(&d->json);
    json_decref(r->body);
    reply_release(&r->reply);
}

struct http_handler api_handler(struct api *api) {
    return (struct http_handler){on_request, on_abort, on_finish, api};
}

void api_wake_waiters(struct api *api) {
    api->commits++;
    while (!LIST_EMPTY(&api->waiters)) unpark(LIST_FIRST(&api->waiters));
}
