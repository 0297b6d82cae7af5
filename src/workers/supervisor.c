/* Calls and messages only note what happened to a child, and set the timer. The timer's `review`
 * then does all that is due: it kills what is late, sends what is unsent, asks whether the parent
 * is alive, and reports what has ended. */
#include "workers/supervisor.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* While children run, the parent is pinged. It has as long to answer as they have, within these
 * bounds. */
#define PING_EVERY_MS SECOND_MS
#define TIMEOUT_MIN_MS (2 * SECOND_MS)
#define TIMEOUT_MAX_MS (20 * SECOND_MS)

struct supervisor {
    struct worker_config config;
    struct parent *parent; /* NULL once it has closed */
    uv_timer_t timer;
    bool reviewing;
    TAILQ_HEAD(, child) children;
    uint64_t last_id;
    int64_t timeout_ms;
    uint64_t pinged_ms;
    enum { PING_ANSWERED, PING_UNSENT, PING_SENT } ping;
};

static void review(uv_timer_t *timer);

/* A timer of 0 ms that is set from its own callback runs before the loop looks for input, so a
 * caller who retries from `done` would starve the loop. */
static void review_soon(void *context) {
    struct supervisor *s = context;
    uv_timer_start(&s->timer, review, s->reviewing ? 1 : 0, 0);
}

static bool is_ready(const struct supervisor *s) {
    return s->parent && parent_is_ready(s->parent);
}

static void end_without_blame(const struct supervisor *s, struct child *child, const char *what,
                              int error) {
    failure_set(&child->failure, FAILURE_ENVIRONMENT, REASON_NONE, "the %s %s%s%s", s->config.name,
                what, error ? ": " : "", error ? uv_strerror(-error) : "");
    child->state = CHILD_ENDED;
}

static bool read_answer(struct child *child) {
    off_t size = lseek(child->answer_fd, 0, SEEK_CUR);
    if (size < 0 || (size_t)size > child->answer_max_bytes) return false;
    uint8_t *bytes = arena_new(child->arena, (size_t)size);
    child->answer = bytes;
    child->answer_size = (size_t)size;
    return pread(child->answer_fd, bytes, (size_t)size, 0) == size;
}

static void classify_exit(const struct supervisor *s, struct child *child, int status) {
    const char *name = s->config.name;
    struct failure *failure = &child->failure;
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    child->exit_status = WEXITSTATUS(status);
    if (signal == SIGSYS) {
        failure_set(failure, FAILURE_SECURITY_SUSPICIOUS, REASON_WORKER_CRASHED,
                    "the %s made a system call that its sandbox forbids", name);
    } else if (signal == SIGKILL && child->state == CHILD_KILLED) {
        failure_set(failure, FAILURE_TRANSIENT, REASON_TIMEOUT, "the %s took more than %g s", name,
                    (double)child->timeout_ms / SECOND_MS);
    } else if (signal || (status != 0 && !child->is_command)) {
        failure_set(failure, FAILURE_TRANSIENT, REASON_WORKER_CRASHED, "the %s ended with %s %d",
                    name, signal ? "signal" : "status", signal ? signal : WEXITSTATUS(status));
    } else if (!read_answer(child)) {
        failure_set(failure, FAILURE_TRANSIENT, REASON_WORKER_CRASHED,
                    "the %s gave an answer that is too long", name);
    }
    child->state = CHILD_ENDED;
}

static void on_message(void *context, const struct message *message) {
    struct supervisor *s = context;
    if (message->type == MESSAGE_PONG) s->ping = PING_ANSWERED;

    struct child *child;
    TAILQ_FOREACH (child, &s->children, link) {
        if (child->id != message->job || child->state == CHILD_ENDED) continue;
        if (message->type == MESSAGE_NOT_FORKED)
            end_without_blame(s, child, "cannot fork", message->status);
        if (message->type == MESSAGE_ENDED) {
            child->cpu_us = message->cpu_us;
            classify_exit(s, child, message->status);
        }
    }
    review_soon(s);
}

static void on_parent_exit(void *context) {
    struct supervisor *s = context;
    struct child *child;
    TAILQ_FOREACH (child, &s->children, link) {
        if (child->state != CHILD_ENDED) end_without_blame(s, child, "stopped", 0);
    }
    s->ping = PING_ANSWERED;
    review_soon(s);
}

static void send_run(struct supervisor *s, struct child *child) {
    struct message run = {.type = MESSAGE_RUN, .job = child->id};
    if (child->request) memcpy(run.body, child->request, child->request_size);
    if (child->answer_fd < 0) child->answer_fd = answer_file_open(child->answer_max_bytes);
    struct job_fds fds = {{child->input, child->answer_fd, child->extra},
                          child->extra < 0 ? JOB_FD_EXTRA : JOB_FD_COUNT};

    if (child->answer_fd >= 0 && parent_send(s->parent, run, &fds)) {
        child->state = CHILD_RUNNING;
        child->deadline_ms = uv_now(s->timer.loop) + (uint64_t)child->timeout_ms;
    } else if (errno != EAGAIN && errno != EPIPE && errno != ECONNRESET) {
        end_without_blame(s, child, "cannot be handed the file", errno);
    }
}

/* What cannot be sent now waits for the socket to drain, or for the parent's exit. */
static void advance(struct supervisor *s, struct child *child, uint64_t now_ms) {
    if (child->state == CHILD_UNSENT && child->cancelled) child->state = CHILD_ENDED;
    if (child->state == CHILD_UNSENT) send_run(s, child);
    if (child->state == CHILD_RUNNING && (child->cancelled || now_ms >= child->deadline_ms))
        child->state = CHILD_TO_KILL;
    if (child->state == CHILD_TO_KILL &&
        parent_send(s->parent, (struct message){.type = MESSAGE_KILL, .job = child->id}, NULL))
        child->state = CHILD_KILLED;
}

/* Returns when it wants to be called again. */
static uint64_t check_parent(struct supervisor *s, uint64_t now_ms) {
    if (s->ping == PING_ANSWERED && now_ms >= s->pinged_ms + PING_EVERY_MS) {
        s->ping = PING_UNSENT;
        s->pinged_ms = now_ms;
    }
    if (s->ping == PING_UNSENT &&
        parent_send(s->parent, (struct message){.type = MESSAGE_PING}, NULL))
        s->ping = PING_SENT;

    int64_t wait_ms = s->ping == PING_ANSWERED ? PING_EVERY_MS : s->timeout_ms;
    uint64_t due_ms = s->pinged_ms + (uint64_t)wait_ms;
    if (now_ms >= due_ms) parent_restart(s->parent, "stopped answering, and is being restarted");
    return due_ms;
}

static void supervise(struct supervisor *s) {
    uint64_t now_ms = uv_now(s->timer.loop);
    uint64_t next_ms = check_parent(s, now_ms);
    if (!is_ready(s)) return;
    struct child *child;
    TAILQ_FOREACH (child, &s->children, link) {
        advance(s, child, now_ms);
        if (child->state == CHILD_RUNNING) next_ms = SMALLER(next_ms, child->deadline_ms);
    }
    uv_timer_start(&s->timer, review, next_ms - now_ms, 0);
}

static struct child *take_ended(struct supervisor *s, uint64_t last_id) {
    struct child *child;
    TAILQ_FOREACH (child, &s->children, link) {
        if (child->state != CHILD_ENDED || child->id > last_id) continue;
        TAILQ_REMOVE(&s->children, child, link);
        return child;
    }
    return NULL;
}

static void on_timer_closed(uv_handle_t *timer) {
    struct supervisor *s = timer->data;
    struct worker_config config = s->config;
    free(s);
    config.on_closed(config.context);
}

static void review(uv_timer_t *timer) {
    struct supervisor *s = timer->data;
    s->reviewing = true;
    if (is_ready(s))
        parent_receive(s->parent); /* if it was the server that stalled, blame no one */
    if (is_ready(s) && !TAILQ_EMPTY(&s->children)) supervise(s);

    uint64_t last_id = s->last_id;
    for (struct child *child; (child = take_ended(s, last_id));) {
        if (child->cancelled) end_without_blame(s, child, "was told to stop", 0);
        if (child->answer_fd >= 0) close(child->answer_fd);
        child->state = CHILD_IDLE;
        child->done(child);
    }
    s->reviewing = false;
    if (!s->parent && TAILQ_EMPTY(&s->children)) uv_close((uv_handle_t *)timer, on_timer_closed);
}

static void on_parent_closed(void *context) {
    struct supervisor *s = context;
    s->parent = NULL;
    review_soon(s);
}

struct supervisor *supervisor_open(uv_loop_t *loop, const struct worker_config *config) {
    struct supervisor *s = HEAP_NEW(struct supervisor);
    s->config = *config;
    TAILQ_INIT(&s->children);
    uv_timer_init(loop, &s->timer);
    s->timer.data = s;
    struct parent_events events = {on_message, review_soon, on_parent_exit, on_parent_closed, s};
    s->parent = parent_open(loop, config, &events);
    return s;
}

void supervisor_run(struct supervisor *s, struct child *child) {
    child->failure = (struct failure){0};
    child->cpu_us = 0;
    child->state = CHILD_UNSENT;
    child->id = ++s->last_id;
    child->answer_fd = -1;
    if (!is_ready(s)) end_without_blame(s, child, "is not ready", 0);
    s->timeout_ms = LARGER(TIMEOUT_MIN_MS, SMALLER(child->timeout_ms, TIMEOUT_MAX_MS));
    TAILQ_INSERT_TAIL(&s->children, child, link);
    review_soon(s);
}

void supervisor_cancel(struct supervisor *s, struct child *child) {
    child->cancelled = true;
    if (child->state != CHILD_IDLE) review_soon(s);
}

void supervisor_restart(struct supervisor *s, const char *problem) {
    if (is_ready(s)) parent_restart(s->parent, problem);
}

void supervisor_close(struct supervisor *s) {
    parent_close(s->parent);
}
