/* What `serve` tells a service manager, by the protocol of sd_notify(3). Without NOTIFY_SOCKET in
 * the environment, it all does nothing. */
#pragma once

#include "app/library.h"

void systemd_notify(const char *state); /* Never blocks. */

/* Pings systemd's watchdog. Each ping first goes from the loop through the writer and back, so the
 * pings stop if either hangs. */
struct watchdog {
    struct store *store;
    uv_timer_t timer;
    struct db_step step;
    bool is_asking;
};

/* The struct must not move or be freed until the loop has ended. */
void watchdog_open(struct watchdog *watchdog, struct library *library);
void watchdog_close(struct watchdog *watchdog);
