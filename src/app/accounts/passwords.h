/* Argon2id. Each call takes 64 MiB and tens of milliseconds: use the password pool only. */
#pragma once

#include "base/arena.h"
#include "base/err.h"

MUST_USE bool password_hash(struct arena *a, const char *password, const char **hash,
                            struct err *e);

/* With a NULL hash it takes as long, so that the time does not tell which accounts exist. */
bool password_matches(const char *hash, const char *password);
