/* Facts about this machine: its memory, its limits and its address. */
#pragma once

#include <stdint.h>

#include "base/arena.h"

int64_t machine_memory_bytes(void); /* Or less, if a cgroup says so. */
int64_t machine_swap_bytes(void);   /* 0 under a cgroup's limit, which may forbid swap. */

/* Raises the limit on open descriptors as far as is allowed and useful, and returns it. */
int64_t machine_claim_descriptors(void);

const char *machine_lan_address(struct arena *a); /* IPv4; NULL if it has none. */
const char *machine_program_beside(struct arena *a, const char *name); /* Beside this executable. */
