/* Makes the likeness by which the server finds copies of a picture. */
#pragma once

#include "model/look_alikes/likeness.h"
#include "render/image/image.h"

/* Returns false if it runs out of memory. */
MUST_USE bool likeness_of(const struct image *image, struct likeness *likeness);
