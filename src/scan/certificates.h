/* From version 1.5, libclamav checks its databases against a folder of certificates, and loads no
 * signature file at all if that folder is missing. */
#pragma once

#include "scan/engine.h"

/* Points the engine at that folder, before the first cl_load. Does nothing on an older libclamav.
 */
bool certificates_configure(struct cl_engine *engine, const struct engine_config *config,
                            struct err *e);
