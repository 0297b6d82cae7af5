/* Makes ICC profiles for tests, and pictures that carry them. */
#pragma once

#include "samples.h"

enum profile {
    PROFILE_SRGB,
    PROFILE_DISPLAY_P3,
    PROFILE_LINEAR_GREY,
    PROFILE_ROTATING_TABLE, /* RGB by a look-up table: red shows as green, green as blue */
    PROFILE_ROTATING_PRESS, /* CMYK, in several JPEG segments: cyan takes away green, and so on */
};

struct buffer sample_profile(enum profile kind);

/* As sample_convert; the profile is attached just before `output`, and changes no sample. */
struct buffer sample_with_profile(enum profile kind, const char *arguments, const char *output);
