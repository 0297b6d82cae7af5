/* Finds the video in a motion photo. Pixel and Samsung phones append an MP4 to a JPEG or a HEIC. */
#pragma once

#include "model/picture.h"
#include "render/source.h"

/* Gives a zeroed clip for any other file. */
struct clip motion_photo_find(struct source *source, const char *content_type);
