/* Decides which pictures are screenshots, from what is known without looking at their pixels. */
#pragma once

#include "model/picture.h"

/* A picture that no camera has taken is a screenshot if its metadata or its name says so, or if it
 * is a PNG of exactly the size of a screen. */
bool picture_is_screenshot(const struct picture *picture, const struct description *description,
                           const char *filename);
