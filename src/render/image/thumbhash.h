/* ThumbHash (https://evanw.github.io/thumbhash/): a picture's lowest frequencies, from which a
 * client paints a blur while the thumbnail loads. */
#pragma once

#include "render/image/image.h"

struct thumb_hash thumb_hash_of(const struct image *image); /* Allocates nothing. */
