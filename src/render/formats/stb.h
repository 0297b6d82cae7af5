/* Decodes a whole picture with stb_image, which takes the end of a file for a run of zeros: the
 * format's `describe` must have made sure that the picture is all there. */
#pragma once

#include "render/decoder.h"

/* stb_image is shown a 0 in place of the byte at `zeroed_offset`, unless that is negative. */
bool stb_decode(struct decoding *d, struct canvas *canvas, int64_t zeroed_offset);
