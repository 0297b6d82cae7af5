/* Classifies a decoded file as a photo, panorama, graphic, animation or video. */
#pragma once

#include "render/decoder.h"

/* Only the content type and the upright size of `picture` need to be set. */
enum kind kind_of(const struct decoding *d, const struct picture *picture);
