/* Decides which of a photo's annotations a viewer is shown. */
#pragma once

#include "model/version.h"

/* Accounts see all of them. A link's visitors see the title and the caption, and the place if the
 * link allows that. Tags and people are the family's own filing, and often name places. */
struct annotations annotations_shown_to(const struct viewer *viewer, const struct version *v);
