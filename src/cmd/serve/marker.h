/* An unmounted disk looks just like a first start. So each library leaves a marker on the system's
 * own disk, in marker_dir, and where a marker has outlived its library no new one is made. */
#pragma once

#include "model/settings/settings.h"

/* Only where marker_dir exists and belongs to this account: the service's, not everyone's. */
void marker_leave(const struct settings *settings);

/* Fails if the library has vanished. */
MUST_USE bool marker_check(const struct settings *settings, struct err *e);
