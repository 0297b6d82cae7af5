/* Recognises the filler that cameras, phones and editors write where a caption belongs. */
#pragma once

#include <stdbool.h>

/* `camera` is the make and model of the camera that took the picture, and may be empty. An empty
 * text is boilerplate. */
bool is_boilerplate(const char *lines, const char *camera);
