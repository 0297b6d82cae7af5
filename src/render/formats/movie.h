/* Reads the boxes of an MP4 or QuickTime file that describe it. No coded frame is touched. */
#pragma once

#include "render/decoder.h"

/* Sets the size, colour, duration and metadata of `d`, or its failure. */
MUST_USE bool movie_probe(struct decoding *d);
