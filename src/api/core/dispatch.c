/* Takes each request through the steps of its route, each on its thread:
 *
 *     begin (loop) -> admit (reader) -> lock -> body -> read (reader) -> work (pool)
 *                  -> call (loop) -> write (writer)
 *
 * Every phase ends in dispatch_advance, on the loop. The caller is checked in each transaction, so
 * a token that is revoked in mid-upload commits nothing. */
#include "api/core/dispatch.h"

#include "api/core/admission.h"
#include "api/core/auth.h"
#include "api/core/client.h"
#include "api/core/cors.h"
#include "api/core/idempotency.h"
#include "api/core/input.h"
#include "api/core/reply.h"
#include "api/core/reply_cache.h"
#include "api/core/router.h"
#include "api/ingest/upload_stream.h"
#include "app/sharing/guests.h"
#include "base/clock.h"
#include "base/failpoint.h"

static struct dispatch *dispatch_of(struct request *r) {
    return CONTAINER_OF(r, struct dispatch, request);
}

void request_resume(struct request *r, const struct err *e) {
    dispatch_of(r)->err = *e;
    dispatch_advance(dispatch_of(r));
}

bool request_is_aborted(struct request *r) {
    return dispatch_of(r)->abort.code != ERR_NONE;
}

static bool run_write(struct request *r, struct err *e) {
    return r->route->write(r, e) && idempotency_record(r, e);
}

static bool run_steps(struct request *r, enum phase phase, struct err *e) {
    const struct route *route = r->route;
    if (phase == PHASE_WRITE) return admission_run_write(r, run_write, e);
    if (phase == PHASE_READ) return r->is_repeat ? idempotency_replay(r, e) : route->read(r, e);
    if (!idempotency_admit(r, e)) return false;
    if (phase == PHASE_ADMIT && !admission_check_pause(r, e)) return false;
    return !route->admit || route->admit(r, e);
}

static bool run_db_step(struct db_step *step, struct db *db, struct err *e) {
    struct dispatch *d = CONTAINER_OF(step, struct dispatch, step);
    struct request *r = &d->request;
    r->db = db;
    bool ok = auth_check(r, e);
    if (!d->is_charged) {
        if (!admission_check_rate(r, e)) ok = false; /* a refused caller counts too */
        ok = ok && input_check_query(r, e);
    }
    d->is_charged = true;
    ok = ok && run_steps(r, d->phase, e);
    if (ok && d->phase == PHASE_READ) reply_seal(&r->reply); /* here, to save the loop the work */
    r->db = NULL;
    return ok;
}

static void run_work(struct task *task, UNUSED void *thread_state) {
    struct dispatch *d = CONTAINER_OF(task, struct dispatch, task);
    if (d->request.route->work(&d->request, &d->err)) d->err.code = ERR_NONE;
}

static void on_work_done(struct task *task) {
    struct dispatch *d = CONTAINER_OF(task, struct dispatch, task);
    if (waiting_for_original(d, &d->err)) return;
    if (d->is_streaming) {
        streaming_after_step(d, &d->err);
    } else {
        dispatch_advance(d);
    }
}

static void submit_work(struct dispatch *d, struct pool *pool) {
    d->task = (struct task){.run = run_work, .done = on_work_done};
    pool_submit_for(pool, &d->task, client_key(&d->request));
}

static void on_db_step_done(struct db_step *step) {
    struct dispatch *d = CONTAINER_OF(step, struct dispatch, step);
    if (waiting_for_original(d, &step->err)) return;
    if (step->err.code == ERR_NONE && d->request.is_waiting) {
        waiting_for_change(d);
    } else if (d->is_streaming && step->err.code == ERR_NONE && d->request.route->work) {
        submit_work(d, d->request.library->disk);
    } else if (d->is_streaming) {
        streaming_after_step(d, &step->err);
    } else {
        if (step->err.code == ERR_NONE && d->request.route->is_cached)
            reply_cache_keep(&d->request, step->validity);
        request_resume(&d->request, &step->err);
    }
}

static void prepare_db_step(struct dispatch *d,
                            bool (*run)(struct db_step *, struct db *, struct err *),
                            void (*done)(struct db_step *)) {
    struct request *r = &d->request;
    d->step = (struct db_step){.run = run,
                               .done = done,
                               .arena = r->arena,
                               .cause = &r->cause,
                               .client_key = client_key(r)};
}

void dispatch_start_db_step(struct dispatch *d) {
    struct request *r = &d->request;
    waiting_before_step(d);
    prepare_db_step(d, run_db_step, on_db_step_done);
    if (d->phase == PHASE_WRITE) {
        d->step.is_large = admission_is_large(r);
        store_write(r->library->store, &d->step);
    } else {
        d->step.is_brief = r->route->is_cached;
        store_read(r->library->store, &d->step);
    }
}

static bool start_work(struct dispatch *d, struct err *e) {
    struct request *r = &d->request;
    struct pool *pool = r->route->hashes_passwords ? r->api->passwords : r->library->disk;
    if (r->route->hashes_passwords && !admission_check_passwords(r, e)) return false;
    submit_work(d, pool);
    return true;
}

static void on_json_data(struct http_exchange *x, const char *bytes, size_t size) {
    struct dispatch *d = dispatch_of(request_of(x));
    if (input_check_body_size(&d->request, (int64_t)(d->request.text.size + size), &d->err)) {
        buffer_add(&d->request.text, bytes, size);
        http_note_held(x, d->request.text.capacity);
    } else {
        dispatch_advance(d);
    }
}

static void on_json_end(struct http_exchange *x) {
    struct dispatch *d = dispatch_of(request_of(x));
    struct request *r = &d->request;
    if (r->route->body == BODY_TEXT || input_parse_json(r, &d->err)) d->err.code = ERR_NONE;
    dispatch_advance(d);
}

static bool start_body(struct dispatch *d, struct err *e) {
    static const struct http_body_reader json_reader = {on_json_data, on_json_end};
    struct request *r = &d->request;
    if (d->abort.code != ERR_NONE) return fail(e, d->abort.code, "%s", d->abort.text);
    if (r->route->takes_uploads && r->api->runner) runner_expect_upload(r->api->runner);
    if (r->route->body == BODY_FILE) {
        d->is_counted_in_flight = true;
        r->api->uploads_in_flight++;
        upload_stream_start(r, request_resume);
        return true;
    }
    if (!input_check_body_size(r, r->http->body_bytes, e)) return false;
    http_read_body(r->http, &json_reader);
    return true;
}

/* A body that is sent to a route without one is read too, in order to refuse its fields. */
static bool reads_body(const struct request *r) {
    return r->route->body != BODY_NONE ||
           (r->http->body_bytes != 0 && !r->route->ignores_unknown_input);
}

/* Whether the request goes through that phase. The body, `work`, `call` and `write` must come after
 * a reader has checked the caller, so the admit phase may run without an admit step. */
static bool is_needed(const struct request *r, enum phase phase) {
    const struct route *route = r->route;
    switch (phase) {
    case PHASE_ADMIT:
        return route->admit || route->creates || reads_body(r) || !route->read;
    case PHASE_LOCK:
    case PHASE_READMIT:
        return r->lock_request.name;
    case PHASE_BODY:
        return reads_body(r);
    case PHASE_READ:
        return route->read || r->is_repeat;
    case PHASE_WORK:
        return route->work;
    case PHASE_CALL:
        return route->call;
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
    if (d->phase == PHASE_CALL) {
        d->request.route->call(&d->request);
    } else if (d->phase == PHASE_LOCK) {
        waiting_for_lock(d);
    } else {
        dispatch_start_db_step(d);
    }
    return true;
}

static bool tell_link_owner(struct db_step *step, struct db *db, struct err *e) {
    const struct caller *caller = &CONTAINER_OF(step, struct dispatch, step)->request.caller;
    return guest_upload_refused(db, &caller->user, caller->viewer.link, e);
}

static void on_link_owner_told(struct db_step *step) {
    struct dispatch *d = CONTAINER_OF(step, struct dispatch, step);
    reply_send(&d->request, &d->err);
}

/* A refusal writes nothing, or is undone, so telling the link's owner of it takes another step. */
static void refuse_guest(struct dispatch *d) {
    prepare_db_step(d, tell_link_owner, on_link_owner_told);
    store_write(d->request.library->store, &d->step);
}

static void answer(struct dispatch *d) {
    struct request *r = &d->request;
    waiting_release(d);
    r->api->uploads_in_flight -= d->is_counted_in_flight;
    if (d->err.code == ERR_NONE && r->reply.is_stream && streaming_admit(d, &d->err)) {
        d->phase = PHASE_READ;
        reply_open_stream(r, streaming_on_ready);
    } else if (d->err.code == ERR_OWNER_QUOTA && r->caller.viewer.link) {
        refuse_guest(d);
    } else {
        reply_send(r, &d->err);
    }
}

static void on_upload_stream_closed(struct request *r, UNUSED const struct err *e) {
    struct dispatch *d = dispatch_of(r);
    (void)FAULT("upload.reply");
    if (d->err.code == ERR_NONE) d->err = r->upload_stream->cut_off;
    answer(d);
}

void dispatch_advance(struct dispatch *d) {
    struct request *r = &d->request;
    if (d->err.code == ERR_NONE && !r->reply.status) {
        do d->phase++;
        while (!is_needed(r, d->phase));
        if (start_phase(d, &d->err)) return;
    }

    bool is_committed = d->phase == PHASE_WRITE && d->err.code == ERR_NONE;
    d->phase = PHASE_END;
    if (r->upload_stream && r->upload_stream->request) {
        upload_stream_close(r->upload_stream, is_committed, on_upload_stream_closed);
    } else {
        answer(d);
    }
}

static bool begin(struct request *r, struct err *e) {
    if (cors_answer_preflight(r)) return true;
    if (!router_find(r, e)) return false;
    if (r->route->begin && !r->route->begin(r, e)) return false;
    if (r->route->is_cached) reply_cache_recall(r);
    return true;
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
    d->started_ms = d->waits_since_ms = clock_monotonic_ms();

    d->err = x->refusal;
    if (d->err.code == ERR_NONE && begin(r, &d->err)) d->err.code = ERR_NONE;
    dispatch_advance(d);
}

/* A request that has arrived whole is carried out, whether or not anyone reads the answer. */
void dispatch_abort(struct dispatch *d, const struct err *why, bool may_keep_bytes) {
    struct request *r = &d->request;
    d->abort = *why;
    if (d->phase != PHASE_BODY) {
        waiting_interrupt(d);
    } else if (r->upload_stream) {
        upload_stream_abort(r->upload_stream, why, may_keep_bytes);
    } else {
        request_resume(r, why);
    }
}

static void on_abort(struct http_exchange *x, const struct err *why) {
    dispatch_abort(dispatch_of(request_of(x)), why, true);
}

static void on_finish(struct http_exchange *x) {
    struct request *r = request_of(x);
    struct dispatch *d = dispatch_of(r);
    request_log(r, clock_monotonic_ms() - d->started_ms);
    waiting_release(d);
    streaming_release(d);
    buffer_release(&d->request.text);
    json_decref(r->body);
    reply_release(&r->reply);
}

struct http_handler api_handler(struct api *api) {
    return (struct http_handler){on_request, on_abort, on_finish, api};
}
