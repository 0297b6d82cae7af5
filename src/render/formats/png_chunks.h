/* A PNG's chunks other than its pixels: colour space, metadata and frames. They are walked here
 * since metadata may follow the pixels, where libpng would find it too late. */
#pragma once

#include "render/decoder.h"

/* Fills in the decoding. A damaged chunk is passed over, or left for libpng to judge. */
MUST_USE bool png_chunks_probe(struct decoding *d);
