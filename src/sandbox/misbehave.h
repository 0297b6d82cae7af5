/* Makes a child fail on purpose, for tests, in builds with WITH_FAILPOINTS only. It does so for a
 * file whose last bytes are FAULT:WORKER:HOW, where WORKER is scan or render and HOW is crash,
 * hang, garbage or violate. */
#pragma once

#include "sandbox/fork_server.h"

#ifdef WITH_FAILPOINTS

/* Returns only if the file asks for no fault. */
void misbehave_if_asked(const char *worker, const struct work *work);

#endif
