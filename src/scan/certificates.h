/* Chooses libclamav's folder of certificates. From version 1.5, libclamav checks its databases
 * against that folder, and loads no signature file at all if it is missing. */
#pragma once

#include "scan/engine.h"

/* Call it before the first cl_load. It does nothing on an older libclamav. */
bool certificates_configure(struct cl_engine *engine, const struct engine_config *config,
                            struct err *e);
