/* Turns a struct colour_space into a profile for lcms2: from its embedded ICC profile, or from its
 * code points or gamut. */
#pragma once

#include <lcms2.h>

#include "render/image/colour.h"

/* The caller closes these. NULL if the space is plain sRGB, is not given or makes no sense. */
cmsHPROFILE colour_profile_embedded(const struct colour_space *space);
cmsHPROFILE colour_profile_described(const struct colour_space *space); /* Always RGB. */
