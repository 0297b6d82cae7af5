/* An unmounted disk looks just like a first start. So each library leaves a marker on the system's
 * own disk, in marker_dir, and where a marker has outlived its library no new one is made. */
#pragma once

#include "model/settings/settings.h"

/* Writes the marker, but only if marker_dir exists and belongs to this account. So the service
 * leaves one, and a user who tries the program out does not. */
void marker_leave(const struct settings *settings);

/* Fails if the library has vanished. */
MUST_USE bool marker_check(const struct settings *settings, struct err *e);
