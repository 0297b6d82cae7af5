/* What `serve` tells a service manager, by the protocol of sd_notify(3). Without NOTIFY_SOCKET in
 * the environment, it all does nothing. */
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include "app/library.h"

void systemd_notify(const char *state);

/* Puts off systemd's start timeout for as long as the thread that opened it keeps working, as it
 * does during a long migration. If that thread hangs on the disk, the timeout still comes. */
struct start_extender {
    bool is_running;
    clockid_t cpu_clock; /* of the thread that opened it */
    pthread_t thread;
    sem_t stop;
};

void start_extender_open(struct start_extender *extender);
void start_extender_close(struct start_extender *extender);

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
