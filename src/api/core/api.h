/* The HTTP interface of a library. Every call is made on the loop. */
#pragma once

#include "app/library.h"
#include "http/server.h"
#include "jobs/runner.h"

struct api;

struct api *api_open(struct library *library);
struct http_handler api_handler(struct api *api);

/* Where health comes from; NULL while there is no runner. */
void api_set_runner(struct api *api, const struct runner *runner);

/* The secret that creates the first account, once. */
const char *api_setup_secret(const struct api *api);

void api_wake_waiters(struct api *api); /* After a commit. */
void api_stop_waiting(struct api *api); /* Answers them as things stand, now and from now on. */

/* Only when the loop has run dry; then run it once more. */
void api_close(struct api *api);
