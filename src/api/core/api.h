/* The server's HTTP interface, as `serve` sets it up. Every call is made on the loop. */
#pragma once

#include "app/library.h"
#include "http/server.h"
#include "jobs/runner.h"

struct api;

struct api *api_open(struct library *library);
struct http_handler api_handler(struct api *api);

/* Gives the job runner whose state the health routes report. It is NULL while none runs. */
void api_set_runner(struct api *api, const struct runner *runner);

/* Gives the address at which people reach the server, for the links that commands print. */
void api_set_own_url(struct api *api, const char *url);

/* The secret that creates the first account, once. */
const char *api_setup_secret(const struct api *api);

void api_wake_waiters(struct api *api); /* Call it after each commit. */
/* For shutdown: answers all waiting requests now, and lets no later request wait. */
void api_stop_waiting(struct api *api);

/* Call it only when the loop has nothing left to do, and then run the loop once more. */
void api_close(struct api *api);
