#include "cmd/serve/systemd.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/text.h"

#define PINGS_PER_TIMEOUT 4
#define EXTEND_BY_AN_HOUR "EXTEND_TIMEOUT_USEC=3600000000" /* from now; they do not add up */

static void send_state(const char *state, int flags) {
    const char *name = getenv("NOTIFY_SOCKET");
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (!name || !*name || strlen(name) >= sizeof address.sun_path) return;
    TEXT_COPY(address.sun_path, name);
    if (*name == '@') address.sun_path[0] = '\0'; /* the abstract namespace */
    socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + strlen(name));

    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || sendto(fd, state, strlen(state), flags, (struct sockaddr *)&address, size) < 0) {
        LOG(LOG_WARN, "cannot notify the service manager", LOG_TEXT("error", strerror(errno)));
    }
    if (fd >= 0) close(fd);
}

/* A state is sent only once, so it waits for space in the manager's queue. */
void systemd_notify(const char *state) {
    send_state(state, 0);
}

/* Returns false if no stop is asked for within a second. */
static bool await_stop(struct start_extender *extender) {
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec++;
    return sem_clockwait(&extender->stop, CLOCK_MONOTONIC, &deadline) == 0;
}

static void *extend_while_working(void *context) {
    struct start_extender *extender = context;
    struct timespec before = {0};
    struct timespec used;
    while (!await_stop(extender) && clock_gettime(extender->cpu_clock, &used) == 0) {
        if (used.tv_sec != before.tv_sec || used.tv_nsec != before.tv_nsec)
            systemd_notify(EXTEND_BY_AN_HOUR);
        before = used;
    }
    return NULL;
}

void start_extender_open(struct start_extender *extender) {
    extender->is_running =
        getenv("NOTIFY_SOCKET") &&
        pthread_getcpuclockid(pthread_self(), &extender->cpu_clock) == 0 &&
        sem_init(&extender->stop, 0, 0) == 0 &&
        pthread_create(&extender->thread, NULL, extend_while_working, extender) == 0;
}

void start_extender_close(struct start_extender *extender) {
    if (!extender->is_running) return;
    sem_post(&extender->stop);
    pthread_join(extender->thread, NULL);
    sem_destroy(&extender->stop);
}

static bool write_nothing(UNUSED struct db_step *step, UNUSED struct db *db, UNUSED struct err *e) {
    return true;
}

/* Even a failed step shows that the writer is alive, and a restart would not fix a full disk. */
static void on_answered(struct db_step *step) {
    CONTAINER_OF(step, struct watchdog, step)->is_asking = false;
    send_state("WATCHDOG=1", MSG_DONTWAIT); /* another follows if this one is lost */
}

static void on_timer(uv_timer_t *timer) {
    struct watchdog *watchdog = CONTAINER_OF(timer, struct watchdog, timer);
    if (watchdog->is_asking) return;
    watchdog->is_asking = true;
    watchdog->step = (struct db_step){.run = write_nothing, .done = on_answered};
    store_write(watchdog->store, &watchdog->step);
}

static int64_t variable_as_count(const char *name, int64_t fallback) {
    const char *text = getenv(name);
    int64_t count = 0;
    return text && text_to_count(text, &count) ? count : fallback;
}

void watchdog_open(struct watchdog *watchdog, struct library *library) {
    *watchdog = (struct watchdog){.store = library->store};
    uv_timer_init(library->loop, &watchdog->timer);
    int64_t timeout_ms = variable_as_count("WATCHDOG_USEC", 0) / 1000;
    if (timeout_ms == 0 || variable_as_count("WATCHDOG_PID", getpid()) != getpid()) return;
    uv_timer_start(&watchdog->timer, on_timer, 0,
                   (uint64_t)LARGER(timeout_ms / PINGS_PER_TIMEOUT, 1));
}

void watchdog_close(struct watchdog *watchdog) {
    uv_close((uv_handle_t *)&watchdog->timer, NULL);
}
