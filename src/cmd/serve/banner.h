/* What `serve` tells the person who started it, on standard output. */
#pragma once

#include "app/maintenance/health.h"

/* The address at which other people are most likely to reach the server. */
const char *banner_own_url(struct arena *a, const struct settings *settings, int port);

/* `setup_secret` is NULL once there is an account. */
void banner_print(const struct settings *settings, int port, const char *setup_secret,
                  const struct health *health);

/* Prints the signatures and the warnings later, if the scanner was still starting at
 * banner_print. */
void banner_print_health(const struct settings *settings, const struct health *health);
