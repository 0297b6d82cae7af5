#include "rig.h"

#include "base/clock.h"
#include "base/text.h"

#define TEST_MAX_MS (60 * SECOND_MS)

struct rig rig;
struct arena test_arena;
static uv_timer_t tick;
static int64_t deadline_ms;

static void answer_text(struct http_exchange *x, int status, const char *text) {
    http_answer(x, status, arena_text(&x->arena, text), strlen(text));
}

static void on_data(struct http_exchange *x, const char *bytes, size_t size) {
    buffer_add(&rig.body, bytes, size);
    if (rig.pauses_on_data) http_pause_body(x);
}

static void on_end(struct http_exchange *x) {
    (void)x;
    rig.ends++;
}

static void on_end_echo(struct http_exchange *x) {
    http_answer(x, 200, arena_copy(&x->arena, rig.body.bytes, rig.body.size), rig.body.size);
    buffer_release(&rig.body);
}

const struct http_body_reader rig_reader = {on_data, on_end};

static void route(struct http_exchange *x) {
    const char *host = http_header(x, "hOsT");
    const char *status = text_after(x->path, "/status/");
    struct err e;
    if (status) {
        answer_text(x, (int)strtol(status, NULL, 10), "text");
    } else if (text_equal(x->path, "/hello")) {
        answer_text(x, 200, "hello");
    } else if (text_equal(x->path, "/refuse")) {
        answer_text(x, 413, "refused");
    } else if (text_equal(x->path, "/hold")) {
        rig.held = x;
    } else if (text_equal(x->path, "/echo")) {
        buffer_release(&rig.body);
        http_read_body(x, &(struct http_body_reader){on_data, on_end_echo});
    } else if (text_equal(x->path, "/entity")) {
        if (http_check_range(x, &rig.entity, &e))
            http_answer_entity(x, &rig.entity);
        else
            answer_text(x, e.code == ERR_RANGE ? 416 : 500, e.text);
    } else {
        answer_text(x, 200,
                    arena_printf(&x->arena, "%s %s %s %s %s", x->method, x->path, x->query,
                                 host ? host : "-", x->peer));
    }
}

static void on_request(struct http_exchange *x, void *context) {
    assert_ptr_equal(context, &rig);
    rig.requests++;
    rig.refusal = x->refusal;
    if (x->refusal.code == ERR_NONE)
        route(x);
    else
        answer_text(x, 400, x->refusal.text);
}

/* A held exchange is the test's to answer. */
static void on_abort(struct http_exchange *x, const struct err *why) {
    rig.aborts++;
    rig.abort = *why;
    if (x != rig.held) answer_text(x, 400, why->text);
}

static void on_finish(struct http_exchange *x) {
    rig.finishes++;
    rig.finished_status = x->status;
    rig.sent_bytes = x->sent_bytes;
    if (x == rig.held) rig.held = NULL;
}

static void on_closed(void *context) {
    assert_ptr_equal(context, &rig);
    assert_int_equal(rig.finishes, rig.requests);
    rig.is_closed = true;
}

static void on_tick(uv_timer_t *timer) {
    uv_stop(timer->loop);
}

int rig_set_up(void **state) {
    (void)state;
    rig = (struct rig){.limits = {.head_bytes = 8 * KIB,
                                  .connections = 1000,
                                  .memory_bytes = GIB,
                                  .idle_ms = HOUR_MS,
                                  .head_ms = HOUR_MS,
                                  .progress_ms = HOUR_MS,
                                  .progress_bytes = KIB,
                                  .linger_ms = HOUR_MS}};
    deadline_ms = clock_monotonic_ms() + TEST_MAX_MS;
    uv_loop_init(&rig.loop);
    uv_timer_init(&rig.loop, &tick);
    return uv_timer_start(&tick, on_tick, 1, 1);
}

void rig_start(void) {
    struct http_handler handler = {on_request, on_abort, on_finish, &rig};
    struct err e;
    rig.server = http_server_open(&rig.loop, &rig.limits, &handler);
    CHECK(http_server_listen(rig.server, "127.0.0.1", &rig.port, &e), "%s", e.text);
}

void rig_close(int64_t grace_ms) {
    http_server_close(rig.server, grace_ms, on_closed);
    rig.server = NULL;
}

int rig_tear_down(void **state) {
    (void)state;
    if (rig.held && rig.held->status == 0) http_answer(rig.held, 204, NULL, 0);
    if (rig.server) rig_close(0);
    AWAIT(rig.is_closed);
    uv_close((uv_handle_t *)&tick, NULL);
    uv_run(&rig.loop, UV_RUN_DEFAULT);
    clients_release();
    buffer_release(&rig.body);
    arena_release(&test_arena);
    return uv_loop_close(&rig.loop);
}

void rig_turn(const char *awaited) {
    CHECK(clock_monotonic_ms() < deadline_ms, "waited in vain for %s", awaited);
    uv_run(&rig.loop, UV_RUN_ONCE);
}

void rig_run_for(int64_t ms) {
    int64_t end_ms = clock_monotonic_ms() + ms;
    AWAIT(clock_monotonic_ms() >= end_ms);
}

char *noise(size_t size) {
    char *bytes = arena_new(&test_arena, size);
    uint64_t seed = size;
    for (size_t i = 0; i < size; i++) bytes[i] = (char)random_below(&seed, 256);
    return bytes;
}

char *repeated(const char *text, size_t times) {
    char *all = arena_new(&test_arena, strlen(text) * times + 1);
    for (char *end = all; times > 0; times--) end = stpcpy(end, text);
    return all;
}
