/* Scans one file, and calls it clean only on evidence that all of it was scanned: libclamav says
 * CL_CLEAN after most of its own failures too. */
#pragma once

#include <clamav.h>

#include "sandbox/scan_wire.h"
#include "scan/limits.h"

/* Call it only once in a process, whose working directory must be the scan's temp folder. */
struct scan_answer verdict_on(struct cl_engine *engine, struct scan_limits limits, int fd);
