/* Loads libclamav's engine, first with the baseline signatures that are built into the program, and
 * then with those in signature_dirs. Loading blocks on the disk. The engine lives until the process
 * ends. */
#pragma once

#include <clamav.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/err.h"
#include "sandbox/scan_wire.h"
#include "scan/limits.h"

struct engine_config {
    const char *scratch_dir;
    const char *certs_dir;       /* NULL for the usual one */
    char *const *signature_dirs; /* ends with NULL */
    bool require_official;
    struct scan_limits limits;
};

/* The engine unpacks into the working directory. NULL on failure. */
struct cl_engine *engine_load(const struct engine_config *config, struct scan_greeting *greeting,
                              struct err *e);
