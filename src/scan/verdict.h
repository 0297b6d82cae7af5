/* Scans one file, and calls it clean only on evidence that all of it was scanned: libclamav says
 * CL_CLEAN after most of its own failures too. */
#pragma once

#include <clamav.h>

#include "sandbox/scan_wire.h"

/* The working directory must be the scan's temp folder. Sets the engine's callbacks. */
struct scan_answer verdict_on(struct cl_engine *engine, int fd);
