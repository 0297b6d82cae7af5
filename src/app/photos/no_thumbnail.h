/* What it means that a version has no thumbnails. Its status is `failed` in every case, but only
 * some of those cases are faults, and only some can be helped. */
#pragma once

#include "base/arena.h"
#include "model/version.h"

/* Whether the render failed only because this is a kind of file that has no picture to show, such
 * as a sound recording or an archive. Nobody needs to be told of that. A file that poses as a
 * picture, such as an error page saved as photo.jpg, is not one of these. */
bool version_is_pictureless(struct arena *a, const struct version *v, enum reason reason);

/* Whether the version has failed, and another attempt could end differently. */
bool version_retry_may_help(const struct version *v);
