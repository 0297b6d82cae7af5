/* Reads a PNG's colour space, metadata and frame count from its chunks. libpng is not used for
 * this, since metadata may follow the pixels, where libpng would find it too late. */
#pragma once

#include "render/decoder.h"

/* Fills in the decoding. A damaged chunk is skipped, or left for libpng to refuse. */
MUST_USE bool png_chunks_probe(struct decoding *d);
