#include "cmd/serve/systemd.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/text.h"

#define PINGS_PER_TIMEOUT 4

void systemd_notify(const char *state) {
    const char *name = getenv("NOTIFY_SOCKET");
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (!name || !*name || strlen(name) >= sizeof address.sun_path) return;
    TEXT_COPY(address.sun_path, name);
    if (*name == '@') address.sun_path[0] = '\0'; /* the abstract namespace */
    socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + strlen(name));

    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0 || sendto(fd, state, strlen(state), 0, (struct sockaddr *)&address, size) < 0) {
        LOG(LOG_WARN, "cannot notify the service manager", LOG_TEXT("error", strerror(errno)));
    }
    if (fd >= 0) close(fd);
}

static bool write_nothing(UNUSED struct db_step *step, UNUSED struct db *db, UNUSED struct err *e) {
    return true;
}

/* Even a failed step shows that the writer is alive, and a restart would not fix a full disk. */
static void on_answered(struct db_step *step) {
    CONTAINER_OF(step, struct watchdog, step)->is_asking = false;
    systemd_notify("WATCHDOG=1");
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
