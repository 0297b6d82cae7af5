/* Hashes and checks passwords with Argon2id. Each call takes 64 MiB and tens of milliseconds, so
 * call these only on the password pool. */
#pragma once

#include "base/arena.h"
#include "base/err.h"

MUST_USE bool password_hash(struct arena *a, const char *password, const char **hash,
                            struct err *e);

/* A NULL hash matches nothing, but takes as long to check, so that the time does not reveal which
 * accounts exist. */
bool password_matches(const char *hash, const char *password);
