/* Only in builds with WITH_FAILPOINTS: a child misbehaves on a file whose last bytes are
 * FAULT:WORKER:HOW, where WORKER is scan or render and HOW is crash, hang, garbage or violate. */
#pragma once

#include "sandbox/fork_server.h"

#ifdef WITH_FAILPOINTS
void misbehave_if_asked(const char *worker, const struct work *work); /* Returns if it was not. */
#endif
