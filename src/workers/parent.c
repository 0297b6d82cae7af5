/* The process goes through these steps again and again: the timer starts it, its first message says
 * whether it is ready, and when it has exited, its two handles close and the timer is set for the
 * next start. Anything that goes wrong on the way notes a problem and kills the process, so there
 * is only one way for it to end. */
#include "workers/parent.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/err.h"
#include "base/log.h"
#include "base/text.h"

#define DELAY_FIRST_MS 50
#define DELAY_MAX_MS (5 * SECOND_MS)
#define SETTLED_AFTER_MS (10 * SECOND_MS)

/* After a start that failed, the next waits this many times as long as that one took. */
#define BACKOFF_FACTOR 4
#define BACKOFF_MAX_MS (5 * MINUTE_MS)

enum phase { PHASE_ABSENT, PHASE_STARTING, PHASE_READY, PHASE_ENDING };

struct parent {
    struct worker_config config;
    struct parent_events events;
    struct arena arena;
    char **argv;
    uv_timer_t timer; /* the next start, or the deadline of this one */
    int64_t delay_ms;
    bool closing;

    enum phase phase;
    uv_process_t process;
    uv_poll_t poll;
    int socket;
    int open_handles;
    uint64_t started_ms;
    uint64_t ready_ms;                   /* 0 until then */
    struct worker_health health_at_exit; /* what `health` becomes when this process ends */
};

static void on_timer(uv_timer_t *timer);

static void set_health(struct parent *p, const struct worker_health *health) {
    struct worker_health *shown = p->config.health;
    if (p->closing ||
        (shown->state == health->state && text_equal(shown->problem, health->problem)))
        return;
    *shown = *health;
    bool is_ready = health->state == WORKER_READY;
    LOG(is_ready ? LOG_DEBUG : LOG_WARN, is_ready ? "worker ready" : "worker down",
        LOG_TEXT("worker", p->config.name), LOG_TEXT("problem", is_ready ? NULL : health->problem));
    p->config.on_change(p->config.context);
}

/* Only the first problem since the start is kept, because it is the cause of any others. */
static void note_problem(struct parent *p, const char *what, const char *detail) {
    if (p->health_at_exit.problem[0]) return;
    char text[2 * sizeof p->health_at_exit.problem];
    snprintf(text, sizeof text, "the %s %s%.300s", p->config.name, what, detail);
    TEXT_COPY(p->health_at_exit.problem, text);
}

static void kill_process(struct parent *p) {
    if (p->phase != PHASE_STARTING && p->phase != PHASE_READY) return;
    p->phase = PHASE_ENDING;
    uv_poll_stop(&p->poll);
    uv_process_kill(&p->process, SIGKILL);
}

void parent_restart(struct parent *p, const char *problem) {
    note_problem(p, problem, "");
    kill_process(p);
}

static void take_greeting(struct parent *p, const struct message *message) {
    p->health_at_exit.has_seccomp = message->has_seccomp;
    p->health_at_exit.has_landlock = message->has_landlock;
    bool has_failed = message->type == MESSAGE_FAILED || message->type == MESSAGE_CANNOT_CONFINE;
    if (has_failed && TEXT_IS_VALID(message->body)) {
        if (message->type == MESSAGE_CANNOT_CONFINE)
            p->health_at_exit.state = WORKER_CANNOT_CONFINE;
        note_problem(p, "cannot start: ", message->body);
        kill_process(p);
    } else if (message->type != MESSAGE_READY ||
               (p->config.accept_greeting &&
                !p->config.accept_greeting(p->config.context, message->body))) {
        parent_restart(p, "sent a greeting that makes no sense");
    } else {
        p->phase = PHASE_READY;
        p->ready_ms = uv_now(p->timer.loop);
        uv_timer_stop(&p->timer);
        struct worker_health ready = p->health_at_exit;
        ready.state = WORKER_READY;
        set_health(p, &ready);
    }
}

void parent_receive(struct parent *p) {
    while (p->phase == PHASE_STARTING || p->phase == PHASE_READY) {
        struct message message;
        if (message_receive(p->socket, &message, NULL)) {
            if (p->phase == PHASE_STARTING)
                take_greeting(p, &message);
            else
                p->events.on_message(p->events.context, &message);
        } else if (errno == EAGAIN) {
            return;
        } else if (errno == EPROTO) {
            parent_restart(p, "is of another version than the server; restart or reinstall both");
        } else {
            kill_process(p);
        }
    }
}

static void on_socket(uv_poll_t *poll, int status, int events) {
    struct parent *p = poll->data;
    parent_receive(p);
    if (status < 0) kill_process(p);
    if (p->phase == PHASE_READY && (events & UV_WRITABLE)) {
        uv_poll_start(poll, UV_READABLE, on_socket);
        p->events.on_writable(p->events.context);
    }
}

bool parent_send(struct parent *p, struct message message, const struct job_fds *fds) {
    if (message_send(p->socket, message, fds)) return true;
    int cause = errno;
    if (cause == EAGAIN) uv_poll_start(&p->poll, UV_READABLE | UV_WRITABLE, on_socket);
    errno = cause;
    return false;
}

bool parent_is_ready(const struct parent *p) {
    return p->phase == PHASE_READY;
}

static void on_timer_closed(uv_handle_t *timer) {
    struct parent *p = timer->data;
    struct parent_events events = p->events;
    arena_release(&p->arena);
    free(p);
    events.on_closed(events.context);
}

static void plan_restart(struct parent *p) {
    p->phase = PHASE_ABSENT;
    uv_timer_stop(&p->timer);
    if (p->closing) {
        uv_close((uv_handle_t *)&p->timer, on_timer_closed);
        return;
    }
    if (p->health_at_exit.state == WORKER_CANNOT_CONFINE) return;

    uint64_t now_ms = uv_now(p->timer.loop);
    if (p->ready_ms && now_ms - p->ready_ms >= SETTLED_AFTER_MS) p->delay_ms = DELAY_FIRST_MS;
    int64_t wasted_ms = p->ready_ms ? 0 : (int64_t)(now_ms - p->started_ms);
    int64_t backoff_ms = SMALLER(BACKOFF_FACTOR * wasted_ms, BACKOFF_MAX_MS);
    uv_timer_start(&p->timer, on_timer, (uint64_t)LARGER(p->delay_ms, backoff_ms), 0);
    p->delay_ms = SMALLER(2 * p->delay_ms, DELAY_MAX_MS);
}

static void on_handle_closed(uv_handle_t *handle) {
    struct parent *p = handle->data;
    if (--p->open_handles > 0) return;
    close(p->socket);
    set_health(p, &p->health_at_exit);
    p->events.on_exit(p->events.context);
    plan_restart(p);
}

static void close_handles(struct parent *p) {
    p->phase = PHASE_ENDING;
    p->open_handles = 2;
    uv_close((uv_handle_t *)&p->poll, on_handle_closed);
    uv_close((uv_handle_t *)&p->process, on_handle_closed);
}

static void on_process_exit(uv_process_t *process, int64_t status, int signal) {
    struct parent *p = process->data;
    struct message last_message;
    if (p->phase == PHASE_STARTING && message_receive(p->socket, &last_message, NULL) &&
        last_message.type != MESSAGE_READY) {
        p->phase = PHASE_ENDING; /* it has exited, so its pid must not be killed */
        take_greeting(p, &last_message);
    }

    char how[120];
    if (signal)
        snprintf(how, sizeof how, "signal %d%s", signal,
                 signal == SIGKILL ? ", perhaps for lack of memory" : "");
    else
        snprintf(how, sizeof how, "status %d", (int)status);
    note_problem(p, "is being restarted: it ended with ", how);
    close_handles(p);
}

static int spawn(struct parent *p, int socket) {
    uv_stdio_container_t descriptors[WORKER_SOCKET_FD + 1] = {
        [STDERR_FILENO] = {UV_INHERIT_FD, {.fd = STDERR_FILENO}},
        [WORKER_SOCKET_FD] = {UV_INHERIT_FD, {.fd = socket}},
    };
    char *no_environment[] = {NULL};
    uv_process_options_t options = {
        .file = p->argv[0],
        .args = p->argv,
        .env = no_environment,
        .stdio = descriptors,
        .stdio_count = COUNT(descriptors),
        .exit_cb = on_process_exit,
    };
    return uv_spawn(p->timer.loop, &p->process, &options);
}

/* Only the server's end is made non-blocking, by libuv. */
static bool open_socket(struct parent *p, int *other_end) {
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair) != 0) return false;
    if (uv_poll_init(p->timer.loop, &p->poll, pair[0]) != 0) die("cannot watch a worker's socket");
    p->socket = pair[0];
    *other_end = pair[1];
    return true;
}

static void start_process(struct parent *p) {
    p->health_at_exit = *p->config.health;
    p->health_at_exit.state = WORKER_DOWN;
    p->health_at_exit.problem[0] = '\0';
    p->started_ms = uv_now(p->timer.loop);
    p->ready_ms = 0;

    int other_end;
    if (!open_socket(p, &other_end)) {
        note_problem(p, "cannot start: no socket: ", uv_strerror(-errno));
        plan_restart(p);
        set_health(p, &p->health_at_exit);
        return;
    }
    int result = spawn(p, other_end);
    close(other_end);
    p->poll.data = p->process.data = p;
    if (result != 0) {
        char cause[sizeof p->health_at_exit.problem];
        snprintf(cause, sizeof cause, "%s: %s", p->argv[0], uv_strerror(result));
        note_problem(p, "cannot start: cannot run ", cause);
        close_handles(p);
        return;
    }
    p->phase = PHASE_STARTING;
    uv_poll_start(&p->poll, UV_READABLE, on_socket);
    uv_timer_start(&p->timer, on_timer, (uint64_t)p->config.start_timeout_ms, 0);
}

static void on_timer(uv_timer_t *timer) {
    struct parent *p = timer->data;
    if (p->phase == PHASE_ABSENT)
        start_process(p);
    else
        parent_restart(p, "took too long to start, and is being restarted");
}

static char **command_line(struct arena *arena, const struct worker_config *config) {
    size_t count = 0;
    while (config->arguments && config->arguments[count]) count++;
    char **argv = ARENA_ARRAY(arena, char *, 2 + count + 1);
    argv[0] = arena_text(arena, config->program);
    argv[1] = arena_text(arena, config->allow_unconfined ? WORKER_OPTION_ALLOW_UNCONFINED
                                                         : WORKER_OPTION_CONFINED);
    for (size_t i = 0; i < count; i++) argv[2 + i] = arena_text(arena, config->arguments[i]);
    return argv;
}

struct parent *parent_open(uv_loop_t *loop, const struct worker_config *config,
                           const struct parent_events *events) {
    struct parent *p = HEAP_NEW(struct parent);
    p->config = *config;
    p->events = *events;
    p->argv = command_line(&p->arena, config);
    p->delay_ms = DELAY_FIRST_MS;
    uv_timer_init(loop, &p->timer);
    p->timer.data = p;
    uv_timer_start(&p->timer, on_timer, 0, 0);
    return p;
}

void parent_close(struct parent *p) {
    p->closing = true;
    if (p->phase == PHASE_ABSENT)
        plan_restart(p);
    else
        kill_process(p);
}
