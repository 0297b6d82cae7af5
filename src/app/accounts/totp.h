/* Time-based one-time passwords (RFC 6238) as authenticator apps make them: six digits from
 * HMAC-SHA-1, for each step of 30 seconds. */
#pragma once

#include <stdint.h>

#include "base/arena.h"

/* Random characters of base32, each of which holds five bits. */
char *base32_random(struct arena *a, size_t length);

char *totp_secret_new(struct arena *a);

/* The step for which `code` is right, or 0. Clocks differ and typing takes time, so the steps just
 * before and after that of `now_ms` count too. */
int64_t totp_find_step(const char *secret, const char *code, int64_t now_ms);
