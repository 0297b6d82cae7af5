/* Named places where a test can make a step fail or kill the process. They exist only in builds
 * with WITH_FAILPOINTS, where the environment arms them:
 *
 *     FAILPOINTS=blob.link=kill,db.commit=ENOSPC@3
 *
 * An action is kill, ENOSPC, EIO or hold. It fires once, on the first hit or on the one after @.
 * A hold stops its thread for as long as the file named by FAILPOINT_GATE exists.
 *
 * A running process is armed anew through the file named by FAILPOINT_ORDERS: the next hit takes
 * the list from it, removes it, and counts from there. Each hit adds a line to the file named by
 * FAILPOINT_JOURNAL, if that exists: the name, and then the action if it fires.
 */
#pragma once

#include <stdbool.h>

#include "base/err.h"

#ifdef WITH_FAILPOINTS
bool failpoint_fires(const char *name); /* True with errno set, or never returns. */
#define FAULT(name) failpoint_fires(name)
#else
#define FAULT(name) false
#endif

/* Runs a system call as the failpoint `name`, and fails with errno if it returns a negative
 * number. */
#define SYS(name, call, e) ((!FAULT(name) && (call) >= 0) || fail_errno(e, name))
